#include "matcher.h"

#include "consolidation.h"
#include "relaxation.h"
#include "shortlist.h"

namespace thenar {
namespace {

constexpr float kMostGrowth = 22;  // nats
constexpr size_t kDoubtfulSeeds = 3;

// The statistic of the paper's matcher: its similarity in decibels.
float decibels(float similarity) { return maths::decibels(std::max(similarity, 1e-9f)); }

}  // namespace

Matcher::Matcher(const Parameters& parameters, const Calibration* calibration)
    : parameters_(parameters),
      calibration_(calibration ? *calibration : shipped_calibration(parameters)),
      calibrated_(calibration_.fitted_for(parameters)) {}

void Matcher::compare(const Template& first, const Template& second, int threads, Comparison& result) const {
  const Parameters& p = parameters_;
  const bool swapped = second.precedes(first);
  const Template &a = swapped ? second : first, &b = swapped ? first : second;
  const Gate gate = choose_gate(a.pose(), b.pose(), p);
  result.gate = gate.trust;
  result.score = result.similarity = result.support = 0;
  result.statistic = decibels(0);
  result.pairs.clear();
  if ((result.skipped = opposite_hands(a.pose(), b.pose(), p))) return;

  thread_local std::vector<Pair> top;
  thread_local Relaxed relaxed;
  thread_local Consolidated consolidated;
  const int count = static_cast<int>(p.n_r + (gate.trust == kUnregistered ? p.n_r_open : 0));
  shortlist(*a.cylinders(p), *b.cylinders(p), gate, p.normalise, count, threads, top);
  relax(a.minutiae(), b.minutiae(), top, p, relaxed);
  if (relaxed.best.empty()) return;
  result.similarity = relaxed.similarity, result.support = relaxed.support;

  if (!p.seeds) {
    result.statistic = decibels(relaxed.similarity), result.pairs = relaxed.best;
  } else {
    // Small prints are cheap and always get their chance. With palms, most strangers stop here.
    const float strictness = palm_likeness(b);
    const float needed =
        strictness * static_cast<float>(gate.trust == kUnregistered ? p.min_support_open : p.min_support);
    result.statistic = kNoEvidence + relaxed.support;
    if (relaxed.support >= needed) {
      if (relaxed.support < 2 * needed) relaxed.best.resize(std::min<size_t>(relaxed.best.size(), kDoubtfulSeeds));
      consolidate(a, b, relaxed.best, strictness * static_cast<float>(p.min_growth), p, consolidated);
      // Where few growths are reviewed, the best of the rest keeps the strangers' statistic free of gaps.
      const float unreviewed = kNoEvidence + strictness * std::min(consolidated.growth, kMostGrowth);
      result.statistic = std::max(consolidated.evidence, unreviewed) + relaxed.support,
      result.pairs = consolidated.pairs;
    }
  }
  result.score = calibration_.score(result.statistic, describe(a, b, gate.trust));
  if (swapped)
    for (Pair& pair : result.pairs) std::swap(pair.a, pair.b);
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
  parallel_for(rows, threads, [&](int64_t row, int) { probes[row]->cylinders(parameters_); });
  parallel_for(columns, threads, [&](int64_t column, int) { references[column]->cylinders(parameters_); });
  compare_each(
      rows * columns, threads, [&](int64_t i) { return std::pair{probes[cell(i).first], references[cell(i).second]}; },
      [&](int64_t i, const Comparison& result) { scores[cell(i).first * columns + cell(i).second] = result.score; });
}

bool Matcher::sufficient(const Template& first, const Template& second, float threshold) const {
  const bool swapped = second.precedes(first);
  const Template &a = swapped ? second : first, &b = swapped ? first : second;
  if (std::min(a.cylinders(parameters_)->count, b.cylinders(parameters_)->count) < 2) return false;
  const float ceiling =
      parameters_.seeds
          ? evidence_ceiling(a, parameters_) + std::min<float>(a.minutiae().size(), static_cast<float>(parameters_.n_p))
          : decibels(1);
  return calibration_.score(ceiling, describe(a, b, choose_gate(a.pose(), b.pose(), parameters_).trust)) >= threshold;
}

}  // namespace thenar
