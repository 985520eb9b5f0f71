// What each stage of a comparison made, for people to look at and for fitting.
#pragma once

#include "match/matcher.h"

namespace thenar {

struct StageTable {
  const char* name;
  size_t columns;
  std::vector<float> values;  // row by row
};

// Indices, scales and places are in the caller's order of the prints. The tables and their columns are:
//   gate       the pairs of cylinders that pass it, and those that the kernels compute
//   shortlist  a, b, similarity
//   relaxed    a, b, similarity
//   proposals  a, b, weight, scale, for the mirror image if that gave the score
//   placings   scale, mirrored, evidence, with the ridges, form's cost, points, whether it gave the score
//   placed     placing, a, b, evidence
//   pairs      a, b, evidence, of the placing that gave the score
//   tiles      placing, x and y in the first print, the same in the second, evidence, and the network's inputs
std::vector<StageTable> stages_of(const Matcher& matcher, const Template& first, const Template& second);

}  // namespace thenar
