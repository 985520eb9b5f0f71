R"(thenar-calibration 1
knot 3 -6.0056 -1.3061 -0.4807 0.5471 0.7762 -2.4146 0.0734 1.0233 0.0983 -1.5844 -0.3517 1.3567 -0.6925 -0.1013 -0.1171 2.6792 -2.7098 0.0420 0.0471 0.0161
knot 10 2.5447 -0.5328 0.0700 0.2829 1.4745 -5.4712 -5.3234 -1.1218 0.3217 -1.4218 -1.2950 -0.2998 0.0469 -1.9424 0.2794 1.8081 -1.8406 0.1112 -0.0014 -0.0829
knot 15 5.2508 -0.6950 0.6837 0.0515 1.7008 -5.0610 -3.8955 -0.6794 0.2612 -0.9331 -1.2260 -1.4557 3.3226 -4.5085 -5.6636 1.7614 -0.9055 -1.0958 -0.9040 0.2264
knot 20 7.8362 -0.7949 1.1729 -0.1417 2.0358 -4.4376 -2.4737 -1.1291 0.3846 -0.6573 -1.0708 -2.5268 5.1685 -5.8968 -10.3369 1.4353 -0.3534 -2.7035 0.2976 1.5520
knot 25 10.2280 -0.6916 1.7264 -0.1818 0.0130 -3.8967 -1.1214 -0.5186 0.8598 -0.4794 -1.0722 -3.6405 4.9559 -4.7669 -10.1185 1.4978 -0.1472 -2.4583 -0.0509 0.9999
knot 30 12.6885 -0.6247 2.3050 -0.3147 -1.0629 -3.3795 -0.6535 -0.5509 1.1311 -0.4028 -0.9952 -5.8714 5.2851 -2.7436 -8.3939 1.3847 -0.0083 -1.6689 -0.0859 -0.0247
knot 35 14.9023 -0.5912 2.5522 -0.4004 -1.1359 -3.1235 -1.3153 -0.2635 2.1714 -0.5577 -1.1100 -6.8465 4.3535 -0.7329 -4.0637 1.8237 -0.1018 -1.5965 -0.5648 0.0657
knot 45 20.3014 -0.5912 2.5522 -0.4004 -0.6160 -0.7686 -1.3153 -0.2635 2.1714 -0.5577 -1.1100 -6.8465 4.3535 -0.7329 -4.0637 1.8237 -0.1018 -1.5965 -0.5648 0.0657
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
