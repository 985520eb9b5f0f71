// Where a print lies on the palm.
#pragma once

#include <cstdint>

#include "base/maths.h"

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

struct InPalm {
  float x, y;  // px, y down
};

// Of anything with an x and a y in the print.
template <class Place>
InPalm in_palm(const Place& place, const Pose& pose) {
  const maths::Rotation turn = maths::rotation(maths::to_angle(pose.rotation));
  const float x = place.x + pose.shift_x;
  const float y = place.y + pose.shift_y;
  return {x * turn.cos - y * turn.sin, x * turn.sin + y * turn.cos};
}

}  // namespace thenar
