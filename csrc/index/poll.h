// Pairs of a lane and an enrolled minutia, voting on where the probe lies.
#pragma once

#include "index/lanes.h"
#include "kernels/kernel.h"

namespace thenar {

class Poll {
 public:
  struct Winner {
    int lane;
    uint32_t dot;
    int votes;  // 0 where no pair is left
  };

  explicit Poll(const Lanes& lanes) : lanes_(lanes) {}

  void add(const Echo& echo, int first_lane, uint32_t dot);
  void count(float stretch);  // how far votes may differ, in px for each px of the probe's spread

  // The best-backed pair. Those that agree with it then lose half their votes, so that other places get a turn.
  Winner next();

 private:
  static constexpr int kMostPairs = 512;

  void drop_the_faintest();

  const Lanes& lanes_;
  Box agreement_{};
  int size_ = 0;
  int least_weight_ = 0;
  uint16_t lane_[kMostPairs];
  uint32_t dot_[kMostPairs];
  alignas(64) uint32_t ballots_[kMostPairs];
  alignas(64) int32_t weights_[kMostPairs], votes_[kMostPairs];
};

}  // namespace thenar
