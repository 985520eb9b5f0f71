#include "match/matcher.h"

#include "descriptors/cylinders.h"
#include "match/score_policy.h"
#include "match/shortlist.h"
#include "match/survey.h"

namespace thenar {

void Matcher::compare(const Template& first, const Template& second, int threads, Comparison& result) const {
  const InOrder prints(first, second);
  const Template& a = prints.a();
  const Template& b = prints.b();
  const Case kind = case_of(a, b);
  const Gate gate = gate_for(a, b, kind);
  result.reset(gate.trust);
  result.kind = kind;
  result.skipped = kind != kMark && opposite_hands(a.pose(), b.pose(), parameters_);
  if (result.skipped) return;

  thread_local Trial trial;
  thread_local Placings placings;
  trial.start(a, b, gate);
  placings.clear();
  if (kind == kPrints) {
    find_pairs(trial, threads);
    if (!trial.relaxed.best.empty()) judge(trial, result);
    if (worth_checking(a, b, kind, result.score, parameters_))
      placings.push_back({result.statistic, 1, false, result.pairs});
  } else {
    judge_by_survey(trial, threads, placings, result);
  }
  try_other_scales(trial, prints.swapped, threads, placings, result);
  if (worth_checking(a, b, result.kind, result.score, parameters_)) check_ridges(a, b, placings, result);
  prints.restore(result);
}

Case Matcher::case_of(const Template& a, const Template& b) const {
  const Case wanted = effort_for(a, b, parameters_);
  return calibrations_.for_pair(a, b, wanted).tables[wanted][kByMinutiae] ? wanted : kPrints;
}

// A mark may be mirrored, and then its pose is wrong.
Gate Matcher::gate_for(const Template& a, const Template& b, Case kind) const {
  return choose_gate(kind == kMark ? Pose{} : a.pose(), b.pose(), parameters_);
}

void Matcher::find_pairs(Trial& trial, int threads) const {
  const Parameters& p = parameters_;
  const auto in_a = cylinders_of(*trial.a, p);
  const auto in_b = cylinders_of(*trial.b, p);
  const int count = static_cast<int>(p.n_r + (trial.gate.trust == kUnregistered ? p.n_r_open : 0));
  shortlist(*in_a, *in_b, trial.gate, p.normalise, count, threads, trial.shortlist);
  relax(trial.a->minutiae(), trial.b->minutiae(), trial.shortlist, 1, p, trial.relaxed);
}

void Matcher::judge(Trial& trial, Comparison& result) const {
  const Template& a = *trial.a;
  const Template& b = *trial.b;
  const ScorePolicy policy(trial, parameters_);
  trial.consolidated.clear();
  if (policy.earns_consolidation()) {
    thread_local std::vector<Pair> seeds;
    policy.choose_seeds(seeds);
    consolidate(a, b, seeds, trial.scale, policy.growth_needed(), parameters_, trial.consolidated);
  }
  result.similarity = trial.relaxed.similarity;
  result.support = trial.relaxed.support;
  result.pairs = policy.pairs();
  result.statistic = policy.statistic();
  result.score =
      calibrations_.table(a, b, kPrints, kByMinutiae).score(result.statistic, describe(a, b, trial.gate.trust));
}

void Matcher::judge_by_survey(Trial& trial, int threads, Placings& placings, Comparison& result) const {
  const Template& a = *trial.a;
  const Template& b = *trial.b;
  survey(a, b, trial.gate, result.kind == kMark, parameters_, threads, trial.relaxed, placings);
  result.similarity = trial.relaxed.similarity;
  result.support = trial.relaxed.support;
  if (placings.empty()) return;
  result.take(placings.front());
  result.statistic = placings.front().statistic;
  result.score =
      calibrations_.table(a, b, result.kind, kByMinutiae).score(result.statistic, describe(a, b, result.gate));
}

void Matcher::check_ridges(const Template& a, const Template& b, const Placings& placings, Comparison& result) const {
  const Table& table = calibrations_.table(a, b, result.kind, kWithRidges);
  if (!table) return;
  const Ridged ridged_a{a};
  const Ridged ridged_b{b};
  const Placing* best = nullptr;
  for (const Placing& placing : placings) {
    if (placing.pairs.size() < kFewestPlaced) continue;
    thread_local Overlay overlay;
    lay_over(ridged_a, ridged_b, placing, parameters_, overlay);
    const RidgeCues cues = ridge_cues(overlay);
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

void Comparison::reset(Trust trust) {
  score = 0;
  similarity = 0;
  scale = 1;
  mirrored = false;
  ridge_statistic = kUnchecked;
  placing_statistic = 0;
  statistic = similarity_statistic(0);
  support = 0;
  gate = trust;
  pairs.clear();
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
