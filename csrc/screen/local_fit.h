// Lays a part of the probe on an enrolled print's summary, and weighs how well their minutiae agree.
#pragma once

#include "descriptors/codes.h"
#include "match/warp.h"

namespace thenar {

// One minutia of the probe in one form, with the most reliable minutiae near it.
class Neighbourhood {
 public:
  Neighbourhood(const Template& probe, const Grid& grid, uint16_t index, Form form);

  Alignment laid_on(uint32_t packed_minutia) const;

  // The evidence in nats, from pairs that voted for each other. The first is of this minutia.
  float fit(const Template& probe, const CodedMinutiae& enrolled, const std::vector<Pair>& voters) const;

 private:
  Minutia in_form(const Minutia& m) const { return form_.mirrored ? mirrored(m) : m; }

  Form form_;
  Minutia own_;
  Neighbours around_{};
  float odds_[kNeighbours] = {};  // of each against chance, where it has a perfect mate
  Point middle_{};
  float radius_ = 0;  // px, from there to the farthest
};

}  // namespace thenar
