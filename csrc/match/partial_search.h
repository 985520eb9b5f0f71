// The partial-print search, for a print with too few minutiae for relaxation to find, and for a mark.
#pragma once

#include "match/calibration.h"
#include "match/workspace.h"

namespace thenar {

// Pairs of learned codes vote on where `a` lies, and each peak is grown and refined into one of the workspace's
// placings. A mark is also tried at other scales and mirrored.
void search_partial(const Trial& trial, Case kind, const Parameters& parameters, Workspace& work);

struct Peaks {
  int count;
  float least_growth = 0;  // nats, for refinement
  bool mirrored = false;
  bool any_scale = false;  // as for a mark
};

// The same from the workspace's proposals. Returns whether a placing is beyond doubt.
bool place_peaks(const Template& a, const Template& b, const Peaks& wanted, const Parameters& parameters,
                 Workspace& work);

}  // namespace thenar
