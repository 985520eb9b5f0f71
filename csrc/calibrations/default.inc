R"(thenar-calibration 1
knot 0 0 0 0 0 0 0 0
knot 60 30 0 0 0 0 0 0
end
)"
