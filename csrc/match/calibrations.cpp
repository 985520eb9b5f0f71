#include "match/calibrations.h"

namespace thenar {
namespace {

constexpr char kFirstDefault[] =
#include "calibrations/default-1.inc"
    ;
constexpr char kFirstPaper[] =
#include "calibrations/paper-1.inc"
    ;
constexpr char kSecondDefault[] =
#include "calibrations/default-2.inc"
    ;
constexpr char kSecondPaper[] =
#include "calibrations/paper-2.inc"
    ;
constexpr char kDefault[] =
#include "calibrations/default-3.inc"
    ;
constexpr char kPaper[] =
#include "calibrations/paper-3.inc"
    ;

struct Shipped {
  bool consolidated;  // false for the paper's matcher
  Generation latest;
  const char* text;
};

// A new revision of the extractor adds a row, fitted on its own minutiae and on their mix with each earlier one's.
// clang-format off
constexpr Shipped kShipped[] = {
    {true, 1, kFirstDefault},
    {true, 2, kSecondDefault},
    {true, 3, kDefault},
    {false, 1, kFirstPaper},
    {false, 2, kSecondPaper},
    {false, 3, kPaper},
};
// clang-format on

// An examiner's minutiae are covered from the second row on.
Generation row_needed(const Template& print) { return print.generation() == kExaminer ? 2 : print.generation(); }

}  // namespace

Calibrations::Calibrations(const Parameters& parameters, const Calibration* own, const std::string& extraction)
    : paper_(parameters.is_paper_matcher()) {
  if (own) own_ = *own;
  for (const Shipped& shipped : kShipped)
    if (shipped.consolidated != paper_) rows_.push_back({shipped.latest, parse_calibration(shipped.text)});
  fit_parameters_ = principal().fitted_for(parameters) && principal().fitted_with(extraction);
}

// Without a table, a mark would not be tried mirrored or at other scales. An outdated calibration would lose the mates
// that its other tables found.
bool Calibrations::borrows_for(const Template& print) const {
  if (!own_ || paper_) return false;
  if (print.source().mark) return !own_->tables[kMark][kByMinutiae];
  return own_->outdated && print.distinct().minutiae().size() <= kPalmMinutiae;
}

const Table& Calibrations::table(const Template& a, const Template& b, Case kind, Stage stage) const {
  if (own_ && !borrows_for(a) && !borrows_for(b)) return own_->tables[kind][stage];
  const Generation later = std::max(row_needed(a), row_needed(b));
  for (const Row& row : rows_)
    if (later <= row.latest && row.calibration.tables[kind][stage]) return row.calibration.tables[kind][stage];
  return rows_.back().calibration.tables[kind][stage];
}

bool Calibrations::fit(const Template& print) const {
  return !borrows_for(print) && fit_parameters_ && principal().fitted_on(print.extractor());
}

}  // namespace thenar
