// The pairs of minutiae whose learned codes are most alike.
#pragma once

#include <functional>

#include "match/workspace.h"

namespace thenar {

struct Proposing {
  int count;                                       // about how many pairs
  bool mirrored = false;                           // from a mark's mirrored forms, or from the others
  std::function<bool(const Minutia&)> where = {};  // which minutiae are sought, if not all
};

// Sets the workspace's proposals. A mark is sought in the other print, or else `a` in `b`, by its kMostSought most
// reliable minutiae.
void propose_pairs(const Template& a, const Template& b, const Proposing& how, const Parameters& parameters,
                   Workspace& work);

}  // namespace thenar
