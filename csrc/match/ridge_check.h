// The ridges between the minutiae, as evidence.
//
// Smooth, parallel ridges fit any others, so their agreement says nothing. What is individual is how ridges depart
// from that: where they swerve, crowd, or part around a minutia. The measure of it is the bend, the second difference
// of the phase along a line. It is 0 for parallel ridges and unmoved by a small error in the warp. Every cue is 0
// where both prints are smooth, so only irregularities that they share can count in favour. The other cues
// only ever count against.
#pragma once

#include <array>

#include "match/overlay.h"

namespace thenar {

// Sums over an overlay, for the poor and then the clear ridges. bench/fitting/ridges.py fits their weights.
struct RidgeCue {
  enum {
    kSlipped,    // one print's phase gains on the other's
    kBentAlike,  // both bend, the same way rather than opposite ways
    kOnlyOneBent,
    kPerSpan
  };
  static constexpr int kSpans[] = {1, 2, 4};  // steps of the lattice
  static constexpr int kPerClarity = kPerSpan * static_cast<int>(std::size(kSpans));
};

constexpr int kRidgeCueCount = 2 * RidgeCue::kPerClarity;
using RidgeCues = std::array<float, kRidgeCueCount>;

RidgeCues ridge_cues(const Overlay& overlay);

// What the calibration turns into a score, from a placing's minutiae and its ridges together.
float weigh(float minutia_statistic, const RidgeCues& cues);

}  // namespace thenar
