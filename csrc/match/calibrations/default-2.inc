R"(thenar-calibration 2
table prints minutiae
knot 3 -7.8233 -3.0667 -0.0463 0.6974 2.8021 -0.4731 0.0915 1.0161 0.0745 -1.5322 -1.1620 0.9471 0.3133 0.0122 -0.1455 2.4954 -2.0050 -0.4637 -0.1750 -0.1135 0.3173 -1.6469 -2.9905
knot 10 -1.4405 -2.9681 0.2699 0.5096 3.2625 -0.2786 -4.7504 -1.0387 -0.0415 -1.8606 -1.4291 -0.4683 0.0257 -1.2066 0.8110 2.7536 -2.4699 -0.2421 -0.2478 0.0150 1.0605 -0.4693 -2.2820
knot 15 2.5575 -2.2861 0.6015 0.2503 3.2506 -1.7441 -4.4770 -1.1779 0.1667 -1.6398 -1.4260 -0.7774 0.3917 -1.5091 -2.8612 2.6512 -2.1968 -0.8007 -0.2902 0.4100 1.3494 1.4013 -1.1582
knot 20 5.7892 -1.6858 0.6640 -0.0097 2.8828 -1.9480 -3.8237 -1.1925 0.3983 -1.4276 -1.4294 -0.4202 0.3339 -1.5668 -5.9581 2.6038 -1.8934 -0.9095 -0.5357 0.1617 1.4971 2.5205 -0.4234
knot 25 8.8457 -1.4339 0.7561 -0.0946 2.9007 -2.0396 -3.9418 -1.2626 0.6633 -1.4049 -1.2926 -0.4382 0.3848 -1.5924 -6.4415 2.5794 -1.9103 -0.9559 -0.5375 0.0033 1.4810 2.6009 -0.2767
knot 30 11.9023 -1.1821 0.8482 -0.1795 2.9187 -2.1312 -4.0600 -1.3326 0.9284 -1.3823 -1.1559 -0.4563 0.4358 -1.6179 -6.9248 2.5549 -1.9273 -1.0023 -0.5394 -0.1551 1.4648 2.6814 -0.1299
knot 35 14.9588 -0.9302 0.9404 -0.2644 2.9366 -2.2228 -4.1782 -1.4026 1.1934 -1.3597 -1.0191 -0.4743 0.4867 -1.6434 -7.4082 2.5305 -1.9442 -1.0487 -0.5412 -0.3135 1.4486 2.7618 0.0168
knot 40 18.0154 -0.6784 1.0325 -0.3493 2.9545 -2.3144 -4.2964 -1.4726 1.4585 -1.3371 -0.8823 -0.4924 0.5377 -1.6689 -7.8916 2.5060 -1.9612 -1.0951 -0.5430 -0.4719 1.4325 2.8423 0.1636
knot 45 21.0719 -0.4265 1.1247 -0.4342 2.9724 -2.4060 -4.4146 -1.5427 1.7235 -1.3145 -0.7455 -0.5104 0.5886 -1.6944 -8.3750 2.4816 -1.9781 -1.1415 -0.5449 -0.6303 1.4163 2.9227 0.3103
knot 55 28.1020 0.1528 1.3366 -0.6295 3.0135 -2.6167 -4.6864 -1.7037 2.3331 -1.2625 -0.4309 -0.5519 0.7057 -1.7532 -9.4868 2.4254 -2.0171 -1.2482 -0.5491 -0.9947 1.3791 3.1078 0.6478
parameter radius 90
parameter sigma_s 10
parameter sigma_d 24
parameter mu_psi 0.0036
parameter min_cover 0.25
parameter min_centre_quality 35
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
parameter tails 6
parameter lever 900
parameter search_spread 3.5
parameter max_search 40
parameter max_turn 45
parameter first_step 60
parameter front_anchors 96
parameter growth_odds 1.5
parameter review_odds 0.5
parameter give_up_share 0.7
parameter give_up 7
parameter review_margin 8
parameter beyond_doubt 120
parameter doubtful_seeds 3
parameter max_unreviewed 22
parameter retry_below 100
parameter retry_cost 4
parameter retry_floor 40
parameter retry_support 3
parameter retry_margin 1
parameter scale_pivots 6
parameter scale_backers 4
parameter scale_line 60
parameter scale_bearing 0.23
parameter scale_turn 20
parameter scale_agreement 1.06
parameter min_fitted_scale 1.04
parameter max_fitted_scale 1.3
parameter min_period_ratio 1.2
parameter min_palm_period_ratio 1.3
parameter max_period_ratio 2.6
parameter period_step 1.12
parameter min_residual_scale 1.02
parameter usual_period 9.3
parameter small_print 90
parameter survey_larger 150
parameter survey_pairs 200
parameter vote_fatigue 0.5
parameter survey_shift 8
parameter survey_stretch 0.2
parameter survey_turn 14
parameter survey_seeds 64
parameter survey_reviews 4
parameter survey_margin 8
parameter mark_seeds 16
parameter mark_step 1.105
parameter mark_steps 2
parameter ridges_from 10
parameter survey_ridges_from 5
parameter ridges_below 150
parameter ridges_up_to 600
parameter ridge_reach 95
extractor thenar 1 -
extractor thenar 2 -
end
)"
