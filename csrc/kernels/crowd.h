// A print's minutiae in the order of its grid, as the kernels read them to count each one's neighbours.
#pragma once

#include <cstdint>

namespace thenar {

constexpr int kCrowdRadius = 56;  // px
constexpr int kMaxNearby = 200;   // minutiae; no skin has so many, so the sums may stop short from there on
constexpr int kTouching = 10;     // px

struct Crowd {
  const int32_t *x, *y, *direction;  // padded by a block
};

struct Span {
  int first, end;
};

// Of the minutiae within kCrowdRadius of one, itself included.
struct NeighbourSums {
  int count;
  int touching;
  int alike;  // of those that point its way, the sum of the squared radius less their squared distance
  int bend;   // the sum of their ridges' angles to its own, of which 32768 is a right angle
};

}  // namespace thenar
