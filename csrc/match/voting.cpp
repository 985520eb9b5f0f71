#include "match/voting.h"

#include "match/gate.h"
#include "match/warp.h"

namespace thenar {
namespace {

constexpr float kTallyUnit = 1e5f;  // tallies are whole numbers, so that their sum is the same in any order

struct Extent {
  Point centre;
  float spread;  // px; the root of the mean squared distance from it
};

Extent extent_of(const std::vector<Minutia>& minutiae) {
  int64_t x = 0;
  int64_t y = 0;
  int64_t squares = 0;
  for (const Minutia& m : minutiae) {
    x += m.x;
    y += m.y;
    squares += m.x * m.x + m.y * m.y;
  }
  const int64_t count = static_cast<int64_t>(minutiae.size());
  const float spread = std::sqrt(static_cast<float>(squares * count - x * x - y * y)) / count;
  return {{1.f * x / count, -1.f * y / count}, spread};
}

}  // namespace

void elect(const std::vector<Minutia>& a, const std::vector<Minutia>& b, const std::vector<Pair>& pairs, size_t count,
           const Parameters& p, std::vector<Pair>& seeds) {
  seeds.clear();
  if (pairs.empty()) return;
  thread_local std::vector<uint32_t> ballots;
  thread_local std::vector<int32_t> tallies;
  thread_local std::vector<int32_t> votes;
  thread_local std::vector<int> earlier;  // for each minutia of `a`, its pairs so far
  const size_t padded = (pairs.size() + kLanes - 1) / kLanes * kLanes;
  ballots.assign(padded, 0);
  tallies.assign(padded, 0);
  votes.resize(padded);
  earlier.assign(a.size(), 0);

  const Extent extent = extent_of(a);
  const float floor = pairs.back().similarity;  // a vote counts as far as its pair is liker than the least like
  for (size_t t = 0; t < pairs.size(); ++t) {
    const Alignment alignment = Alignment::of(a[pairs[t].a], b[pairs[t].b], 1);
    const Point at = alignment.to_b(extent.centre);
    ballots[t] = place::pack(nearest_pixel(at.x) >> 3, nearest_pixel(at.y) >> 3, alignment.angle >> 8);
    // A crowded cylinder is like every other crowded one, so each further pair of the same minutia counts for less.
    const float share = 1 / (1 + static_cast<float>(p.vote_fatigue) * earlier[pairs[t].a]++);
    tallies[t] = 1 + static_cast<int32_t>(kTallyUnit * share * (pairs[t].similarity - floor));
  }
  const double shift = p.survey_shift + p.survey_stretch * extent.spread;
  const Gate alike{kUnregistered, static_cast<uint32_t>(shift / place::kStep),
                   static_cast<uint32_t>(p.survey_turn * 256 / 360)};
  const Box agreement = alike.widen({});
  active_kernel().vote(ballots.data(), tallies.data(), static_cast<int>(pairs.size()), agreement, votes.data());

  // Of the pairs that back a place, the likest makes the best seed.
  for (size_t t = 0; t < pairs.size(); ++t) votes[t] += tallies[t];
  while (seeds.size() < count) {
    const size_t winner = std::max_element(votes.begin(), votes.begin() + pairs.size()) - votes.begin();
    if (!votes[winner]) break;
    seeds.push_back(pairs[winner]);
    votes[winner] = 0;
    for (size_t t = 0; t < pairs.size(); ++t) votes[t] >>= agreement.holds(ballots[t], ballots[winner]);
  }
}

}  // namespace thenar
