// The stage of a search that takes a quick look at a shortlisted print, ridges and all. The summary's codes propose the
// places, so the print needs neither cylinders nor codes, which are most of the time of a first comparison.
#pragma once

#include "screen/first_stage.h"

namespace thenar {

// About the score that the default matcher would give. The first stage is the probe's, and screened the entry by codes.
float preview(const FirstStage& first_stage, const Template& probe, const Packed& entry, const Template& print);

}  // namespace thenar
