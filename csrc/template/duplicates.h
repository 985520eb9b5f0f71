// Evidence adds up minutia by minutia, so one that is listed several times would count several times.
#pragma once

#include <vector>

#include "template/grid.h"

namespace thenar {

struct Merged {
  std::vector<Minutia> minutiae;
  std::vector<uint16_t> origins;  // for each, the index of the first that went into it
};

// Replaces each heap of near-duplicates by its mean. Empty where they are no commoner than on skin.
Merged merge_duplicates(const std::vector<Minutia>& minutiae, const Grid& grid, const std::vector<uint16_t>& touching);

}  // namespace thenar
