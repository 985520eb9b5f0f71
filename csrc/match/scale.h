// Two estimates of how much larger one print is than another: their ridge periods, and the pairs in a shortlist.
#pragma once

#include <vector>

#include "base/parameters.h"
#include "template/template.h"

namespace thenar {

// Scales that periods suggest are whole steps of `period_step`, so that a probe has few rescaled forms.
// Returns by how many steps `b` seems larger than `a`, or 0 where nothing calls for another try.
int steps_between(const Source& a, const Source& b, double least_ratio, const Parameters& parameters);

float scale_of_steps(int steps, const Parameters& parameters);

// Of two prints that are some steps apart, whether `a` is the likelier to be at the wrong scale.
bool first_is_off_scale(const Source& a, const Source& b, const Parameters& parameters);

struct FittedScale {
  float scale = 1;  // lengths in `b` over lengths in `a`
  int inliers = 0;  // pairs that agree on it
};

// Measures from each of the first `pivots` pairs to the others that lie at the right bearing.
// Fewer than `least_inliers` count as none, so that most strangers stop early.
FittedScale fit_scale(const Template& a, const Template& b, const std::vector<Pair>& pairs, int pivots,
                      int least_inliers, const Parameters& parameters);

}  // namespace thenar
