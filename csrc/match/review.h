// A second look at a grown correspondence, now that all of it is known.
#pragma once

#include "match/pairing.h"

namespace thenar {

// Pairs the minutiae afresh, each predicted from all the other pairs, and weighs both prints' leftovers.
// Returns the evidence, in nats. The pairing's warp is left reversed.
float review(Pairing& pairing);

}  // namespace thenar
