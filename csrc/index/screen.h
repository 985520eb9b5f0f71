// The screen, which is the first stage of a search. It needs no cylinders.
//
// The rays of each enrolled minutia are looked up in the probe's panels, which name the probe's minutiae that have
// such neighbours too. Those pairs vote on where the probe lies, and the best-backed are fitted in full.
#pragma once

#include <limits>

#include "base/parameters.h"
#include "index/lanes.h"
#include "index/packed.h"

namespace thenar {

constexpr float kAlwaysShortlisted = std::numeric_limits<float>::infinity();
constexpr float kNoSupport = -100;
constexpr float kCannotMatch = -200;

// Supports are comparable only between prints that were screened in the same way.
enum Way : uint32_t { kUnjudged, kByStars, kInLargePrint, kInSmallPrint, kWays };

bool is_whole_palm(Trust trust, size_t minutiae);
bool is_small_probe(const Template& probe);
Way way_for(const Template& probe, const Slot& slot);

// One probe, made ready to meet many entries. Safe to share between threads, and valid while the probe is.
class Screen {
 public:
  Screen(const Template& probe, float scale, const Parameters& parameters);

  float support(const Packed& entry) const;
  void prefetch(const Packed& entry) const;

 private:
  bool cannot_match(const Slot& slot) const;
  float by_stars(const Packed& entry) const;
  float by_dots(const Packed& entry, Way way) const;

  const Template& probe_;
  const Parameters& parameters_;
  const Lanes lanes_;
};

}  // namespace thenar
