#include "match/calibrations.h"

namespace thenar {
namespace {

constexpr char kDefault[] =
#include "calibrations/default.inc"
    ;
constexpr char kPaper[] =
#include "calibrations/paper.inc"
    ;

struct Shipped {
  bool consolidated;          // false for the paper's matcher
  Generation earlier, later;  // of the two prints
  const char* text;
};

// A new revision of the extractor adds a row for itself, and one for its mix with each earlier revision.
// Foreign minutiae take the row of the other print's revision, unless they have a row of their own.
constexpr Shipped kShipped[] = {
    {true, 1, 1, kDefault},
    {false, 1, 1, kPaper},
};

}  // namespace

Calibrations::Calibrations(const Parameters& parameters, const Calibration* own, const std::string& extraction) {
  if (own) {
    rows_.push_back({kForeign, kForeign, *own});
  } else {
    for (const Shipped& shipped : kShipped)
      if (shipped.consolidated == (parameters.seeds > 0))
        rows_.push_back({shipped.earlier, shipped.later, parse_calibration(shipped.text)});
  }
  const auto fitted_for = [&](const Row& row) { return row.calibration.fitted_for(parameters); };
  const auto fitted_with = [&](const Row& row) { return row.calibration.fitted_with(extraction); };
  fit_parameters_ =
      std::all_of(rows_.begin(), rows_.end(), fitted_for) && std::any_of(rows_.begin(), rows_.end(), fitted_with);
}

const Calibrations::Row* Calibrations::find(Generation earlier, Generation later) const {
  for (const Row& row : rows_)
    if (row.earlier == earlier && row.later == later) return &row;
  return nullptr;
}

const Calibration& Calibrations::for_pair(const Template& a, const Template& b) const {
  const Generation earlier = std::min(a.generation(), b.generation());
  const Generation later = std::max(a.generation(), b.generation());
  const Row* row = find(earlier, later);
  if (!row && earlier == kForeign) row = find(later, later);
  return (row ? *row : rows_.front()).calibration;
}

bool Calibrations::fit(const Template& print) const {
  return fit_parameters_ && for_pair(print, print).fitted_on(print.extractor());
}

}  // namespace thenar
