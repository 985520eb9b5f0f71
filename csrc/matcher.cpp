#include "matcher.h"

#include "consolidation.h"
#include "cylinders.h"
#include "rescaling.h"
#include "scale.h"

namespace thenar {

Matcher::Matcher(const Parameters& parameters, const Calibration* calibration, const std::string& extraction)
    : parameters_(parameters),
      calibration_(calibration ? *calibration : shipped_calibration(parameters)),
      calibrated_(calibration_.fitted_for(parameters) && calibration_.fitted_with(extraction)) {}

void Matcher::compare(const Template& first, const Template& second, int threads, Comparison& result) const {
  const bool swapped = second.distinct().precedes(first.distinct());
  const Template& a = swapped ? second : first;
  const Template& b = swapped ? first : second;
  compare_in_order(a.distinct(), b.distinct(), swapped, threads, result);
  for (Pair& pair : result.pairs) {
    pair.a = a.origin(pair.a);
    pair.b = b.origin(pair.b);
    if (swapped) std::swap(pair.a, pair.b);
  }
  if (swapped) result.scale = 1 / result.scale;
}

void Matcher::compare_in_order(const Template& a, const Template& b, bool swapped, int threads,
                               Comparison& result) const {
  const Parameters& p = parameters_;
  const Gate gate = choose_gate(a.pose(), b.pose(), p);
  result.gate = gate.trust;
  result.score = result.similarity = result.support = 0;
  result.scale = 1;
  result.statistic = similarity_statistic(0);
  result.pairs.clear();
  result.skipped = opposite_hands(a.pose(), b.pose(), p);
  if (result.skipped) return;

  thread_local Trial trial;
  trial.start(a, b, gate, p, threads);
  if (!trial.relaxed().best.empty()) {
    result.similarity = trial.relaxed().similarity;
    result.support = trial.relaxed().support;
    result.statistic = trial.weigh(result.pairs);
    result.score = calibration_.score(result.statistic, describe(a, b, gate.trust));
  }
  if (!p.seeds || result.score >= p.retry_below) return;

  // Over a palm's long distances, a small error of scale is more than relaxation allows.
  if (palm_likeness(b) > 0 && trial.refit(p.min_fitted_scale) && trial.promising())
    keep_if_better(trial, trial.scale(), result);
  if (result.score < p.retry_below) try_by_periods(a, b, swapped, threads, result);
}

// Both prints are rescaled in turn, and both tries must promise. That rule is the same in either order, and yet
// lets the quicker go first, so that a search seldom rescales anything but its probe.
void Matcher::try_by_periods(const Template& a, const Template& b, bool swapped, int threads,
                             Comparison& result) const {
  const Parameters& p = parameters_;
  const int steps = steps_between(a.source(), b.source(), p);
  if (!steps) return;
  const Gate gate = choose_gate(a.pose(), b.pose(), p);
  const Template* prints[] = {&a, &b};
  const float scales[] = {scale_of_steps(steps, p), scale_of_steps(-steps, p)};
  const int first = swapped;
  const int quicker = first ^ second_is_quicker_to_rescale(*prints[first], *prints[!first], scales[first], p);

  thread_local Trial trials[2];
  std::shared_ptr<const Template> forms[2];
  for (int side : {quicker, 1 - quicker}) {
    forms[side] = rescaled(*prints[side], scales[side], p);
    if (!forms[side]) return;
    trials[side].start(side == 0 ? *forms[0] : a, side == 1 ? *forms[1] : b, gate, p, threads);
    trials[side].refit(p.min_residual_scale);
    if (!trials[side].promising()) return;
  }
  const Trial& trial = trials[is_the_odd_one(a.source(), b.source(), p) ? 0 : 1];
  keep_if_better(trial, scales[0] * trial.scale(), result);
}

// A further try is a further chance for a stranger, so it costs points. Below the floor it does not count at all,
// which leaves the strangers' scores as the calibration was fitted on them.
void Matcher::keep_if_better(const Trial& trial, float scale, Comparison& result) const {
  thread_local std::vector<Pair> pairs;
  const float statistic = trial.weigh(pairs);
  const float unpaid = calibration_.score(statistic, describe(trial.a(), trial.b(), result.gate));
  const float score = unpaid - static_cast<float>(parameters_.retry_cost);
  if (score <= result.score || score < parameters_.retry_floor) return;
  result.score = score;
  result.similarity = trial.relaxed().similarity;
  result.scale = scale;
  result.pairs = pairs;
}

void Matcher::score_matrix(const std::vector<const Template*>& probes, const std::vector<const Template*>& references,
                           int threads, float* scores) const {
  // A few probes stay in cache while each reference comes by once for all of them.
  constexpr int64_t kGroup = 8;
  const int64_t rows = probes.size(), columns = references.size();
  const auto cell = [&](int64_t i) {
    const int64_t first = i / (kGroup * columns) * kGroup, size = std::min(kGroup, rows - first),
                  at = i - first * columns;
    return std::pair{first + at % size, at / size};
  };
  parallel_for(rows, threads, [&](int64_t row, int) { probes[row]->distinct().cylinders(parameters_); });
  parallel_for(columns, threads, [&](int64_t column, int) { references[column]->distinct().cylinders(parameters_); });
  compare_each(
      rows * columns, threads, [&](int64_t i) { return std::pair{probes[cell(i).first], references[cell(i).second]}; },
      [&](int64_t i, const Comparison& result) { scores[cell(i).first * columns + cell(i).second] = result.score; });
}

bool Matcher::sufficient(const Template& first, const Template& second, float threshold) const {
  const bool swapped = second.distinct().precedes(first.distinct());
  const Template& a = (swapped ? second : first).distinct();
  const Template& b = (swapped ? first : second).distinct();
  if (std::min(a.cylinders(parameters_)->count, b.cylinders(parameters_)->count) < 2) return false;
  const float ceiling =
      parameters_.seeds
          ? evidence_ceiling(a, parameters_) + std::min<float>(a.minutiae().size(), static_cast<float>(parameters_.n_p))
          : similarity_statistic(1);
  return calibration_.score(ceiling, describe(a, b, choose_gate(a.pose(), b.pose(), parameters_).trust)) >= threshold;
}

}  // namespace thenar
