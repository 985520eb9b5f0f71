// One try at laying a print over another.
#pragma once

#include <vector>

#include "match/consolidation.h"
#include "match/gate.h"
#include "match/relaxation.h"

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

// What the stages have found so far. It keeps its storage from one try to the next, and the templates must outlive it.
struct Trial {
  const Template* a = nullptr;  // the smaller
  const Template* b = nullptr;
  Gate gate{};
  float scale = 1;  // lengths in `b` over lengths in `a`
  std::vector<Pair> shortlist;
  Relaxed relaxed;
  Consolidated consolidated;

  void start(const Template& smaller, const Template& larger, Gate chosen) {
    a = &smaller;
    b = &larger;
    gate = chosen;
    scale = 1;
  }
};

}  // namespace thenar
