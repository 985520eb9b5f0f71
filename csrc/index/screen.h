// The first stage of a search: the matcher's own shortlist and relaxation, on a few cylinders of one print.
#pragma once

#include "../cylinders.h"

namespace thenar {

constexpr int kSummarySize = 48;  // of a gallery's palm
constexpr int kProbeSummarySize = 40;

// The cylinders likeliest to be found again, spread over the print, and their minutiae.
struct Summary {
  std::vector<Minutia> minutiae;
  Cylinders cylinders;
};

Summary summarise(const Template& print, std::vector<Cylinder> cylinders, int size, const Parameters& parameters);

// How many of a summary's best pairs back each other up.
float screen(const Cylinders& summary, Minutiae summarised, const Cylinders& whole, Minutiae minutiae, Gate gate,
             const Parameters& parameters);

}  // namespace thenar
