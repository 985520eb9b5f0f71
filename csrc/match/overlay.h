// Two prints' ridges, laid over each other by their paired minutiae.
#pragma once

#include <vector>

#include "base/parameters.h"
#include "match/trial.h"
#include "template/template.h"

namespace thenar {

struct Workspace;

// What both prints show at one place. Angles are in 256ths of a turn, so that they wrap by themselves.
struct Sample {
  uint8_t clarity;  // the lesser of the two; 0 where either has no ridges, and then the rest means nothing
  uint8_t phase_a, phase_b;
  uint8_t normal;  // along which both phases rise
  uint8_t gap;     // px to the nearest paired minutia
};

// A lattice over the part of `a` that lies near the pairs. It keeps its storage from one use to the next.
struct Overlay {
  static constexpr int kStep = RidgeMap::kLeastCell;  // px

  int columns = 0;
  int rows = 0;
  std::vector<Sample> samples;  // row by row
};

// The warp at one point: where that lies in `b`, how far it is turned beyond the alignment, and its gap in px.
struct WarpNode {
  float x, y, turn, gap;
};

// Both must have ridges, and the placing at least two pairs. Returns the workspace's overlay.
const Overlay& lay_over(const Template& a, const Template& b, const Placing& placing, const Parameters& parameters,
                        Workspace& work);

}  // namespace thenar
