// The screen for a probe at its stated scale, and at each that the entries' ridge periods suggest.
#pragma once

#include <map>

#include "index/entries.h"
#include "index/screen.h"

namespace thenar {

// Safe to share between threads, and valid while the probe is.
class ScaledScreens {
 public:
  ScaledScreens(const Template& probe, const Entries& entries, const Parameters& parameters);

  // The better of the entry's supports.
  float support(const Packed& entry) const;
  void prefetch(const Packed& entry) const { as_stated_.prefetch(entry); }

 private:
  float nudge_to(const Packed& entry) const;
  int steps_to(const Packed& entry) const;

  const Template& probe_;
  const Parameters& parameters_;
  const Screen as_stated_;
  std::map<int, Screen> by_steps_;
  std::map<float, Screen> nudged_;
};

}  // namespace thenar
