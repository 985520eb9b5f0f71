R"(thenar-calibration 2
table prints minutiae
knot 3 -19.5068 0.4342 0.2329 -0.0907 0.0779 -0.2300 1.7942 3.8159 0.2001 0.0150 0.0196 -0.3663 -0.1589 -0.2854 -0.2874 -0.0767 0.1220 -0.0032 -0.0856 -0.0324 0.0681 0.0824 0.1438
knot 10 -18.8585 0.5045 0.1568 -0.1170 -0.0293 -0.1190 2.3898 4.8800 0.2831 0.0092 0.0337 -0.4980 -0.0639 -0.6072 -0.8421 -0.0490 0.0800 0.0239 -0.0507 -0.0291 0.1266 0.2206 0.1507
knot 15 -18.4203 0.5869 0.1043 -0.1515 -0.0567 -0.1295 2.8005 5.3025 0.3426 0.0102 0.0559 -0.5681 0.0607 -0.7314 -1.2683 -0.0428 0.0661 0.0413 -0.0552 -0.0434 0.1398 0.2970 0.1443
knot 20 -17.9580 0.6955 0.0530 -0.1862 -0.1322 -0.1933 3.1214 5.5764 0.3899 0.0126 0.0760 -0.5862 0.2409 -0.9136 -1.6443 -0.0375 0.0460 0.0575 -0.0662 -0.0744 0.1428 0.3451 0.1257
knot 25 -17.3898 0.8359 0.0019 -0.2296 -0.1485 -0.2904 3.1575 5.6527 0.3959 0.0291 0.0918 -0.6060 0.2596 -0.8507 -1.6380 0.0192 0.0290 0.0420 -0.0633 -0.0683 0.1943 0.3133 0.1283
knot 30 -16.8216 0.9764 -0.0492 -0.2729 -0.1648 -0.3876 3.1937 5.7291 0.4019 0.0456 0.1076 -0.6257 0.2783 -0.7879 -1.6316 0.0759 0.0120 0.0266 -0.0604 -0.0623 0.2457 0.2814 0.1309
knot 35 -16.2534 1.1168 -0.1003 -0.3162 -0.1811 -0.4847 3.2298 5.8054 0.4079 0.0621 0.1234 -0.6454 0.2970 -0.7251 -1.6253 0.1326 -0.0050 0.0112 -0.0576 -0.0563 0.2972 0.2496 0.1334
knot 45 -14.9465 1.4398 -0.2179 -0.4159 -0.2185 -0.7081 3.3130 5.9810 0.4218 0.1000 0.1598 -0.6908 0.3399 -0.5805 -1.6107 0.2630 -0.0441 -0.0244 -0.0510 -0.0424 0.4156 0.1763 0.1394
parameter radius 70
parameter sigma_s 9.33333333333
parameter sigma_d 40
parameter mu_psi 0.01
parameter min_cover 0.5
parameter min_centre_quality 35
parameter min_cylinder_quality 45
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
extractor thenar 3 -
end
)"
