R"(thenar-calibration 1
knot 3 -5.7094 -1.2040 -0.2738 0.4989 0.9454 -3.2387 -0.0453 0.8181 0.0862 -1.6446 -0.2993 1.3538 -0.8644 0.1176 0.0245 2.7798 -2.7976 0.0213 0.0206 0.0172
knot 10 2.4816 -0.4871 0.1700 0.2849 1.3401 -5.6375 -5.5613 -0.9270 0.3177 -1.2862 -1.2246 -0.3758 0.1541 -2.3624 0.3313 1.9069 -1.9974 -0.0137 0.0588 0.0891
knot 15 5.3123 -0.7078 0.7759 0.0333 1.7450 -5.3811 -3.6282 -0.5293 0.3023 -0.9311 -1.2305 -1.5426 3.7945 -4.9965 -6.2475 1.7184 -0.8618 -1.2778 -0.7937 0.4323
knot 20 7.8480 -0.8486 1.2622 -0.1750 2.1306 -4.6897 -2.0021 -0.9177 0.3995 -0.6482 -1.0669 -2.7492 5.7231 -6.2785 -10.9571 1.4233 -0.2879 -2.8316 0.3812 1.6357
knot 25 10.2611 -0.7513 1.8124 -0.2090 -0.3828 -4.0099 -0.1519 0.1316 0.9370 -0.4570 -1.1003 -4.0402 5.8876 -5.5014 -11.2861 1.4353 -0.1160 -2.3899 0.0933 1.0080
knot 30 12.6685 -0.6740 2.3895 -0.3274 -1.4117 -3.3290 0.0743 -0.0648 1.1450 -0.4117 -0.9955 -6.4100 6.0862 -3.2278 -9.2121 1.3759 -0.3465 -1.3101 0.5396 -0.0800
knot 35 14.9294 -0.6186 2.5918 -0.4060 -1.2372 -3.0895 -1.0729 -0.3211 2.2377 -0.5539 -1.1379 -7.1423 4.6826 -0.7124 -4.4780 1.8211 -0.2621 -1.4288 -0.2732 0.0921
knot 40 17.3286 -0.0443 2.7447 -0.5010 -2.2123 -2.3226 -4.5926 -0.7012 2.4043 -0.5480 -0.9330 -9.4050 4.7995 -0.6100 1.3533 1.3571 0.6180 -1.7395 -0.6261 0.6676
knot 50 24.7892 -0.0443 2.7447 -0.5010 -2.2123 -2.3226 -4.5926 -0.7012 2.4043 -0.5480 -0.9330 -9.4050 4.7995 -0.6100 1.3533 1.3571 0.6180 -1.7395 -0.6261 0.6676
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
