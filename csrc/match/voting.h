// Each pair of minutiae says where one print lies on the other. Pairs that say the same back each other.
#pragma once

#include <vector>

#include "base/minutia.h"
#include "base/parameters.h"

namespace thenar {

// Chooses up to `count` seeds: the best-backed pair of each place, best first.
void elect(const std::vector<Minutia>& a, const std::vector<Minutia>& b, const std::vector<Pair>& pairs, size_t count,
           const Parameters& parameters, std::vector<Pair>& seeds);

}  // namespace thenar
