// Which calibration scores a pair of templates.
#pragma once

#include <optional>

#include "match/calibration.h"

namespace thenar {

class Calibrations {
 public:
  // A user's `own` scores every pair but those that it must borrow for. Other pairs get the shipped one for their
  // extractors.
  // `extraction` is the changed parameters that the caller extracts with.
  Calibrations(const Parameters& parameters, const Calibration* own, const std::string& extraction);

  const Table& table(const Template& a, const Template& b, Case kind, Stage stage) const;

  bool fit_parameters() const { return fit_parameters_; }
  bool fit(const Template& print) const;  // a score is calibrated where this holds for both prints

 private:
  struct Row {
    Generation latest;  // it covers every pairing of the extractors up to this one, and foreign minutiae
    Calibration calibration;
  };

  const Calibration& principal() const { return own_ ? *own_ : rows_.back().calibration; }
  bool borrows_for(const Template& print) const;

  bool paper_;
  std::optional<Calibration> own_;
  std::vector<Row> rows_;  // oldest first; the last also scores whatever the others do not cover
  bool fit_parameters_;
};

}  // namespace thenar
