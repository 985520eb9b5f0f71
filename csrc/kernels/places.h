// Places on the palm, packed so that one subtraction tests a gate.
#pragma once

#include <algorithm>

#include "base/pose.h"

namespace thenar {

// A place packs a minutia's x and y in the palm frame (10 bits of 8 px each) and its direction (8 bits).
// A guard bit above each field lets one subtraction work on all three, each wrapping on its own.
namespace place {

constexpr int kStep = 8;  // px
constexpr uint32_t kShiftMax = 1023;
constexpr uint32_t kTurnMax = 255;
constexpr int kCentre = 512;
constexpr int kLimit = 384;  // clamping here keeps the widest gate from wrapping round

constexpr uint32_t pack(uint32_t x, uint32_t y, uint32_t direction) {
  return (x & kShiftMax) | (y & kShiftMax) << 11 | (direction & kTurnMax) << 22;
}
constexpr uint32_t x(uint32_t place) { return place & kShiftMax; }
constexpr uint32_t y(uint32_t place) { return place >> 11 & kShiftMax; }
constexpr uint32_t direction(uint32_t place) { return place >> 22 & kTurnMax; }

constexpr uint32_t kFields = pack(~0u, ~0u, ~0u);
constexpr uint32_t kGuards = 1u << 10 | 1u << 21 | 1u << 30;

}  // namespace place

// The places from `low` to `low + extent`, field by field.
struct Box {
  uint32_t low, extent;
};

struct Gate {
  Trust trust;
  uint32_t shift, turn;  // half widths, in the units of a place

  bool open() const { return 2 * shift >= place::kShiftMax && 2 * turn >= place::kTurnMax; }

  // Every place within the gate of some place in the box.
  Box widen(Box box) const {
    using namespace place;
    return {pack(x(box.low) - shift, y(box.low) - shift, direction(box.low) - turn),
            pack(std::min(x(box.extent) + 2 * shift, kShiftMax), std::min(y(box.extent) + 2 * shift, kShiftMax),
                 std::min(direction(box.extent) + 2 * turn, kTurnMax))};
  }
};

}  // namespace thenar
