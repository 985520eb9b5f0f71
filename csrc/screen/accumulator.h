// The screen's Hough accumulator: pairs of a probe's minutia and an enrolled one vote on where the probe lies.
#pragma once

#include <optional>

#include "match/hough.h"
#include "screen/probe_tables.h"

namespace thenar {

class Accumulator {
 public:
  struct Peak {
    int own;            // the index of the probe's minutia
    uint32_t enrolled;  // a packed minutia
    int votes;          // 0 where no pair is left
  };

  explicit Accumulator(const ProbeTables& probe) : probe_(probe) {}

  void add(const LookupHit& hit, size_t table, uint32_t enrolled);
  void count(float stretch);  // how far votes may differ, in px for each px of the probe's spread
  Peak take_peak();           // the last of equals

 private:
  static constexpr int kMostPairs = 512;

  void drop_the_weakest();

  const ProbeTables& probe_;
  std::optional<Hough> hough_;
  int size_ = 0;
  int least_weight_ = 0;
  uint16_t own_[kMostPairs];
  uint32_t enrolled_[kMostPairs];
  alignas(64) uint32_t places_[kMostPairs];
  alignas(64) int32_t weights_[kMostPairs], votes_[kMostPairs];
};

}  // namespace thenar
