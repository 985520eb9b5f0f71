R"(thenar-calibration 1
knot 0 -40 0 0 0 0 0 0
knot 60 -20 0 0 0 0 0 0
end
)"
