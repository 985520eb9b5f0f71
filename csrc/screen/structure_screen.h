// The screen between whole palms, which reads only an enrolled palm's local structures. Their neighbour codes are
// looked up in tables that name the probe's minutiae with such neighbours, and those pairs vote.
#pragma once

#include "screen/accumulator.h"

namespace thenar {

class StructureScreen {
 public:
  // The probe's lengths are taken to be `scale` times their true ones.
  StructureScreen(const Template& probe, float scale);

  // `rotation` is the enrolled palm's, and `turn` the gate's, both in 256ths of a turn.
  float score(const LocalStructure* structures, int count, uint8_t rotation, uint32_t turn) const;

 private:
  using Weights = std::array<int32_t, kCodedNeighbours>;  // of a vote, by the number of codes that are shared

  // For kBitsetSize of the minutiae. They are in the order of their upright directions, so that a gate needs few.
  struct Table {
    BitsetTable by_code;
    std::array<Bitset, 256> turned_less;  // those whose upright direction is below each value
    uint8_t low, high;                    // the range of those directions
  };

  float shift_ = 0;  // px by which votes may differ
  std::vector<Voter> voters_;
  std::vector<Weights> weights_;
  std::vector<Table> tables_;
};

}  // namespace thenar
