#include "match/matcher.h"

#include "descriptors/cylinders.h"
#include "match/score_policy.h"
#include "match/shortlist.h"

namespace thenar {

void Matcher::compare(const Template& first, const Template& second, int threads, Comparison& result) const {
  const InOrder prints(first, second);
  const Gate gate = choose_gate(first.pose(), second.pose(), parameters_);
  result.reset(gate.trust);
  result.skipped = opposite_hands(first.pose(), second.pose(), parameters_);
  if (result.skipped) return;

  thread_local Trial trial;
  trial.start(prints.a(), prints.b(), gate);
  find_pairs(trial, threads);
  if (!trial.relaxed.best.empty()) judge(trial, result);
  try_other_scales(trial, prints.swapped, threads, result);
  prints.restore(result);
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
  result.score = calibrations_.for_pair(a, b).score(result.statistic, describe(a, b, trial.gate.trust));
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
  const Context context = describe(a, b, choose_gate(a.pose(), b.pose(), parameters_).trust);
  return calibrations_.for_pair(a, b).score(statistic_ceiling(a, parameters_), context) >= threshold;
}

void Comparison::reset(Trust trust) {
  score = 0;
  similarity = 0;
  scale = 1;
  statistic = similarity_statistic(0);
  support = 0;
  gate = trust;
  pairs.clear();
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
