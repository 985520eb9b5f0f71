R"(thenar-calibration 1
knot 3 -6.0307 -1.1275 -0.5058 0.4510 0.8655 -2.2586 0.1981 0.9545 -0.0249 -0.9219 -0.1271 0.8448 -0.7446 0.0105 -0.2114 2.5905 -2.5365 -0.0744 -0.0204 0.0345
knot 10 2.5297 -0.3829 0.1902 0.1432 1.0713 -5.4142 -5.0058 -0.4554 0.2624 -0.9507 -0.9472 -0.6875 1.0208 -3.2876 -0.8316 1.8669 -1.8375 0.7232 -0.0788 -0.7528
knot 15 5.3279 -0.8633 1.1771 -0.1010 2.0963 -6.6231 -2.2916 0.3438 0.8428 -0.7244 -0.9955 -0.6926 5.3008 -7.7508 -9.6061 1.7190 -0.9823 -0.3506 0.3057 -0.3119
knot 20 7.8085 -1.0574 1.5981 -0.1513 1.4887 -5.8566 0.0474 0.4441 1.7617 -0.5930 -1.1148 -0.3813 5.1459 -7.9577 -13.8586 1.6096 -0.1554 -1.4088 1.0237 0.0633
knot 25 10.2071 -1.0487 2.0025 -0.2971 1.0731 -5.5029 0.5682 -0.5135 2.0157 -0.5096 -0.8624 -2.0035 5.7164 -3.9774 -13.7093 1.4130 0.6175 -1.7546 2.1419 0.2559
knot 30 12.2583 -1.1152 2.4152 -0.2726 -0.6038 -4.3831 -1.0271 -0.8386 1.9987 -0.1004 -0.8688 -4.1100 6.5176 -0.9796 -7.2099 1.0215 0.3695 -0.8909 3.8398 0.5408
knot 35 13.8018 -0.5544 2.2231 -0.2697 -2.4270 -3.0277 -1.8827 -1.2246 1.8262 -0.3515 -0.4607 -4.0202 5.6615 1.0082 -1.8125 1.4317 0.7783 -1.7963 2.5528 0.1846
knot 40 17.0896 0.1109 1.7958 -0.2816 -4.1068 -0.8123 -3.6573 -2.6529 3.6674 0.7517 -1.8018 -6.8654 5.8628 2.1210 1.4152 0.6525 1.4419 -2.4697 1.6646 0.7105
knot 50 24.0934 0.1109 1.7958 -0.2816 -4.1068 -0.8123 -3.6573 -2.6529 3.6674 0.7517 -1.8018 -6.8654 5.8628 2.1210 1.4152 0.6525 1.4419 -2.4697 1.6646 0.7105
parameter radius 90
parameter sigma_s 10
parameter sigma_d 24
parameter mu_psi 0.0036
parameter min_cover 0.25
parameter gates 1
parameter full_gate_shift 500
parameter full_gate_turn 20
parameter rotation_gate_shift 1600
parameter rotation_gate_turn 30
parameter normalise 0
parameter n_r 48
parameter n_r_open 32
parameter w_r 0.5
parameter iterations 5
parameter distance_mu 0.09
parameter distance_tau -50
parameter direction_mu 15
parameter direction_tau -30
parameter radial_mu 15
parameter radial_tau -30
parameter max_stretch 12
parameter independence 80
parameter n_p 12
parameter seeds 8
parameter min_support 3.2
parameter min_support_open 1
parameter min_growth 5
parameter position_noise 5
parameter direction_noise 11
parameter drift 0.05
parameter stiffness 3000
parameter warp_scale 80
parameter reach 150
parameter miss_weight 0.38
parameter kind_weight 0.15
parameter chance_density 8e-05
parameter crowding_weight 0.35
parameter strain_weight 12
end
)"
