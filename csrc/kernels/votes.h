// Proposed pairs of minutiae, as the kernels read them when they vote on where one print lies on the other.
#pragma once

#include <cstdint>

#include "kernels/block.h"

namespace thenar {

// Sixteen pairs. y points up, and spare lanes have a weight of 0.
struct alignas(64) VoteBlock {
  float ax[kLanes], ay[kLanes], bx[kLanes], by[kLanes];
  float cos[kLanes], sin[kLanes];  // of the turn from `a` to `b`, times the scale
  uint32_t turn[kLanes];           // the same in the top 16 bits, so that differences wrap
  float weight[kLanes];
};

// How far a pair may lie from where another one predicts it. Skin stretches, so that grows with their distance.
struct Tolerance {
  float shift_squared;    // px squared
  float stretch_squared;  // px squared, for each px squared between the two
  float reach_squared;    // px squared; beyond it, they say nothing of each other
  uint32_t turn;          // as in a VoteBlock
};

}  // namespace thenar
