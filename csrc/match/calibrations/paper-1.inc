R"(thenar-calibration 1
knot 3 -19.6178 0.3210 0.1719 -0.0042 -0.0271 0.0735 1.7702 3.6731 0.0901 0.0798 0.0175 -0.0910 -0.3711 -0.1903 -0.2643 -0.0172 0.0476 -0.0377 -0.0508 0.0155
knot 10 -18.9583 0.3797 0.1178 -0.0169 -0.1520 0.1614 2.4710 4.7144 0.1679 0.1986 0.0081 -0.2764 -0.3817 -0.3627 -0.7911 -0.0403 0.0565 -0.0197 -0.0215 0.0116
knot 15 -18.5819 0.4128 0.0923 -0.0286 -0.1872 0.1977 2.9263 5.2299 0.2286 0.3150 -0.0163 -0.4192 -0.3831 -0.4653 -1.1154 -0.0274 0.0277 -0.0054 -0.0028 0.0104
knot 20 -18.2016 0.4617 0.0385 -0.0490 -0.1881 0.2615 3.3528 5.5651 0.2896 0.4608 -0.0606 -0.5498 -0.3842 -0.4617 -1.3883 -0.0172 0.0164 -0.0104 0.0065 0.0223
knot 25 -17.7999 0.5215 -0.0351 -0.0800 -0.1674 0.3473 3.7836 5.7750 0.3551 0.6238 -0.1154 -0.7003 -0.3506 -0.4062 -1.6489 -0.0377 0.0343 -0.0117 0.0188 0.0074
knot 30 -17.3599 0.5888 -0.0594 -0.1149 -0.1907 0.3105 4.1206 5.9080 0.3958 0.8420 -0.1651 -0.9018 -0.2827 -0.3873 -1.8034 -0.0635 0.0496 -0.0088 0.0227 0.0092
knot 40 -16.4462 0.5888 -0.0594 -0.1149 0.1396 0.3105 4.1206 5.9080 0.3958 0.8420 -0.1651 -0.9018 -0.2827 -0.3873 -1.8034 -0.0635 0.0496 -0.0088 0.0227 0.0092
parameter radius 70
parameter sigma_s 9.33333333333
parameter sigma_d 40
parameter mu_psi 0.01
parameter min_cover 0.5
parameter gates 1
parameter full_gate_shift 500
parameter full_gate_turn 20
parameter rotation_gate_shift 1600
parameter rotation_gate_turn 30
parameter normalise 1
parameter n_r 70
parameter n_r_open 0
parameter w_r 0.5
parameter iterations 5
parameter distance_mu 0.1
parameter distance_tau -40
parameter direction_mu 15
parameter direction_tau -30
parameter radial_mu 15
parameter radial_tau -30
parameter max_stretch 0
parameter independence 0
parameter n_p 12
parameter seeds 0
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
