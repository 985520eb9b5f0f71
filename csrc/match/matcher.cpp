#include "match/matcher.h"

#include "descriptors/cylinders.h"
#include "match/partial_search.h"
#include "match/workspace.h"

namespace thenar {

void Matcher::compare(const Template& first, const Template& second, int threads, Comparison& result) const {
  const InOrder prints(first, second);
  const Template& a = prints.a();
  const Template& b = prints.b();
  const Case kind = case_of(a, b);
  const Gate gate = gate_for(a, b, kind);
  result = {};
  result.gate = gate.trust;
  result.kind = kind;
  result.skipped = kind != kMark && opposite_hands(a.pose(), b.pose(), parameters_);
  if (result.skipped) return;

  thread_local Workspace work;
  work.stated.start(a, b, gate);
  work.placings.clear();
  if (kind == kPrints) {
    find_pairs(work.stated, threads, work);
    if (!work.stated.relaxed.best.empty()) score_trial(work.stated, work, result);
    if (worth_checking(a, b, kind, result.score, parameters_))
      work.placings.push_back({result.statistic, 1, false, result.pairs});
  } else {
    score_partial(work.stated, threads, work, result);
  }
  try_other_scales(prints.swapped, threads, work, result);
  if (worth_checking(a, b, result.kind, result.score, parameters_)) check_ridges(a, b, work, result);
  prints.restore(result);
}

Case Matcher::case_of(const Template& a, const Template& b) const {
  const Case wanted = case_for(a, b, parameters_);
  return calibrations_.for_pair(a, b, wanted).tables[wanted][kByMinutiae] ? wanted : kPrints;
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
  const Template& a = *trial.a;
  const Template& b = *trial.b;
  search_partial(trial, result.kind == kMark, parameters_, threads, work);
  result.similarity = trial.relaxed.similarity;
  result.support = trial.relaxed.support;
  if (work.placings.empty()) return;
  result.take(work.placings.front());
  result.statistic = work.placings.front().statistic;
  result.score =
      calibrations_.table(a, b, result.kind, kByMinutiae).score(result.statistic, describe(a, b, result.gate));
}

void Matcher::check_ridges(const Template& a, const Template& b, Workspace& work, Comparison& result) const {
  const Table& table = calibrations_.table(a, b, result.kind, kWithRidges);
  if (!table) return;
  const Placing* best = nullptr;
  for (const Placing& placing : work.placings) {
    if (placing.pairs.size() < kFewestPlaced) continue;
    const RidgeCues cues = ridge_cues(lay_over(a, b, placing, parameters_, work));
    const float statistic = weigh(placing.statistic, cues);
    if (statistic <= result.ridge_statistic) continue;
    best = &placing;
    result.ridge_statistic = statistic;
    result.ridge_cues = cues;
  }
  if (!best) return;
  result.take(*best);
  result.placing_statistic = best->statistic;
  const float score = table.score(result.ridge_statistic, describe(a, b, result.gate)) - best->cost;
  result.score = within_checked_range(score, result.kind, parameters_);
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
  const float ceiling = calibrations_.table(a, b, kind, kByMinutiae).score(statistic_ceiling(a, parameters_), context);
  const bool ridges_may_help = calibrations_.table(a, b, kind, kWithRidges) && threshold < parameters_.ridges_below &&
                               worth_checking(a, b, kind, ceiling, parameters_);
  return ceiling >= threshold || ridges_may_help;
}

void Comparison::take(const Placing& placing) {
  scale = placing.scale;
  mirrored = placing.mirrored;
  pairs = placing.pairs;
}

void InOrder::restore(Comparison& result) const {
  for (Pair& pair : result.pairs) {
    pair.a = smaller.origin(pair.a);
    pair.b = larger.origin(pair.b);
    if (swapped) std::swap(pair.a, pair.b);
  }
  if (swapped) result.scale = 1 / result.scale;
}

}  // namespace thenar
