#include "search/preview.h"

#include "match/matcher.h"
#include "screen/code_screen.h"

namespace thenar {
namespace {

Matcher quick_matcher(int seeds, int mirror_seeds, int reviews) {
  Parameters p;
  p.survey_seeds = seeds;
  p.mirror_seeds = mirror_seeds;
  p.survey_reviews = reviews;
  p.survey_margin = 12;
  return Matcher(p);
}

// A finger has fewer places that may outvote the true one.
const Matcher& quick_matcher_for(const Template& print) {
  static const Matcher for_large = quick_matcher(6, 2, 4);
  static const Matcher for_small = quick_matcher(3, 1, 1);
  return is_large(print) ? for_large : for_small;
}

}  // namespace

float preview(const FirstStage& first_stage, const Template& probe, const Packed& entry, const Template& print) {
  const std::vector<uint16_t> summarised = indices_in(print.distinct(), entry.minutiae());
  if (summarised.size() != entry.slot.packed_minutiae) return kAlwaysShortlisted;  // the store has another print
  Proposals proposals = first_stage.propose(entry);
  for (std::vector<Proposal>& some : proposals)
    for (Proposal& proposal : some) proposal.pair.b = summarised[proposal.pair.b];
  return quick_matcher_for(print).score_proposals(probe, print, proposals);
}

}  // namespace thenar
