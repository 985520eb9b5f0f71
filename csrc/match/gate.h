// Sparse region gating (paper, 3.1): which pairs of minutiae are worth comparing.
#pragma once

#include <algorithm>

#include "base/parameters.h"
#include "kernels/places.h"

namespace thenar {

// Where the poses are trusted unequally, the wider gate applies.
inline Gate choose_gate(const Pose& a, const Pose& b, const Parameters& p) {
  const Trust trust = p.gates ? std::min(a.trust, b.trust) : kUnregistered;
  const double shifts[] = {2048, p.rotation_gate_shift, p.full_gate_shift};
  const double turns[] = {180, p.rotation_gate_turn, p.full_gate_turn};
  return {trust, shifts[trust] >= 2048 ? 512u : static_cast<uint32_t>(shifts[trust] / place::kStep),
          static_cast<uint32_t>(turns[trust] * 256 / 360)};
}

inline bool opposite_hands(const Pose& a, const Pose& b, const Parameters& p) {
  return p.gates && a.trust == kFullPose && b.trust == kFullPose && a.hand != kUnknownHand && b.hand != kUnknownHand &&
         a.hand != b.hand;
}

}  // namespace thenar
