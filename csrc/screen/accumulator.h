// A Hough transform without bins. Each pair of minutiae votes on where a whole palm's centre lies, and
// collects the weight of every vote that agrees with its own.
#pragma once

#include "kernels/kernel.h"
#include "screen/summary.h"

namespace thenar {

// A minutia of the probe.
struct Voter {
  float centre_x, centre_y;  // px; of the whole probe, in the minutia's own frame
  uint8_t direction;
};

class Accumulator {
 public:
  void add(const Voter& own, uint32_t packed_minutia, int weight);
  int most_votes(float shift);  // px by which votes may differ

 private:
  static constexpr int kMostPairs = 512;

  void drop_the_weakest();

  int size_ = 0;
  int least_weight_ = 0;
  alignas(64) uint32_t places_[kMostPairs];
  alignas(64) int32_t weights_[kMostPairs];
};

}  // namespace thenar
