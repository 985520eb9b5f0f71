// From one pair of minutiae to a correspondence.
#pragma once

#include "match/workspace.h"

namespace thenar {

// Grows the workspace's prepared pairing outwards from the seed, and returns the peak of the evidence, in nats.
// Each minutia is predicted before it is looked for, so among strangers the evidence can only drift down.
float grow(Pair seed, float scale, Workspace& work);

}  // namespace thenar
