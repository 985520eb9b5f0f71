// Seeds for the partial-print search, from a Hough transform of the shortlist.
#pragma once

#include "match/workspace.h"

namespace thenar {

// Sets the workspace's seeds to at most `count` peaks, highest first. Of equals, the more similar pair comes first.
void vote_for_seeds(const std::vector<Minutia>& a, const std::vector<Minutia>& b, const std::vector<Pair>& pairs,
                    size_t count, const Parameters& parameters, Workspace& work);

}  // namespace thenar
