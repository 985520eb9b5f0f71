// All the memory that one thread's comparisons reuse, so that they seldom allocate. Nothing in it bears on a score.
#pragma once

#include "match/pairing.h"
#include "match/rescaling.h"
#include "match/ridge_check.h"
#include "match/shortlist.h"
#include "match/trial.h"
#include "match/voting.h"

namespace thenar {

struct Workspace {
  struct alignas(64) Line {
    float values[kLanes];
  };

  // What the stages hand on.
  Trial stated;       // at the prints' stated scales
  Trial rescaled[2];  // with `a` rescaled, and with `b`
  Relaxed refitted;
  std::vector<Pair> seeds;
  Pairing pairing;
  std::vector<Proposal> proposals;
  Vote vote;
  std::vector<Placing> placings;  // whose ridges may be checked
  RidgeCheck ridge_check;

  // Caches, which outlast a comparison.
  RescaledPrints rescaled_prints;
  ShortlistMemory shortlist;

  // Relaxation
  std::vector<Line> matrices;
  std::vector<uint64_t> keys;
  std::vector<int32_t> ranks;

  // Proposing
  std::vector<uint16_t> sought;  // rows of the sought print's codes
  std::vector<uint32_t> nearest_codes;

  // Growth and refinement
  std::vector<bool> explained;     // for each seed, whether a refined growth paired it
  std::vector<float> gaps;         // px squared, from each minutia of `a` to the nearest pair
  std::vector<uint16_t> minutiae;  // those that are being paired
  std::vector<float> misses;       // nats; for each of those, what it costs to leave it unpaired
  std::vector<PossiblePair> possible;
};

}  // namespace thenar
