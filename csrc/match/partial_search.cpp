#include "match/partial_search.h"

#include <utility>

#include "match/priors.h"
#include "match/proposals.h"

namespace thenar {
namespace {

// A scale that is measured over a short distance is held near the form's, as if by pairs with this much scatter.
constexpr float kScatterOfForm = 6000;  // px squared

// How much farther apart the paired minutiae lie in `b` than in `a`.
float measured_scale(const Template& a, const Template& b, const std::vector<Pair>& pairs, float of_form) {
  Scatter in_a;
  Scatter in_b;
  for (const Pair& pair : pairs) {
    in_a.add(a.minutiae()[pair.a]);
    in_b.add(b.minutiae()[pair.b]);
  }
  return std::sqrt((in_b.squares() + kScatterOfForm * of_form * of_form) / (in_a.squares() + kScatterOfForm));
}

}  // namespace

bool place_peaks(const Template& a, const Template& b, const Peaks& wanted, const Parameters& p, Workspace& work) {
  Pairing& pairing = work.pairing;
  const bool as_mark = wanted.any_scale || a.source().mark || b.source().mark;
  bool prepared = false;
  work.vote.start(work.proposals.size());
  for (const auto& [pair, scale] : work.proposals) {
    const Minutia& in_a = a.minutiae()[pair.a];
    work.vote.add(pair, Alignment::of(wanted.mirrored ? mirrored(in_a) : in_a, b.minutiae()[pair.b], scale));
  }
  work.vote.count(p);
  for (int taken = 0; taken < wanted.count; ++taken) {
    const std::optional<Vote::Peak> peak = work.vote.take_peak();
    if (!peak) break;
    const std::vector<Pair>& seeds = work.vote.voters();
    if (seeds.size() < kFewestPlaced) continue;
    if (!std::exchange(prepared, true)) pairing.prepare(a, b, p);
    const float first_scale = as_mark ? measured_scale(a, b, seeds, work.proposals[peak->index].scale) : 1;
    const float growth = grow({seeds.data(), seeds.size(), first_scale, wanted.mirrored}, work);
    if (growth < wanted.least_growth) continue;
    const float evidence = growth < p.beyond_doubt ? refine(work) : growth;
    if (pairing.pairs().size() < kFewestPlaced) continue;
    const float scale = as_mark ? measured_scale(a, b, pairing.pairs(), first_scale) : 1;
    Placing& placing = work.placings.emplace_back(Placing{evidence, scale, wanted.mirrored, pairing.pairs()});
    placing.form_cost = form_cost(scale, wanted.mirrored, p);
    if (evidence >= p.beyond_doubt) return true;
  }
  return false;
}

void search_partial(const Trial& trial, Case kind, const Parameters& p, Workspace& work) {
  const Template& a = *trial.a;
  const Template& b = *trial.b;
  const auto for_case = [&](double fingers, double piece, double mark) {
    return static_cast<int>(kind == kFingers ? fingers : kind == kPiece ? piece : mark);
  };
  // The cylinders see only the stated form, which a mark is seldom near enough to.
  const float support = kind == kMark ? 0 : trial.relaxed.support;
  propose_pairs(a, b, {for_case(p.finger_pairs, p.survey_pairs, p.mark_pairs)}, p, work);
  if (support > 0)
    for (const Pair& pair : trial.relaxed.best)
      work.proposals.push_back({{pair.a, pair.b, static_cast<float>(p.support_vote) * support}});
  const double finger_seeds = p.finger_seeds + palm_likeness(b) * p.survey_seeds;  // a slap has more places to try
  const bool beyond_doubt = place_peaks(a, b, {for_case(finger_seeds, p.survey_seeds, p.mark_seeds)}, p, work);
  if (kind == kMark && !beyond_doubt) {
    propose_pairs(a, b, {static_cast<int>(p.survey_pairs), true}, p, work);
    place_peaks(a, b, {static_cast<int>(p.mirror_seeds), 0, true}, p, work);
  }
  for (Placing& placing : work.placings) {
    if (kind == kFingers) placing.evidence += static_cast<float>(p.finger_support) * support;
    placing.points = hint_points(a, b, placing);
  }
}

}  // namespace thenar
