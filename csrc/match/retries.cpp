// Further tries for prints that did not match well: on a narrow overlap, and at other scales.
#include <utility>

#include "descriptors/cylinders.h"
#include "match/matcher.h"
#include "match/narrow_overlap.h"
#include "match/scale.h"

namespace thenar {
namespace {

// Relaxes again at the scale that the shortlist suggests, and keeps to it if its support is higher.
// A scale within `least_ratio` of 1 is not worth the work.
bool refit(Trial& trial, double least_ratio, const Parameters& p, Workspace& work) {
  const int pivots = static_cast<int>(p.scale_pivots);
  const int inliers = static_cast<int>(p.scale_backers * std::max(ScorePolicy(trial, p).support_needed(), 1.f));
  const float scale = fit_scale(*trial.a, *trial.b, trial.shortlist, pivots, inliers, p).scale;
  if (std::max(scale, 1 / scale) <= least_ratio) return false;
  relax(*trial.a, *trial.b, trial.shortlist, scale, p, work, work.refitted);
  if (work.refitted.support <= trial.relaxed.support) return false;
  std::swap(trial.relaxed, work.refitted);
  trial.scale = scale;
  return true;
}

}  // namespace

void Matcher::try_narrow_overlap(Workspace& work, Comparison& result) const {
  const Parameters& p = parameters_;
  const Trial& trial = work.stated;
  if (p.is_paper_matcher() || result.kind != kPrints || result.score >= p.retry_below) return;
  std::vector<Placing> earlier = std::move(work.placings);
  search_narrow_overlap(trial, p, work);
  for (const Placing& placing : std::exchange(work.placings, std::move(earlier))) {
    const Table& table = calibrations_.table(*trial.a, *trial.b, kPrints, kByMinutiae);
    keep_if_better(placing, table.score(placing.evidence, describe(*trial.a, *trial.b, trial.gate.trust)), work,
                   result);
  }
}

void Matcher::try_other_scales(bool swapped, int threads, Workspace& work, Comparison& result) const {
  const Parameters& p = parameters_;
  Trial& trial = work.stated;
  if (p.is_paper_matcher() || result.kind == kMark || result.score >= p.retry_below) return;

  // Over a palm's long distances, a small error of scale is more than relaxation allows.
  const bool in_palm = result.kind == kPrints && palm_likeness(*trial.b) > 0;
  if (in_palm && refit(trial, p.min_fitted_scale, p, work) && ScorePolicy(trial, p).worth_retrying())
    try_at_scale(trial, trial.scale, work, result);
  if (result.score < p.retry_below) try_by_periods(swapped, threads, work, result);
}

// Both prints are rescaled in turn, and both tries must have enough support. That rule is the same in either order of
// the prints, so the quicker try can go first, and a search seldom rescales anything but its probe.
void Matcher::try_by_periods(bool swapped, int threads, Workspace& work, Comparison& result) const {
  const Parameters& p = parameters_;
  const Template& a = *work.stated.a;
  const Template& b = *work.stated.b;
  // Between whole palms, `refit` has already covered the lesser ratios, at a fraction of the cost.
  const double least_ratio = is_whole_palm(a) && is_whole_palm(b) ? p.min_palm_period_ratio : p.min_period_ratio;
  const int steps = steps_between(a.source(), b.source(), least_ratio, p);
  if (!steps) return;
  const Template* prints[] = {&a, &b};
  const float scales[] = {scale_of_steps(steps, p), scale_of_steps(-steps, p)};
  const int first = swapped;
  const int quicker = first ^ work.rescaled_prints.second_is_quicker(*prints[first], *prints[!first], scales[first], p);

  std::shared_ptr<const Template> forms[2];
  for (int side : {quicker, 1 - quicker}) {
    forms[side] = work.rescaled_prints.get(*prints[side], scales[side], p);
    if (!forms[side]) return;
    Trial& trial = work.rescaled[side];
    trial.start(side == 0 ? *forms[0] : a, side == 1 ? *forms[1] : b, work.stated.gate);
    find_pairs(trial, threads, work);
    refit(trial, p.min_residual_scale, p, work);
    if (!ScorePolicy(trial, p).worth_retrying()) return;
  }
  Trial& trial = work.rescaled[first_is_off_scale(a.source(), b.source(), p) ? 0 : 1];
  try_at_scale(trial, scales[0] * trial.scale, work, result);
}

void Matcher::try_at_scale(Trial& trial, float scale, Workspace& work, Comparison& result) const {
  Comparison tried;
  score_trial(trial, work, tried);
  if (keep_if_better({tried.statistic, scale, false, tried.pairs}, tried.score, work, result))
    result.similarity = tried.similarity;
}

// A further try is a further chance for a stranger, so it costs points. Below the floor it does not count at all,
// which leaves the strangers' scores as the calibration was fitted on them.
bool Matcher::keep_if_better(Placing placing, float score, Workspace& work, Comparison& result) const {
  placing.points -= static_cast<float>(parameters_.retry_cost);
  score += placing.points;
  if (score <= result.score || score < parameters_.retry_floor) return false;
  result.kind = kPrints;  // every further try is scored by that table
  result.score = score;
  result.take(placing);
  result.placing = 0;
  work.placings.assign(1, std::move(placing));
  return true;
}

}  // namespace thenar
