// Which calibration scores a pair of templates.
#pragma once

#include "match/calibration.h"

namespace thenar {

class Calibrations {
 public:
  // A user's `own` scores every pair. With none, each pair gets the shipped one for its extractors.
  // `extraction` is the changed parameters that the caller extracts with.
  Calibrations(const Parameters& parameters, const Calibration* own, const std::string& extraction);

  const Calibration& for_pair(const Template& a, const Template& b) const;

  bool fit_parameters() const { return fit_parameters_; }
  bool fit(const Template& print) const;  // a score is calibrated where this holds for both prints

 private:
  struct Row {
    Generation earlier, later;
    Calibration calibration;
  };

  const Row* find(Generation earlier, Generation later) const;

  std::vector<Row> rows_;  // the first also scores any pair that has no row
  bool fit_parameters_;
};

}  // namespace thenar
