#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/error.h"
#include "base/maths.h"

namespace thenar {

constexpr int kMaxMinutiae = 20000;
constexpr int kMaxCoordinate = 30000;

enum Kind : uint8_t { kOther, kEnding, kBifurcation };  // as ISO 19794-2 numbers them

// Pixels at 500 ppi, y down; direction counter-clockwise as seen.
struct Minutia {
  int16_t x, y;
  uint16_t direction_and_kind;  // the kind takes the angle's two lowest bits
  uint8_t quality;              // 1 to 100, or 0 for unknown
  uint8_t crowding;             // neighbours that point the same way, in sixteenths; derived, never stored

  maths::Angle direction() const { return direction_and_kind & ~3; }
  Kind kind() const { return static_cast<Kind>(direction_and_kind & 3); }
};

// As it lies in the mirror image of its print, where each x becomes -1 - x.
inline Minutia mirrored(Minutia m) {
  m.x = static_cast<int16_t>(-1 - m.x);
  m.direction_and_kind = static_cast<uint16_t>((32768 - m.direction()) | m.kind());
  return m;
}

// The box around some points, edges included. It starts empty.
struct Bounds {
  int left = kMaxCoordinate;
  int top = kMaxCoordinate;
  int right = -kMaxCoordinate;
  int bottom = -kMaxCoordinate;

  void add(int x, int y) { *this = {std::min(left, x), std::min(top, y), std::max(right, x), std::max(bottom, y)}; }
  int64_t area() const { return int64_t{std::max(right - left, 0)} * std::max(bottom - top, 0); }

  template <class Place>
  bool is_near(const Place& m, int px) const {
    return (m.x > left - px) & (m.x < right + px) & (m.y > top - px) & (m.y < bottom + px);
  }
};

// As its crowding, for a minutia that takes no part in matching: it lies off the skin, or no skin is so crowded or so
// regular.
constexpr uint8_t kUnpairable = 255;

// Indices of two minutiae, one in each template.
struct Pair {
  uint16_t a, b;
  float similarity;
};

}  // namespace thenar
