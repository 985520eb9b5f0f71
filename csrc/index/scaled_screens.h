// The first stage for a probe at its stated scale, and at each that the entries' ridge periods suggest.
#pragma once

#include <map>

#include "index/screen.h"

namespace thenar {

// Safe to share between threads, and valid while the probe is.
class ScaledScreens {
 public:
  ScaledScreens(const Template& probe, const std::vector<Packed>& entries, const Parameters& parameters);

  // The better of entry `i`'s supports.
  float support(const std::vector<Packed>& entries, size_t i) const;

 private:
  struct Rescaled {
    std::shared_ptr<const Template> probe;
    std::unique_ptr<const Screen> screen;  // null where the probe cannot be rescaled
  };

  const Template& probe_;
  const Parameters& parameters_;
  const Screen as_stated_;
  std::map<int, Rescaled> by_steps_;
};

}  // namespace thenar
