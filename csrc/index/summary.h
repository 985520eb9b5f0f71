// The few cylinders of a print by which the first stage of a search looks for it.
#pragma once

#include "descriptors/cylinders.h"
#include "kernels/kernel.h"

namespace thenar {

constexpr int kSummarySize = 48;  // of an enrolled print

// At most `size` cylinders: those likeliest to be found again, spread over the print.
std::vector<Landmark> summarise(const Template& print, const Cylinders& cylinders, int size,
                                const Parameters& parameters);

}  // namespace thenar
