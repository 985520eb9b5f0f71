// Refinement of a grown correspondence, with the warp that all its pairs give.
#pragma once

#include "match/workspace.h"

namespace thenar {

// Pairs the minutiae afresh, each predicted from all the other pairs, and weighs those left unpaired in both prints.
// Returns the evidence, in nats. The warp of the workspace's pairing is left reversed.
float refine(Workspace& work);

}  // namespace thenar
