#pragma once

#include <vector>

#include "base/minutia.h"

namespace thenar {

constexpr size_t kFewestPlaced = 3;  // pairs; each is predicted from the others

// One way in which the smaller print, `a`, may lie on the larger.
struct Placing {
  float statistic = 0;  // of its minutiae
  float scale = 1;      // lengths in `b` over lengths in `a`
  bool mirrored = false;
  std::vector<Pair> pairs;
  float cost = 0;  // points off the score, for a try that the calibration does not cover
};

}  // namespace thenar
