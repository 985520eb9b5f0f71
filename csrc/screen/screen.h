// The first stage at one scale of the probe. It needs no cylinders.
//
// Each enrolled minutia's neighbour codes are looked up in the probe's tables, which name the probe's minutiae that
// have such neighbours too. Those pairs vote on where the probe lies, and the peaks are fitted in full.
#pragma once

#include <optional>

#include "screen/first_stage.h"
#include "screen/probe_tables.h"

namespace thenar {

// Safe to share between threads, and valid while the probe is.
class Screen {
 public:
  Screen(const Template& probe, float scale, const Parameters& parameters)
      : probe_(probe), parameters_(parameters), tabulated_(tabulate(probe, scale)) {}

  std::optional<float> score(const Packed& entry, ScreeningMode mode) const;  // none for a damaged summary
  void prefetch(const Packed& entry, ScreeningMode mode) const;

 private:
  bool cannot_match(const Slot& slot) const;
  float by_structures(const Slot& slot, const LocalStructure* structures) const;
  float by_minutiae(const PackedMinutiae& enrolled, ScreeningMode mode) const;

  const Template& probe_;
  const Parameters& parameters_;
  const ProbeTables tabulated_;
};

}  // namespace thenar
