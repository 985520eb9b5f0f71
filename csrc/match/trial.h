// One try at laying a print over another.
#pragma once

#include <vector>

#include "match/consolidation.h"
#include "match/gate.h"
#include "match/relaxation.h"

namespace thenar {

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
