// From a score to one of the four decisions.
#pragma once

#include "include/thenar.h"

namespace thenar {

thenar_verdict verdict_of(int quality, size_t minutiae);
thenar_decision decide(double score, double threshold, double review, bool doubtful);

// The least scores for a match and for a review, among this many prints.
float search_threshold(uint64_t prints);
double search_review(uint64_t prints);

}  // namespace thenar
