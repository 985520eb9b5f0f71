// The probe's side of the screen: each minutia with its neighbours, and the tables in which codes are looked up.
#pragma once

#include <array>
#include <memory>

#include "screen/summary.h"

namespace thenar {

// One minutia of the probe, at one scale and perhaps mirrored. Lengths are px at that scale, with y up.
struct ProbeMinutia {
  Neighbours around;                  // the nearest, with itself first
  float repeats[kNeighbours];         // the chance that another impression shows each
  float middle_x, middle_y;           // of the neighbours, in its own frame
  float radius;                       // from there to the farthest
  float centre_x, centre_y;           // of the whole probe, in its own frame
  int32_t weights[kCodedNeighbours];  // of its vote, by the number of codes that it shares
  uint8_t direction;
  uint8_t upright;  // its direction in the palm's frame
};

// The minutiae are in the order of their upright directions, so that a gate needs few of the tables.
struct ProbeTables {
  using ByDirection = std::array<Bitset, 256>;

  std::vector<ProbeMinutia> minutiae;
  std::vector<std::unique_ptr<BitsetTable>> tables;  // each for the next kBitsetSize of them
  std::vector<ByDirection> turned_less;  // for each table, the minutiae whose upright direction is below each value
  float spread = 0;                      // px; the root of the mean squared distance from the probe's centre
};

// A mark is also tabulated larger, smaller and mirrored.
ProbeTables tabulate(const Template& probe, float scale);

}  // namespace thenar
