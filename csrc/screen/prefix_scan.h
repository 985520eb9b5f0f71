// Finds the enrolled minutiae whose codes' prefixes are most like some of the probe's.
//
// An enrolled prefix is 64 bits, but the probe's are known before their signs were taken. Each bit weighs as much as
// the network is sure of it, which finds as many true pairs as all 128 bits do unweighted.
#pragma once

#include "descriptors/codes.h"

namespace thenar {

struct Sought {
  uint16_t index;  // of a minutia of the probe
  Form form;
};

struct PrefixPair {
  uint16_t sought, enrolled;  // places in their lists
  uint16_t weight;
};

class PrefixScan {
 public:
  static constexpr int kMostSought = 8 * kScannedAtOnce;
  static constexpr int kMostPairs = 1024;

  struct Effort {
    int sought;                   // the first so many, in whole tables
    int slack;                    // by which a pair may be less alike than usual
    int pairs;                    // the most that are kept
    int enrolled = kMaxMinutiae;  // the best so many are scanned
  };

  PrefixScan(const Template& probe, const std::vector<Sought>& sought);

  // Writes the heaviest pairs, and counts them. `pairs` needs room for kMostPairs.
  int find(const CodedMinutiae& enrolled, const Effort& effort, PrefixPair* pairs) const;

 private:
  std::vector<DistanceTable> tables_;  // each for the next kScannedAtOnce of the sought
  std::vector<uint64_t> twins_;        // for each of those, its table's lanes that are the same minutia at any scale
};

}  // namespace thenar
