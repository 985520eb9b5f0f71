// The partial-print search, for a print with too few minutiae for relaxation to find, and for a mark.
#pragma once

#include "match/workspace.h"

namespace thenar {

// Pairs of cylinders vote on where `a` lies, each peak is grown, and the best growths are refined. A mark is also tried
// at other scales and mirrored. Adds the workspace's placings, and relaxes the form of the prints that gave the best.
void search_partial(Trial& trial, bool as_mark, const Parameters& parameters, int threads, Workspace& work);

}  // namespace thenar
