// Growth: from one pair of minutiae to a correspondence.
#include "match/workspace.h"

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
float visit(Pairing& pairing, uint16_t i, const Prediction& prediction, float least_odds) {
  PossiblePair best{i, 0, 0, 0};
  const bool covered = pairing.find_mates(i, prediction, [&](const PossiblePair& pair) {
    if (pair.odds > best.odds && !pairing.paired_in_b(pair.b)) best = pair;
  });
  if (best.odds >= least_odds) return pairing.add(best);
  if (!covered) return 0;
  const float miss =
      pairing.evidence().unpaired(repeats(pairing.a(), pairing.a().minutiae()[i]), prediction.gap_squared);
  return 2 * miss;  // for the misses in `b` too, which growth does not look at
}

}  // namespace

float grow(const Seed& seed, Workspace& work) {
  Pairing& pairing = work.pairing;
  std::vector<float>& gaps = work.gaps;  // kNoGap for a minutia that has been visited
  pairing.start_from(seed);
  pairing.open_gaps(gaps);
  for (const Pair& pair : pairing.pairs()) gaps[pair.a] = Pairing::kNoGap;
  work.minutiae.resize(std::max(work.minutiae.size(), gaps.size() + kLanes));
  uint16_t* const minutiae = work.minutiae.data();

  const Parameters& p = pairing.parameters();
  const float least_odds = static_cast<float>(p.growth_odds);
  float total = 0;
  float peak = 0;
  int known = 0;  // pairs that `gaps` takes into account
  while (total > static_cast<float>(p.give_up_share) * peak - static_cast<float>(p.give_up)) {
    pairing.close_gaps(known, gaps);
    const int first_new = known;
    known = pairing.warp().anchor_count();
    const Front front = next_front(pairing, gaps, minutiae);
    if (!front.count) break;

    const int first_anchor = front.distant ? 0 : std::clamp(known - static_cast<int>(p.front_anchors), 0, first_new);
    const auto locate = [&](int k) { return pairing.position_in_a(minutiae[k]); };
    const auto take = [&](int k, const std::optional<Prediction>& prediction) {
      gaps[minutiae[k]] = Pairing::kNoGap;
      if (prediction) total += visit(pairing, minutiae[k], *prediction, least_odds);
    };
    pairing.warp().predict(front.count, locate, take, first_anchor);
    peak = std::max(peak, total);
  }
  return peak;
}

}  // namespace thenar
