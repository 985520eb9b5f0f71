// The screen, which is the first stage of a search. Each landmark of one print finds its likest cylinder in the other,
// the pairs vote on where the one lies in the other, and the matcher's relaxation judges those with the most votes.
#pragma once

#include <limits>

#include "index/packed.h"

namespace thenar {

constexpr int kLeastScreened = 70;  // cylinders; a smaller probe needs all of them, and the full matcher
constexpr float kAlwaysShortlisted = std::numeric_limits<float>::infinity();

// One probe, made ready to meet many entries. Safe to share between threads, and valid while the probe is.
class Screen {
 public:
  Screen(const Template& probe, const Parameters& parameters);

  // How many pairs with entry `i` back each other up. It is quickest when called in order.
  float support(const std::vector<Packed>& entries, size_t i) const;

 private:
  enum Way { kRefuse, kPass, kByItsLandmarks, kByTheProbes };
  Way way_for(const Slot& slot) const;

  const Template& probe_;
  const Parameters& parameters_;
  std::shared_ptr<const Cylinders> cylinders_;
  std::vector<Slab> slabs_;
  std::vector<Landmark> landmarks_;
};

}  // namespace thenar
