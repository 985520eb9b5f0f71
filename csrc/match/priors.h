// Where a mate is likelier to lie. Those placings get most of the chance of a false match, and the rest get what is
// left, so a score keeps its meaning.
#pragma once

#include "base/parameters.h"
#include "match/trial.h"

namespace thenar {

constexpr float kNatsAPoint = 0.7f;  // about what the calibrations find

// Nats off the evidence of a mark that is mirrored, or far from its stated scale. The calibration allows for them.
float form_cost(float scale, bool mirrored, const Parameters& parameters);

// Points for a placing that agrees with a stated orientation or position, or fewer than none if it does not.
float hint_points(const Template& a, const Template& b, const Placing& placing);

}  // namespace thenar
