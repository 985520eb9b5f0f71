// The first stage of a search, which ranks prints by their summaries so that the matcher need compare only a few.
#pragma once

#include <limits>
#include <memory>

#include "base/parameters.h"
#include "match/voting.h"
#include "screen/entries.h"

namespace thenar {

// First-stage scores are comparable between the two modes by codes. A finger is quicker to preview than a palm, so
// each has a shortlist of its own.
enum ScreeningMode : uint32_t { kUnscreened, kByStructures, kLargeByCodes, kSmallByCodes, kModes };

inline bool is_by_codes(uint32_t mode) { return mode >= kLargeByCodes; }

constexpr float kAlwaysShortlisted = std::numeric_limits<float>::infinity();

struct Candidate {
  uint64_t id;
  uint32_t entry;                    // its place among the entries that were searched
  ScreeningMode mode = kUnscreened;  // the matcher must compare every unscreened print
  float first_stage_score = kAlwaysShortlisted;
  bool damaged = false;  // its summary failed its checksum
};

bool is_screened(bool mark, size_t minutiae);  // of an enrolled print

// One probe, prepared for these entries. Safe to share between threads, and valid while the probe and parameters are.
class FirstStage {
 public:
  FirstStage(const Template& probe, const Entries& entries, const Parameters& parameters);
  ~FirstStage();

  // Fills in each candidate's mode and first-stage score. One whose summary is damaged is flagged and left unscreened,
  // unless its template lies in the same entry and so cannot be trusted either: then this throws StaleIndex.
  void rank(const Entries& entries, Candidate* block, size_t count) const;

  // For an entry that it screened by codes: pairs of the probe's minutiae with places in that entry's summary.
  Proposals propose(const Packed& entry) const;

 private:
  class Screens;
  const std::unique_ptr<const Screens> screens_;
};

}  // namespace thenar
