#pragma once

#include <vector>

#include "base/parameters.h"
#include "template/template.h"

namespace thenar {

struct Workspace;

struct Relaxed {
  float similarity = 0;    // the mean of the nP most efficient pairs
  std::vector<Pair> best;  // those pairs, or the seeds if more; most efficient first, with relaxed similarities
  float support = 0;       // the size of the largest group of compatible pairs, each counted by its compatibility
};

// Equations 2 to 5: pairs that agree geometrically keep each other's similarity up, and the rest fade.
// Lengths in `b` are taken to be `scale` times those in `a`.
void relax(const Template& a, const Template& b, const std::vector<Pair>& shortlist, float scale,
           const Parameters& parameters, Workspace& work, Relaxed& relaxed);

}  // namespace thenar
