#include "match/scale.h"

#include <algorithm>
#include <cstdlib>

namespace thenar {
namespace {

constexpr int kMostPairs = 128;

bool is_doubtful(const Source& source) {
  return source.ppi_source == kAssumedPpi || source.ppi_source == kPpiFromRidges;
}

float log_of(double value) { return maths::log(static_cast<float>(value)); }

// The pairs, column by column, so that the loop over them is vectorised. Here y points up.
struct Columns {
  int count;
  float ax[kMostPairs], ay[kMostPairs], bx[kMostPairs], by[kMostPairs];
  int32_t turn[kMostPairs];

  Columns(const Template& a, const Template& b, const std::vector<Pair>& pairs)
      : count(std::min<int>(pairs.size(), kMostPairs)) {
    for (int t = 0; t < count; ++t) {
      const Minutia& in_a = a.minutiae()[pairs[t].a];
      const Minutia& in_b = b.minutiae()[pairs[t].b];
      ax[t] = in_a.x;
      ay[t] = -in_a.y;
      bx[t] = in_b.x;
      by[t] = -in_b.y;
      turn[t] = in_b.direction() - in_a.direction();
    }
  }
};

// Writes the scale of the line from the pivot to each pair, or 0 where the two disagree. Returns how many agree.
int measure_lines(const Columns& c, int pivot, const Parameters& p, float* __restrict scales) {
  const float widest = static_cast<float>(p.max_fitted_scale);
  const float shortest_squared = static_cast<float>(p.scale_line * p.scale_line);
  const float bearing_slack = static_cast<float>(p.scale_bearing);
  const int turn_slack = maths::steps_in(p.scale_turn);
  const maths::Rotation turn = maths::rotation(static_cast<maths::Angle>(c.turn[pivot]));
  int agreeing = 0;
  for (int t = 0; t < c.count; ++t) {
    const float right = c.ax[t] - c.ax[pivot];
    const float up = c.ay[t] - c.ay[pivot];
    const float ux = right * turn.cos - up * turn.sin;
    const float uy = right * turn.sin + up * turn.cos;
    const float vx = c.bx[t] - c.bx[pivot];
    const float vy = c.by[t] - c.by[pivot];
    const float length_squared = ux * ux + uy * uy;
    const float scale = std::sqrt((vx * vx + vy * vy) / (length_squared + 1));
    const bool turned_alike = ((c.turn[t] - c.turn[pivot] + turn_slack) & 0xFFFF) < 2 * turn_slack;
    const bool parallel = std::fabs(ux * vy - uy * vx) < bearing_slack * (ux * vx + uy * vy);
    const bool in_range = (scale < widest) & (scale * widest > 1);
    const bool agrees = turned_alike & parallel & in_range & (length_squared > shortest_squared);
    scales[t] = agrees ? scale : 0;
    agreeing += agrees;
  }
  return agreeing;
}

// The middle of the densest run of scales, leaving out the zeros.
FittedScale commonest(float* scales, int count, float agreement) {
  float* const end = std::remove(scales, scales + count, 0.f);
  std::sort(scales, end);
  FittedScale best;
  const float* low = scales;
  for (const float* high = scales; high != end; ++high) {
    while (*low * agreement < *high) ++low;
    const int run = static_cast<int>(high - low) + 1;
    if (run > best.inliers) best = {low[run / 2], run};
  }
  return best;
}

}  // namespace

int steps_between(const Source& a, const Source& b, double least_ratio, const Parameters& p) {
  if (p.is_paper_matcher() || !a.period || !b.period || !(is_doubtful(a) || is_doubtful(b))) return 0;
  const float ratio = std::max(a.period, b.period) / std::min(a.period, b.period);
  if (ratio <= least_ratio || ratio > p.max_period_ratio) return 0;
  const int steps = static_cast<int>(log_of(ratio) / log_of(p.period_step) + 0.5f);
  return b.period > a.period ? steps : -steps;
}

float scale_of_steps(int steps, const Parameters& p) {
  double scale = 1;
  for (int step = 0; step < std::abs(steps); ++step) scale *= p.period_step;
  return static_cast<float>(steps < 0 ? 1 / scale : scale);
}

bool first_is_off_scale(const Source& a, const Source& b, const Parameters& p) {
  if (is_doubtful(a) != is_doubtful(b)) return is_doubtful(a);
  return std::fabs(log_of(a.period / p.usual_period)) > std::fabs(log_of(b.period / p.usual_period));
}

FittedScale fit_scale(const Template& a, const Template& b, const std::vector<Pair>& pairs, int pivots,
                      int least_inliers, const Parameters& p) {
  FittedScale best;
  if (static_cast<int>(pairs.size()) <= least_inliers) return best;
  const Columns columns(a, b, pairs);
  float scales[kMostPairs];
  for (int pivot = 0; pivot < std::min(pivots, columns.count); ++pivot) {
    const int to_beat = std::max(best.inliers, least_inliers - 1);
    if (measure_lines(columns, pivot, p, scales) <= to_beat) continue;
    const FittedScale fitted = commonest(scales, columns.count, static_cast<float>(p.scale_agreement));
    if (fitted.inliers > to_beat) best = fitted;
  }
  return best;
}

}  // namespace thenar
