// Where a print lies on the palm.
#pragma once

#include <cstdint>

namespace thenar {

enum Hand : uint8_t { kUnknownHand, kLeft, kRight };
enum Trust : uint8_t { kUnregistered, kRotationOnly, kFullPose };

// Adding the shift and then undoing the rotation gives the palm frame: fingers up, origin at the centre.
struct Pose {
  Trust trust = kUnregistered;
  Hand hand = kUnknownHand;
  float rotation = 0;  // radians, counter-clockwise from upright
  float shift_x = 0;
  float shift_y = 0;
  float confidence = 0;  // 0 to 1
};

}  // namespace thenar
