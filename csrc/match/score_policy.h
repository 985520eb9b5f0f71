// The score policy: which stages a try goes through, and how their results make one statistic.
#pragma once

#include "match/calibration.h"
#include "match/trial.h"

namespace thenar {

// The statistic of the paper's matcher: its similarity in decibels.
inline float similarity_statistic(float similarity) { return maths::decibels(std::max(similarity, 1e-9f)); }

// Small prints are cheap and always get every stage. The more like a palm the larger print is, the more a try must
// show to go on, which stops most strangers after relaxation.
class ScorePolicy {
 public:
  ScorePolicy(const Trial& trial, const Parameters& parameters)
      : trial_(trial), p_(parameters), strictness_(palm_likeness(*trial.b)) {}

  float support_needed() const;  // pairs
  bool worth_consolidating() const { return !p_.is_paper_matcher() && trial_.relaxed.support >= support_needed(); }
  bool worth_retrying() const;  // a try at another scale needs more

  void choose_seeds(std::vector<Pair>& seeds) const;
  float growth_needed() const { return strictness_ * static_cast<float>(p_.min_growth); }  // nats, for refinement

  // What the calibration turns into a score, and the pairs behind it.
  float statistic() const;
  const std::vector<Pair>& pairs() const {
    return p_.is_paper_matcher() ? trial_.relaxed.best : trial_.consolidated.pairs;
  }

 private:
  const Trial& trial_;
  const Parameters& p_;
  const float strictness_;  // from 0 for a finger to 1 for a palm
};

// How hard to look for `a`, the smaller print, in `b`.
Case case_for(const Template& a, const Template& b, const Parameters& parameters);

// Whether the ridges could change what the minutiae's score decides. Clear strangers and mates are not checked.
bool worth_checking(const Template& a, const Template& b, Case kind, float score, const Parameters& parameters);

// Keeps a checked score between those of the pairs that are not checked, so that all can be ranked together.
float within_checked_range(float score, Case kind, const Parameters& parameters);

// The statistic that a perfect mate of this print would reach.
float statistic_ceiling(const Template& print, Case kind, const Parameters& parameters);

}  // namespace thenar
