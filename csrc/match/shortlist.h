#pragma once

#include <vector>

#include "descriptors/cylinders.h"

namespace thenar {

// The `count` most similar pairs within the gate, best first (paper, 3.2). `a` is the smaller template.
// With `normalise` they are the top of the whole matrix by eq. 1. Without, each minutia of `b` offers only
// its best pair, which takes one pass and no square roots.
void shortlist(const Cylinders& a, const Cylinders& b, Gate gate, bool normalise, int count, int threads,
               std::vector<Pair>& pairs);

// How many pairs of cylinders pass the gate, and how many lanes are spent on them.
std::array<int64_t, 2> count_gated(const Cylinders& a, const Cylinders& b, Gate gate);

}  // namespace thenar
