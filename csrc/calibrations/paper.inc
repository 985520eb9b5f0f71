R"(thenar-calibration 1
knot 0 -40 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
knot 60 -15 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
end
)"
