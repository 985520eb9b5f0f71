#include "match/calibrations.h"

namespace thenar {
namespace {

constexpr char kFirstDefault[] =
#include "calibrations/default-1.inc"
    ;
constexpr char kFirstPaper[] =
#include "calibrations/paper-1.inc"
    ;
constexpr char kDefault[] =
#include "calibrations/default-2.inc"
    ;
constexpr char kPaper[] =
#include "calibrations/paper-2.inc"
    ;

struct Shipped {
  bool consolidated;  // false for the paper's matcher
  Generation latest;
  const char* text;
};

// A new revision of the extractor adds a row, fitted on its own minutiae and on their mix with each earlier one's.
constexpr Shipped kShipped[] = {
    {true, 1, kFirstDefault},
    {true, 2, kDefault},
    {false, 1, kFirstPaper},
    {false, 2, kPaper},
};

}  // namespace

Calibrations::Calibrations(const Parameters& parameters, const Calibration* own, const std::string& extraction) {
  if (own) {
    rows_.push_back({kForeign, *own});
  } else {
    for (const Shipped& shipped : kShipped)
      if (shipped.consolidated == (parameters.seeds > 0))
        rows_.push_back({shipped.latest, parse_calibration(shipped.text)});
  }
  const Calibration& latest = rows_.back().calibration;
  fit_parameters_ = latest.fitted_for(parameters) && latest.fitted_with(extraction);
}

const Calibration& Calibrations::for_pair(const Template& a, const Template& b, Case kind) const {
  const Generation later = std::max(a.generation(), b.generation());
  for (const Row& row : rows_)
    if (later <= row.latest && row.calibration.tables[kind][kByMinutiae]) return row.calibration;
  return rows_.back().calibration;
}

bool Calibrations::fit(const Template& print) const {
  return fit_parameters_ && rows_.back().calibration.fitted_on(print.extractor());
}

}  // namespace thenar
