// One try at laying a print over another.
#pragma once

#include <vector>

#include "match/consolidation.h"
#include "match/gate.h"
#include "match/relaxation.h"

namespace thenar {

constexpr size_t kFewestPlaced = 3;  // pairs; each is predicted from the others

constexpr float kUnchecked = -1000;  // in place of a statistic with the ridges

// One way in which the smaller print, `a`, may lie on the larger.
struct Placing {
  float evidence = 0;  // nats, of its minutiae
  float scale = 1;     // lengths in `b` over lengths in `a`
  bool mirrored = false;
  std::vector<Pair> pairs;
  float form_cost = 0;  // nats, for that scale and mirroring
  float points = 0;     // on top of the calibrated score: for a hint, or against a try that it does not cover
  float with_ridges = kUnchecked;  // nats, of its minutiae and ridges together
};

// From `a`, or its mirror image, to `b`. There must be a pair.
inline maths::Angle mean_turn(const Template& a, const Template& b, const Placing& placing) {
  const auto turn = [&](const Pair& pair) -> maths::Angle {
    const Minutia& in_a = a.minutiae()[pair.a];
    return b.minutiae()[pair.b].direction() - (placing.mirrored ? mirrored(in_a) : in_a).direction();
  };
  int excess = 0;
  for (const Pair& pair : placing.pairs) excess += maths::difference(turn(pair), turn(placing.pairs.front()));
  return turn(placing.pairs.front()) + excess / static_cast<int>(placing.pairs.size());
}

// What the stages have found so far. It keeps its storage from one try to the next, and the templates must outlive it.
struct Trial {
  const Template* a = nullptr;  // the smaller
  const Template* b = nullptr;
  Gate gate{};
  float scale = 1;  // lengths in `b` over lengths in `a`
  std::vector<Pair> shortlist;
  Relaxed relaxed;
  Consolidated consolidated;

  void start(const Template& smaller, const Template& larger, Gate chosen) {
    a = &smaller;
    b = &larger;
    gate = chosen;
    scale = 1;
  }
};

}  // namespace thenar
