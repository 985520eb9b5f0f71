#include "match/score_policy.h"

namespace thenar {
namespace {

float least_checked(Case kind, const Parameters& p) {
  return static_cast<float>(kind == kPiece || kind == kMark ? p.survey_ridges_from : p.ridges_from);
}

}  // namespace

float ScorePolicy::support_needed() const {
  return strictness_ * static_cast<float>(trial_.gate.trust == kUnregistered ? p_.min_support_open : p_.min_support);
}

bool ScorePolicy::worth_retrying() const {
  return trial_.relaxed.support >= std::max(support_needed() + p_.retry_margin, p_.retry_support);
}

void ScorePolicy::choose_seeds(std::vector<Pair>& seeds) const {
  seeds = trial_.relaxed.best;
  const bool doubtful = trial_.relaxed.support < 2 * support_needed();
  if (doubtful) seeds.resize(std::min(seeds.size(), static_cast<size_t>(p_.doubtful_seeds)));
}

float ScorePolicy::statistic() const {
  if (p_.is_paper_matcher()) return similarity_statistic(trial_.relaxed.similarity);
  const Consolidated& found = trial_.consolidated;
  // Few strangers' growths are refined. Counting the best of the rest keeps their statistic's distribution continuous.
  const float unrefined = kNoEvidence + strictness_ * std::min(found.growth, static_cast<float>(p_.max_unreviewed));
  return std::max(found.evidence, unrefined) + trial_.relaxed.support;
}

Case case_for(const Template& a, const Template& b, const Parameters& p) {
  if (p.is_paper_matcher()) return kPrints;
  if (a.source().mark || b.source().mark) return kMark;
  if (b.minutiae().size() < p.survey_larger) return kFingers;
  return a.minutiae().size() < p.small_print ? kPiece : kPrints;
}

bool worth_checking(const Template& a, const Template& b, Case kind, float score, const Parameters& p) {
  return score >= least_checked(kind, p) && score < p.ridges_below && a.minutiae().size() <= p.ridges_up_to &&
         !p.is_paper_matcher() && a.has_ridges() && b.has_ridges();
}

float within_checked_range(float score, Case kind, const Parameters& p) {
  const float room = static_cast<float>(p.ridges_below) / 3;  // the last third of the range takes all higher scores
  const float excess = score - 2 * room;
  if (excess > 0) return 2 * room + room * excess / (excess + room);
  return std::max(score, least_checked(kind, p));
}

float statistic_ceiling(const Template& print, Case kind, const Parameters& p) {
  if (p.is_paper_matcher()) return similarity_statistic(1);
  const float support = std::min<float>(print.minutiae().size(), static_cast<float>(p.n_p));
  const double weight = kind == kPrints ? 1 : kind == kFingers ? p.finger_support : 0;
  return evidence_ceiling(print, p) + static_cast<float>(weight) * support;
}

}  // namespace thenar
