// Where one print lies on another.
#pragma once

#include "include/thenar.h"
#include "template/template.h"

namespace thenar {

// The turn, scale and shift that lay the paired minutiae of `a` on those of `b`, by least squares.
thenar_placement place_on(const Template& a, const Template& b, const std::vector<Pair>& pairs, bool mirrored,
                          float scale);

}  // namespace thenar
