#include "match/voting.h"

#include "match/hough.h"

namespace thenar {
namespace {

constexpr float kWeightUnit = 1e5f;  // weights are whole numbers, so that their sum is the same in any order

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

void vote_for_seeds(const std::vector<Minutia>& a, const std::vector<Minutia>& b, const std::vector<Pair>& pairs,
                    size_t count, const Parameters& p, Workspace& work) {
  work.seeds.clear();
  if (pairs.empty()) return;
  const size_t padded = (pairs.size() + kLanes - 1) / kLanes * kLanes;
  work.places.assign(padded, 0);
  work.weights.resize(padded);
  work.votes.resize(padded);
  work.pairs_so_far.assign(a.size(), 0);

  const Extent extent = extent_of(a);
  const float least_similarity = pairs.back().similarity;
  for (size_t t = 0; t < pairs.size(); ++t) {
    const Alignment alignment = Alignment::of(a[pairs[t].a], b[pairs[t].b], 1);
    const Point at = alignment.to_b(extent.centre);
    work.places[t] = place::pack(nearest_pixel(at.x) >> 3, nearest_pixel(at.y) >> 3, alignment.angle >> 8);
    // A crowded cylinder is like every other crowded one, so each further pair of the same minutia counts for less.
    const float share = 1 / (1 + static_cast<float>(p.vote_fatigue) * work.pairs_so_far[pairs[t].a]++);
    work.weights[t] = 1 + static_cast<int32_t>(kWeightUnit * share * (pairs[t].similarity - least_similarity));
  }
  int32_t* const votes = work.votes.data();
  Hough hough(work.places.data(), work.weights.data(), static_cast<int>(pairs.size()),
              p.survey_shift + p.survey_stretch * extent.spread, static_cast<uint32_t>(p.survey_turn * 256 / 360),
              votes);
  while (work.seeds.size() < count) {
    const int peak = static_cast<int>(std::max_element(votes, votes + pairs.size()) - votes);
    if (!votes[peak]) break;
    work.seeds.push_back(pairs[peak]);
    hough.suppress(peak);
  }
}

}  // namespace thenar
