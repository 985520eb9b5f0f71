// Two prints' ridges, laid over each other by their paired minutiae.
#pragma once

#include <vector>

#include "base/parameters.h"
#include "kernels/overlay.h"
#include "match/trial.h"
#include "match/warp.h"

namespace thenar {

// The warp at one point: where that lies in `b`, how far it is turned beyond the alignment, its gap in px and its
// strain.
struct WarpNode {
  float x, y, turn, gap, strain;
};

// A lattice over the part of `a` that lies near the pairs, in square tiles. It keeps its storage from one use to the
// next.
struct Overlay {
  static constexpr int kTile = kTileSide * kSampleStep;  // px
  static constexpr int kBorder = kSpans[std::size(kSpans) - 1];

  int left = 0;  // px
  int top = 0;
  int columns = 0;  // tiles
  int rows = 0;
  SkinWarp warp;
  std::vector<WarpNode> nodes;    // at the tiles' corners, row by row
  std::vector<uint32_t> samples;  // row by row, in a border of zeros
  std::vector<float> lines;       // the warp along the upper and the lower edge of a row of tiles

  int padded_columns() const { return (columns * kTileSide + kLanes - 1) / kLanes * kLanes; }
  int stride() const { return padded_columns() + 2 * kBorder; }
  size_t first_sample(int row) const { return static_cast<size_t>(row + kBorder) * stride() + kBorder; }
  const WarpNode& node(int column, int row) const { return nodes[static_cast<size_t>(row) * (columns + 1) + column]; }
};

// Both must have ridges, and the placing at least two pairs.
void lay_over(const Template& a, const Template& b, const Placing& placing, const Parameters& parameters,
              Overlay& overlay);

}  // namespace thenar
