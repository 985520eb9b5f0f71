#include "trial.h"

#include "calibration.h"
#include "consolidation.h"
#include "scale.h"
#include "shortlist.h"

namespace thenar {
namespace {

constexpr float kMostGrowth = 22;  // nats
constexpr size_t kDoubtfulSeeds = 3;

}  // namespace

void Trial::start(const Template& a, const Template& b, Gate gate, const Parameters& p, int threads) {
  a_ = &a;
  b_ = &b;
  parameters_ = &p;
  gate_ = gate;
  scale_ = 1;
  const int count = static_cast<int>(p.n_r + (gate.trust == kUnregistered ? p.n_r_open : 0));
  shortlist(*a.cylinders(p), *b.cylinders(p), gate, p.normalise, count, threads, shortlist_);
  relax(a.minutiae(), b.minutiae(), shortlist_, 1, p, relaxed_);
}

bool Trial::refit(double least_ratio) {
  const Parameters& p = *parameters_;
  const int pivots = static_cast<int>(p.scale_pivots);
  const int backers = static_cast<int>(p.scale_backers * std::max(support_needed(), 1.f));
  const float scale = fit_scale(a_->minutiae(), b_->minutiae(), shortlist_, pivots, backers, p).scale;
  if (std::max(scale, 1 / scale) <= least_ratio) return false;
  relax(a_->minutiae(), b_->minutiae(), shortlist_, scale, p, refitted_);
  if (refitted_.support <= relaxed_.support) return false;
  std::swap(relaxed_, refitted_);
  scale_ = scale;
  return true;
}

// Small prints are cheap and always get their chance. With palms, most strangers stop for want of it.
float Trial::support_needed() const {
  const Parameters& p = *parameters_;
  return palm_likeness(*b_) * static_cast<float>(gate_.trust == kUnregistered ? p.min_support_open : p.min_support);
}

bool Trial::promising() const {
  return relaxed_.support >= std::max(support_needed() + parameters_->retry_margin, parameters_->retry_support);
}

float Trial::weigh(std::vector<Pair>& pairs) const {
  const Parameters& p = *parameters_;
  if (!p.seeds) {
    pairs = relaxed_.best;
    return similarity_statistic(relaxed_.similarity);
  }
  pairs.clear();
  const float needed = support_needed();
  if (relaxed_.support < needed) return kNoEvidence + relaxed_.support;

  thread_local std::vector<Pair> seeds;
  thread_local Consolidated consolidated;
  seeds = relaxed_.best;
  if (relaxed_.support < 2 * needed) seeds.resize(std::min(seeds.size(), kDoubtfulSeeds));
  const float strictness = palm_likeness(*b_);
  consolidate(*a_, *b_, seeds, scale_, strictness * static_cast<float>(p.min_growth), p, consolidated);
  pairs = consolidated.pairs;
  // Where few growths are reviewed, the best of the rest keeps the strangers' statistic free of gaps.
  const float unreviewed = kNoEvidence + strictness * std::min(consolidated.growth, kMostGrowth);
  return std::max(consolidated.evidence, unreviewed) + relaxed_.support;
}

}  // namespace thenar
