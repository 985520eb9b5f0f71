// The skin around a point, as the kernels read it to make the inputs of a learned code.
#pragma once

#include <cstdint>

#include "base/maths.h"
#include "kernels/block.h"

namespace thenar {

// The skin is sampled at the cells of a disc, which widen from 11 px at the centre to 30 px at the edge, where a mate's
// place is less certain. Each gives eight bytes from 0 to 127. Three are the minutiae near it: their weight, and the
// cosine and sine of their turn. Then come the mask, the ridges' clarity, their flow (two) and their period.
constexpr int kSampledCells = 112;
constexpr int kCodeInputs = 8 * kSampledCells;
constexpr int kMiddleInput = 64;  // the byte that stands for 0

struct alignas(64) Disc {
  static constexpr int kSide = 12;           // cells across
  static constexpr int kStride = kSide + 2;  // of the square that holds it, with a border of one cell

  float along[kSampledCells], across[kSampledCells];  // px
  int32_t index[kSampledCells];                       // in that square
};

struct SkinView {
  static constexpr int kSmoothing = 16;  // the sum of the weights of 3 x 3 cells

  const uint32_t* mask;  // row by row, lowest bit first
  int mask_left, mask_top, mask_shift, mask_columns, mask_rows;
  // Four 16-bit sums for each cell: the clarity, and times it the flow's two parts and the period. The first is zeros.
  const uint32_t* ridges;
  int columns, rows;
  float cells_per_px;
};

// How a disc lies on the skin.
struct DiscPose {
  float x, y;  // px, y down
  float scale;
  float sense;  // -1 where it is mirrored
  maths::Rotation turn, doubled;
  float enlarged;  // how much the scale adds to the period
};

}  // namespace thenar
