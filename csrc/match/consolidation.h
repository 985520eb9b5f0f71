#pragma once

#include <vector>

#include "base/parameters.h"
#include "template/template.h"

namespace thenar {

struct Workspace;

constexpr float kNoEvidence = -10;  // nats; for prints in which nothing pairs up

struct Consolidated {
  float evidence = 0;       // nats in favour of the same skin
  float growth = 0;         // the same before refinement, for the best growth
  std::vector<Pair> pairs;  // one to one, each with its own share of the evidence as `similarity`

  void clear() {
    evidence = kNoEvidence;
    growth = 0;
    pairs.clear();
  }
};

// Grows each seed into a correspondence under smooth distortion, and keeps the one with most evidence.
// `a` is the smaller template, and lengths in `b` are `scale` times its own.
// A growth with less evidence than `min_growth` is dropped.
void consolidate(const Template& a, const Template& b, const std::vector<Pair>& seeds, float scale, float min_growth,
                 const Parameters& parameters, Workspace& work, Consolidated& best);

// The evidence of a mate in which every minutia is found exactly where it should be.
float evidence_ceiling(const Template& print, const Parameters& parameters);

}  // namespace thenar
