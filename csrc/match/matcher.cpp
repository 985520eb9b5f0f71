#include "match/matcher.h"

#include "descriptors/cylinders.h"
#include "match/partial_search.h"
#include "match/priors.h"
#include "match/workspace.h"

namespace thenar {
namespace {

Workspace& own_workspace() {
  thread_local Workspace work;
  return work;
}

}  // namespace

void Matcher::compare(const Template& first, const Template& second, int threads, Comparison& result) const {
  compare(first, second, threads, own_workspace(), result);
}

void Matcher::compare(const Template& first, const Template& second, int threads, Workspace& work,
                      Comparison& result) const {
  const InOrder prints(first, second);
  const Template& a = prints.a();
  const Template& b = prints.b();
  const Case kind = case_of(a, b);
  const Gate gate = gate_for(a, b, kind);
  result = {};
  result.gate = gate.trust;
  result.kind = kind;
  result.skipped = kind != kMark && opposite_hands(a.pose(), b.pose(), parameters_);
  work.stated.start(a, b, gate);
  if (result.skipped) return;

  work.proposals.clear();
  work.placings.clear();
  if (kind == kPrints) {
    find_pairs(work.stated, threads, work);
    if (!work.stated.relaxed.best.empty()) score_trial(work.stated, work, result);
    if (worth_checking(a, b, kind, result.score, parameters_))
      work.placings.push_back({result.statistic, 1, false, result.pairs});
  } else {
    score_partial(work.stated, threads, work, result);
  }
  try_narrow_overlap(work, result);
  try_other_scales(prints.swapped, threads, work, result);
  if (worth_checking(a, b, result.kind, result.score, parameters_)) check_ridges(a, b, work, result);
  for (Pair& pair : result.pairs) pair = prints.restored(pair);
  result.scale = prints.restored(result.scale);
}

float Matcher::score_proposals(const Template& first, const Template& second, const Proposals& proposals) const {
  const InOrder prints(first, second);
  const Template& a = prints.a();
  const Template& b = prints.b();
  Workspace& work = own_workspace();
  work.placings.clear();
  for (bool mirrored : {false, true}) {
    work.proposals = proposals[mirrored];
    if (prints.swapped)
      for (auto& [pair, scale] : work.proposals) {
        std::swap(pair.a, pair.b);
        scale = 1 / scale;
      }
    const int count = static_cast<int>(mirrored ? parameters_.mirror_seeds : parameters_.survey_seeds);
    if (place_peaks(a, b, {count, 0, mirrored, true}, parameters_, work)) break;
  }
  for (Placing& placing : work.placings) placing.points = hint_points(a, b, placing);
  Comparison result;
  result.kind = case_of(a, b);
  take_best(a, b, kByMinutiae, work, result);
  if (worth_checking(a, b, result.kind, result.score, parameters_)) check_ridges(a, b, work, result);
  return result.score;
}

Case Matcher::case_of(const Template& a, const Template& b) const {
  const Case wanted = case_for(a, b, parameters_);
  return calibrations_.table(a, b, wanted, kByMinutiae) ? wanted : kPrints;
}

// A mark may be mirrored, and then its pose is wrong.
Gate Matcher::gate_for(const Template& a, const Template& b, Case kind) const {
  return choose_gate(kind == kMark ? Pose{} : a.pose(), b.pose(), parameters_);
}

void Matcher::find_pairs(Trial& trial, int threads, Workspace& work) const {
  const Parameters& p = parameters_;
  const auto in_a = cylinders_of(*trial.a, p);
  const auto in_b = cylinders_of(*trial.b, p);
  const int count = static_cast<int>(p.n_r + (trial.gate.trust == kUnregistered ? p.n_r_open : 0));
  shortlist(*in_a, *in_b, trial.gate, p.normalise, count, threads, work.shortlist, trial.shortlist);
  relax(*trial.a, *trial.b, trial.shortlist, 1, p, work, trial.relaxed);
}

void Matcher::score_trial(Trial& trial, Workspace& work, Comparison& result) const {
  const Template& a = *trial.a;
  const Template& b = *trial.b;
  const ScorePolicy policy(trial, parameters_);
  trial.consolidated.clear();
  if (policy.worth_consolidating()) {
    policy.choose_seeds(work.seeds);
    consolidate(a, b, work.seeds, trial.scale, policy.growth_needed(), parameters_, work, trial.consolidated);
  }
  result.similarity = trial.relaxed.similarity;
  result.support = trial.relaxed.support;
  result.pairs = policy.pairs();
  result.statistic = policy.statistic();
  result.score =
      calibrations_.table(a, b, kPrints, kByMinutiae).score(result.statistic, describe(a, b, trial.gate.trust));
}

void Matcher::score_partial(Trial& trial, int threads, Workspace& work, Comparison& result) const {
  find_pairs(trial, threads, work);
  result.similarity = trial.relaxed.similarity;
  result.support = trial.relaxed.support;
  search_partial(trial, result.kind, parameters_, work);
  take_best(*trial.a, *trial.b, kByMinutiae, work, result);
}

void Matcher::check_ridges(const Template& a, const Template& b, Workspace& work, Comparison& result) const {
  if (!calibrations_.table(a, b, result.kind, kWithRidges)) return;
  const Parameters& p = parameters_;
  work.pairing.prepare(a, b, p);
  const auto promise = [](const Placing& one) { return one.evidence - one.form_cost; };
  for (Placing& placing : work.placings) {
    const auto is_ahead = [&](const Placing& other) { return promise(other) > promise(placing); };
    const auto is_far_ahead = [&](const Placing& other) { return promise(other) > promise(placing) + p.survey_margin; };
    const auto is_twin = [&](const Placing& other) {
      return other.evidence == placing.evidence && other.with_ridges != kUnchecked;
    };
    if (placing.pairs.size() < kFewestPlaced ||
        std::count_if(work.placings.begin(), work.placings.end(), is_ahead) >= p.survey_reviews)
      continue;
    if (std::any_of(work.placings.begin(), work.placings.end(), is_far_ahead) ||
        std::any_of(work.placings.begin(), work.placings.end(), is_twin))
      continue;
    placing.with_ridges = weigh_ridges(work.pairing, placing, work.ridge_check);
  }
  take_best(a, b, kWithRidges, work, result);
}

void Matcher::take_best(const Template& a, const Template& b, Stage stage, const Workspace& work,
                        Comparison& result) const {
  const auto statistic = [&](const Placing& one) {
    return (stage == kWithRidges ? one.with_ridges : one.evidence) - one.form_cost;
  };
  const auto best =
      std::max_element(work.placings.begin(), work.placings.end(), [&](const Placing& x, const Placing& y) {
        return statistic(x) + kNatsAPoint * x.points < statistic(y) + kNatsAPoint * y.points;
      });
  if (best == work.placings.end() || statistic(*best) <= kUnchecked) return;
  result.take(*best);
  result.placing = best - work.placings.begin();
  (stage == kWithRidges ? result.ridge_statistic : result.statistic) = statistic(*best);
  const float score =
      calibrations_.table(a, b, result.kind, stage).score(statistic(*best), describe(a, b, result.gate));
  result.score = std::max(
      (stage == kWithRidges ? within_checked_range(score, result.kind, parameters_) : score) + best->points, 0.f);
}

void Matcher::score_matrix(const std::vector<const Template*>& probes, const std::vector<const Template*>& references,
                           int threads, float* scores) const {
  // A few probes stay in cache while each reference comes by once for all of them.
  constexpr int64_t kGroup = 8;
  const int64_t rows = probes.size();
  const int64_t columns = references.size();
  const auto cell = [&](int64_t i) {
    const int64_t first = i / (kGroup * columns) * kGroup;
    const int64_t size = std::min(kGroup, rows - first);
    const int64_t at = i - first * columns;
    return std::pair{first + at % size, at / size};
  };
  parallel_for(rows, threads, [&](int64_t row, int) { cylinders_of(probes[row]->distinct(), parameters_); });
  parallel_for(columns, threads,
               [&](int64_t column, int) { cylinders_of(references[column]->distinct(), parameters_); });
  compare_each(
      rows * columns, threads, [&](int64_t i) { return std::pair{probes[cell(i).first], references[cell(i).second]}; },
      [&](int64_t i, const Comparison& result) { scores[cell(i).first * columns + cell(i).second] = result.score; });
}

bool Matcher::sufficient(const Template& first, const Template& second, float threshold) const {
  const InOrder prints(first, second);
  const Template& a = prints.a();
  const Template& b = prints.b();
  if (std::min(cylinders_of(a, parameters_)->count, cylinders_of(b, parameters_)->count) < 2) return false;
  const Case kind = case_of(a, b);
  const Context context = describe(a, b, gate_for(a, b, kind).trust);
  const float ceiling =
      calibrations_.table(a, b, kind, kByMinutiae).score(statistic_ceiling(a, kind, parameters_), context);
  if (ceiling >= threshold) return true;
  const Table& with_ridges = calibrations_.table(a, b, kind, kWithRidges);
  return with_ridges && threshold < parameters_.ridges_below && worth_checking(a, b, kind, ceiling, parameters_) &&
         with_ridges.score(most_with_ridges(a.minutiae().size()), context) >= threshold;
}

void Comparison::take(const Placing& placing) {
  scale = placing.scale;
  mirrored = placing.mirrored;
  pairs = placing.pairs;
}

}  // namespace thenar
