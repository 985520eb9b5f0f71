// The wide search, for a print with too few minutiae for relaxation to find, and for a mark.
#pragma once

#include "base/parameters.h"
#include "match/gate.h"
#include "match/placing.h"
#include "match/relaxation.h"

namespace thenar {

// Pairs of cylinders vote on where `a` lies, each place with many votes is grown, and the best growths are reviewed.
// A mark is also tried at other scales and mirrored. Fills `placings`, best first, and `relaxed` for the form of the
// prints that gave the best.
void survey(const Template& a, const Template& b, Gate gate, bool as_mark, const Parameters& parameters, int threads,
            Relaxed& relaxed, std::vector<Placing>& placings);

}  // namespace thenar
