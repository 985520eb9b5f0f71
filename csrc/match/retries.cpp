// Further tries, at other scales, for prints that did not match well at their stated ones.
#include "descriptors/cylinders.h"
#include "match/matcher.h"
#include "match/rescaling.h"
#include "match/scale.h"
#include "match/score_policy.h"

namespace thenar {
namespace {

// Relaxes again at the scale that the shortlist suggests, and keeps to it if its support is higher.
// A scale within `least_ratio` of 1 is not worth the work.
bool refit(Trial& trial, double least_ratio, const Parameters& p) {
  const Minutiae a = trial.a->minutiae();
  const Minutiae b = trial.b->minutiae();
  const int pivots = static_cast<int>(p.scale_pivots);
  const int backers = static_cast<int>(p.scale_backers * std::max(ScorePolicy(trial, p).support_needed(), 1.f));
  const float scale = fit_scale(a, b, trial.shortlist, pivots, backers, p).scale;
  if (std::max(scale, 1 / scale) <= least_ratio) return false;
  thread_local Relaxed refitted;
  relax(a, b, trial.shortlist, scale, p, refitted);
  if (refitted.support <= trial.relaxed.support) return false;
  std::swap(trial.relaxed, refitted);
  trial.scale = scale;
  return true;
}

}  // namespace

void Matcher::try_other_scales(Trial& trial, bool swapped, int threads, Placings& placings, Comparison& result) const {
  const Parameters& p = parameters_;
  if (!p.seeds || result.kind == kMark || result.score >= p.retry_below) return;

  // Over a palm's long distances, a small error of scale is more than relaxation allows.
  const bool in_palm = result.kind == kPrints && palm_likeness(*trial.b) > 0;
  if (in_palm && refit(trial, p.min_fitted_scale, p) && ScorePolicy(trial, p).earns_further_try())
    keep_if_better(trial, trial.scale, placings, result);
  if (result.score < p.retry_below) try_by_periods(trial, swapped, threads, placings, result);
}

// Both prints are rescaled in turn, and both tries must promise. That rule is the same in either order, and yet
// lets the quicker go first, so that a search seldom rescales anything but its probe.
void Matcher::try_by_periods(const Trial& stated, bool swapped, int threads, Placings& placings,
                             Comparison& result) const {
  const Parameters& p = parameters_;
  const Template& a = *stated.a;
  const Template& b = *stated.b;
  // Between whole palms, `refit` has already covered the lesser ratios, at a fraction of the cost.
  const double least_ratio = is_whole_palm(a) && is_whole_palm(b) ? p.min_palm_period_ratio : p.min_period_ratio;
  const int steps = steps_between(a.source(), b.source(), least_ratio, p);
  if (!steps) return;
  const Template* prints[] = {&a, &b};
  const float scales[] = {scale_of_steps(steps, p), scale_of_steps(-steps, p)};
  const int first = swapped;
  const int quicker = first ^ second_is_quicker_to_rescale(*prints[first], *prints[!first], scales[first], p);

  thread_local Trial trials[2];
  std::shared_ptr<const Template> forms[2];
  for (int side : {quicker, 1 - quicker}) {
    forms[side] = rescaled(*prints[side], scales[side], p);
    if (!forms[side]) return;
    Trial& trial = trials[side];
    trial.start(side == 0 ? *forms[0] : a, side == 1 ? *forms[1] : b, stated.gate);
    find_pairs(trial, threads);
    refit(trial, p.min_residual_scale, p);
    if (!ScorePolicy(trial, p).earns_further_try()) return;
  }
  Trial& trial = trials[is_the_odd_one(a.source(), b.source(), p) ? 0 : 1];
  keep_if_better(trial, scales[0] * trial.scale, placings, result);
}

// A further try is a further chance for a stranger, so it costs points. Below the floor it does not count at all,
// which leaves the strangers' scores as the calibration was fitted on them.
void Matcher::keep_if_better(Trial& trial, float scale, Placings& placings, Comparison& result) const {
  thread_local Comparison tried;
  judge(trial, tried);
  const float score = tried.score - static_cast<float>(parameters_.retry_cost);
  if (score <= result.score || score < parameters_.retry_floor) return;
  result.kind = kPrints;  // as every further try is judged
  result.score = score;
  result.similarity = tried.similarity;
  result.scale = scale;
  result.pairs = tried.pairs;
  placings.assign(1, {tried.statistic, scale, false, tried.pairs, static_cast<float>(parameters_.retry_cost)});
}

}  // namespace thenar
