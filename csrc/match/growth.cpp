#include "match/growth.h"

namespace thenar {
namespace {

struct Front {
  int count;
  bool distant;  // whether its minutiae had to be sought farther than the first step
};

Front next_front(const Pairing& pairing, const std::vector<float>& gaps, uint16_t* chosen) {
  const float step = static_cast<float>(pairing.parameters().first_step);
  const float reach_squared = pairing.evidence().reach_squared();
  for (float limit = step * step;; limit *= 2) {
    const int count = pairing.within(gaps, std::min(limit, reach_squared), chosen);
    if (count >= 2 || limit >= reach_squared) return {count, limit > step * step};
  }
}

// Pairs minutia `i` of `a` with its likeliest free mate, if the odds suffice. Returns the evidence either way.
float visit(Pairing& pairing, uint16_t i, const Guess& guess, float least_odds) {
  Offer best{i, 0, 0, 0};
  const bool covered = pairing.seek_mate(i, guess, [&](const Offer& offer) {
    if (offer.odds > best.odds && !pairing.paired_in_b(offer.b)) best = offer;
  });
  if (best.odds >= least_odds) return pairing.add(best);
  if (!covered) return 0;
  const float miss = pairing.evidence().unpaired(repeats(pairing.a(), pairing.a().minutiae()[i]), guess.gap_squared);
  return 2 * miss;  // for the misses in `b` too, which growth does not look at
}

}  // namespace

float grow(Pairing& pairing, Pair seed, float scale) {
  thread_local std::vector<float> gap_storage;
  thread_local std::vector<uint16_t> front_storage;
  std::vector<float>& gaps = gap_storage;  // px squared, from each unvisited minutia of `a` to the nearest pair
  pairing.start_from(seed, scale);
  pairing.open_gaps(gaps);
  gaps[seed.a] = Pairing::kNoGap;
  front_storage.resize(gaps.size() + kLanes);
  uint16_t* const minutiae = front_storage.data();

  const Parameters& p = pairing.parameters();
  const float least_odds = static_cast<float>(p.growth_odds);
  float total = 0;
  float peak = 0;
  int known = 0;  // pairs that `gaps` takes into account
  while (total > static_cast<float>(p.give_up_share) * peak - static_cast<float>(p.give_up)) {
    pairing.close_gaps(known, gaps);
    const int first_new = known;
    known = pairing.warp().pinned();
    const Front front = next_front(pairing, gaps, minutiae);
    if (!front.count) break;

    const int first_anchor = front.distant ? 0 : std::clamp(known - static_cast<int>(p.front_anchors), 0, first_new);
    const auto locate = [&](int k) { return pairing.position_in_a(minutiae[k]); };
    const auto take = [&](int k, const std::optional<Guess>& guess) {
      gaps[minutiae[k]] = Pairing::kNoGap;
      if (guess) total += visit(pairing, minutiae[k], *guess, least_odds);
    };
    pairing.warp().predict(front.count, locate, take, first_anchor);
    peak = std::max(peak, total);
  }
  return peak;
}

}  // namespace thenar
