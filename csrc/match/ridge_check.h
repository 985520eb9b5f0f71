// The ridges between the minutiae, as evidence.
//
// Smooth, parallel ridges fit any others, so their agreement says nothing. What is individual is how ridges depart
// from that: where they swerve, crowd, or part around a minutia. The measure of it is the bend, the second difference
// of the phase along a line. It is 0 for parallel ridges and unmoved by a small error in the warp.
//
// A small network weighs each tile of the overlay, by its cues and those of the tiles around it. So a smudge that was
// misread costs little, and a clear place that differs costs much. A tile can count in favour only as far as minutiae
// are paired or ridges bend alike near it.
#pragma once

#include <array>

#include "match/overlay.h"
#include "match/pairing.h"

namespace thenar {

struct Tile {
  int column, row;
  std::array<uint8_t, kTileInputs> inputs;
  float evidence;  // nats
};

// It keeps its storage from one use to the next.
struct RidgeCheck {
  using Cues = std::array<float, TileCue::kPadded>;

  Overlay overlay;
  std::vector<int32_t> sums;
  std::vector<Cues> cues;  // for each tile, in a border of one
  std::vector<uint8_t> paired;
  std::vector<uint16_t> unpaired;
  std::vector<Tile> tiles;  // those in which both prints have ridges
};

// The evidence of a placing's minutiae and ridges together, in nats. The pairing is prepared for the prints, which
// must both have ridges.
float weigh_ridges(const Pairing& pairing, const Placing& placing, RidgeCheck& check);

float most_with_ridges(size_t pairs);  // nats

}  // namespace thenar
