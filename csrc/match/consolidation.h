#pragma once

#include <vector>

#include "base/parameters.h"
#include "template/template.h"

namespace thenar {

struct Workspace;

constexpr float kNoEvidence = -10;  // nats; for prints in which nothing pairs up

// Pairs of minutiae to grow from, one to one, and the form in which they are pairs. The prints are aligned on the
// first.
struct Seed {
  const Pair* pairs;
  size_t count;
  float scale = 1;        // lengths in `b` over lengths in `a`
  bool mirrored = false;  // whether it is the mirror image of `a` that fits
};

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

// Its two steps, in growth.cpp and refinement.cpp, work on the workspace's pairing and return evidence in nats.

// Grows outwards from the seed, and returns the peak of the evidence. Each minutia is predicted before it is looked
// for, so among strangers the evidence can only drift down.
float grow(const Seed& seed, Workspace& work);

// Pairs the minutiae afresh, each predicted from all the other pairs, and weighs those left unpaired in both prints.
// The warp is left reversed.
float refine(Workspace& work);

// The evidence of a mate in which every minutia is found exactly where it should be.
float evidence_ceiling(const Template& print, const Parameters& parameters);

}  // namespace thenar
