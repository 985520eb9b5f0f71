// Minutiae cluster, at creases, cores and scars, and a pairing inside a cluster proves little.
#pragma once

#include "template/grid.h"

namespace thenar {

// How the minutiae lie, which bears on how alike strangers can be. Derived, never stored.
struct Texture {
  float crowding = 0;  // the mean of its minutiae's
  float bend = 0;      // degrees between the ridges at neighbouring minutiae: low on palms, high on fingers
};

struct Crowding {
  Texture texture;
  std::vector<uint16_t> touching;  // the minutiae that have another within kTouching
};

// Sets each minutia's crowding. The grid must hold them all.
Crowding measure_crowding(std::vector<Minutia>& minutiae, const Grid& grid);

// In a lattice, the step from a minutia's nearest neighbour, taken again, lands on another. Such a pattern
// fits any copy of itself, and no skin has it.
bool is_lattice(const std::vector<Minutia>& minutiae, const Grid& grid);

}  // namespace thenar
