// The area of a print in which minutiae could have been found.
#pragma once

#include <vector>

#include "base/minutia.h"

namespace thenar {

struct Mask {
  int left = 0;
  int top = 0;    // px
  int shift = 0;  // a cell is 2^shift px wide
  int columns = 0;
  int rows = 0;
  std::vector<uint8_t> bits;  // row by row, lowest bit first

  bool empty() const { return bits.empty(); }

  bool covers(int x, int y) const {
    const unsigned column = (x - left) >> shift;
    const unsigned row = (y - top) >> shift;
    if (column >= static_cast<unsigned>(columns) || row >= static_cast<unsigned>(rows)) return false;
    const unsigned cell = row * columns + column;
    return bits[cell >> 3] >> (cell & 7) & 1;
  }

  // Within a cell of it, since its edge is known no better.
  bool is_near(int x, int y) const {
    const int cell = 1 << shift;
    for (int down : {0, -cell, cell})
      for (int right : {0, -cell, cell})
        if (covers(x + right, y + down)) return true;
    return false;
  }
};

// From one byte for each 16 px block, coarsened until it takes under a byte a minutia.
Mask mask_from_blocks(const uint8_t* blocks, int columns, int rows, size_t minutiae);

// With the origin held still.
Mask rescale_mask(const Mask& mask, float scale);

// The stand-in for a missing mask: the convex hull of the minutiae, with a margin.
Mask mask_from_hull(const std::vector<Minutia>& minutiae);

}  // namespace thenar
