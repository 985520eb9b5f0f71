// The probe's side of the screen: its minutiae as lanes, and the panels in which their rays are looked up.
#pragma once

#include <array>
#include <memory>

#include "index/summary.h"

namespace thenar {

// One minutia of the probe, in one form of it. Lengths are px at that form's scale, with y up.
struct Lane {
  Neighbours around;           // the nearest, with itself first
  float repeats[kNeighbours];  // the chance that another impression shows each
  float middle_x, middle_y;    // of the neighbours, in its own frame
  float radius;                // from there to the farthest
  float centre_x, centre_y;    // of the whole probe, in its own frame
  int32_t weights[kRays];      // of its vote, by the rays that it shares
  uint8_t direction;
  uint8_t upright;  // its direction in the palm's frame
};

// The lanes are in the order of their upright directions, so that a gate needs few of the panels.
struct Lanes {
  using ByDirection = std::array<LaneSet, 256>;

  std::vector<Lane> all;
  std::vector<std::unique_ptr<Panel>> panels;  // each for the next kPanelLanes of them
  std::vector<ByDirection> turned_less;        // for each panel, its lanes whose upright direction is below each value
  float spread = 0;                            // px; the root of the mean squared distance from the probe's centre
};

// A mark's lanes also hold it larger, smaller and mirrored.
Lanes lay_out(const Template& probe, float scale, bool may_be_narrow);

}  // namespace thenar
