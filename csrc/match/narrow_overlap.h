// Two parts of a palm may share only a strip, whose few pairs are lost among those that relaxation sees.
#pragma once

#include "match/workspace.h"

namespace thenar {

// Seeks `a` in `b` by the partial-print search, where their poses or positions say that they meet, or anywhere if both
// are small enough to be parts.
// Sets the workspace's placings to those that could match. There are none for palms whose poses lay them on each other.
void search_narrow_overlap(const Trial& trial, const Parameters& parameters, Workspace& work);

}  // namespace thenar
