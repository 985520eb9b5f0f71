// ANSI/NIST-ITL position codes.
#pragma once

#include "base/pose.h"

namespace thenar {

// From 1 to 10, or 0 for anything but one known finger. 11 and 12 are the plain thumbs.
constexpr int finger_of(int position) {
  return position == 11 ? 1 : position == 12 ? 6 : position <= 10 ? position : 0;
}

constexpr Hand hand_of(int position) {
  switch (finger_of(position) ? finger_of(position) : position) {
      // clang-format off
    case 1: case 2: case 3: case 4: case 5: case 13:
    case 21: case 22: case 25: case 26: case 29: case 31: case 32: case 33: case 37: case 81: case 83: case 85:
      return kRight;
    case 6: case 7: case 8: case 9: case 10: case 14:
    case 23: case 24: case 27: case 28: case 30: case 34: case 35: case 36: case 38: case 82: case 84: case 86:
      return kLeft;
    // clang-format on
    default:
      return kUnknownHand;
  }
}

// Whether the codes name two different fingers, or opposite hands.
constexpr bool other_skin(int a, int b) {
  if (!a || !b) return false;
  if (finger_of(a) && finger_of(b)) return finger_of(a) != finger_of(b);
  return hand_of(a) != kUnknownHand && hand_of(b) != kUnknownHand && hand_of(a) != hand_of(b);
}

}  // namespace thenar
