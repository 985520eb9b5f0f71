#include "search/decision.h"

#include <algorithm>

#include "base/maths.h"

namespace thenar {
namespace {

constexpr float kOneInAThousand = 30;  // searches, as a score
constexpr float kOneInTen = 10;
constexpr float kCalibrationMargin = 5;  // for a calibration that is out by a factor of three

// The score that a stranger reaches in no more than this share of the searches.
float score_for(float share, uint64_t prints) {
  return share + kCalibrationMargin + maths::decibels(static_cast<float>(std::max<uint64_t>(prints, 1)));
}

}  // namespace

thenar_verdict verdict_of(int quality, size_t minutiae) {
  if (!quality) return minutiae >= THENAR_USABLE_MINUTIAE ? THENAR_USABLE : THENAR_RECAPTURE;
  if (quality >= THENAR_GOOD_QUALITY) return THENAR_GOOD;
  return quality >= THENAR_USABLE_QUALITY ? THENAR_USABLE : THENAR_RECAPTURE;
}

thenar_decision decide(double score, double threshold, double review, bool doubtful) {
  if (score >= threshold) return THENAR_MATCH;
  if (score >= review) return THENAR_REVIEW;
  return doubtful ? THENAR_INCONCLUSIVE : THENAR_NO_MATCH;
}

float search_threshold(uint64_t prints) {
  return std::max(THENAR_DEFAULT_THRESHOLD, score_for(kOneInAThousand, prints));
}

double search_review(uint64_t prints) { return std::max(THENAR_REVIEW_THRESHOLD, score_for(kOneInTen, prints)); }

}  // namespace thenar
