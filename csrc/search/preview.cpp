#include "search/preview.h"

#include "match/matcher.h"

namespace thenar {
namespace {

const Matcher& quick_matcher() {
  static const Matcher matcher([] {
    Parameters p;
    p.survey_seeds = 6;
    p.mirror_seeds = 2;
    p.survey_reviews = 4;
    p.survey_margin = 12;
    return p;
  }());
  return matcher;
}

}  // namespace

float preview(const FirstStage& first_stage, const Template& probe, const Packed& entry, const Template& print) {
  const std::vector<uint16_t> summarised = indices_in(print.distinct(), entry.minutiae());
  if (summarised.size() != entry.slot.packed_minutiae) return kAlwaysShortlisted;  // the store has another print
  Proposals proposals = first_stage.propose(entry);
  for (std::vector<Proposal>& some : proposals)
    for (Proposal& proposal : some) proposal.pair.b = summarised[proposal.pair.b];
  return quick_matcher().score_proposals(probe, print, proposals);
}

}  // namespace thenar
