R"(thenar-calibration 2
table prints minutiae
knot 3 -19.5661 0.4041 0.1357 -0.0527 -0.1076 0.0485 1.8073 3.8439 0.1611 0.0019 -0.0054 -0.2239 -0.2171 -0.3108 -0.2507 -0.0309 0.0649 -0.0054 -0.0724 -0.0126 0.0928 0.2521 0.1168
knot 10 -18.9042 0.4930 0.0523 -0.0883 -0.2316 0.1756 2.4411 4.9050 0.2476 0.0179 0.0214 -0.3757 -0.1263 -0.5795 -0.7754 -0.0150 -0.0109 0.0634 -0.0088 -0.0258 0.1251 0.3793 0.1600
knot 15 -18.4391 0.5975 -0.0109 -0.1288 -0.2899 0.1654 2.8269 5.4430 0.3028 0.0323 0.0359 -0.4260 -0.0777 -0.7054 -1.0466 -0.0230 0.0036 0.0670 -0.0275 -0.0886 0.1253 0.4237 0.2746
knot 20 -17.9624 0.7196 -0.0875 -0.1783 -0.3175 0.1452 3.1614 5.8470 0.3554 0.0594 0.0388 -0.4564 -0.0045 -0.7358 -1.2418 -0.0239 0.0094 0.0651 -0.0533 -0.1366 0.1092 0.4644 0.3845
knot 25 -17.2900 0.9070 -0.1538 -0.2419 -0.3084 0.0326 3.2424 5.9261 0.3942 0.0458 0.0629 -0.4532 0.0079 -0.6769 -1.2400 0.0291 -0.0395 0.0055 -0.0371 -0.1218 0.0788 0.4894 0.4150
knot 30 -16.6176 1.0944 -0.2201 -0.3055 -0.2993 -0.0800 3.3234 6.0052 0.4329 0.0322 0.0869 -0.4501 0.0204 -0.6181 -1.2381 0.0821 -0.0884 -0.0540 -0.0209 -0.1070 0.0483 0.5144 0.4454
knot 35 -15.9452 1.2818 -0.2864 -0.3691 -0.2902 -0.1926 3.4044 6.0843 0.4717 0.0185 0.1110 -0.4470 0.0328 -0.5593 -1.2362 0.1351 -0.1373 -0.1135 -0.0046 -0.0923 0.0179 0.5394 0.4759
knot 45 -14.3988 1.7128 -0.4389 -0.5154 -0.2693 -0.4516 3.5906 6.2662 0.5609 -0.0128 0.1663 -0.4398 0.0615 -0.4239 -1.2319 0.2570 -0.2498 -0.2504 0.0327 -0.0584 -0.0521 0.5969 0.5459
parameter radius 70
parameter sigma_s 9.33333333333
parameter sigma_d 40
parameter mu_psi 0.01
parameter min_cover 0.5
parameter min_centre_quality 35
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
