// From one pair of minutiae to a correspondence.
#pragma once

#include "match/pairing.h"

namespace thenar {

// Spreads from the seed, front by front, and returns the peak of the evidence, in nats.
// Each minutia is predicted before it is looked for, so among strangers the evidence can only drift down.
float grow(Pairing& pairing, Pair seed, float scale);

}  // namespace thenar
