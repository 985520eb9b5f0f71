#include "match/review.h"

namespace thenar {
namespace {

struct Scratch {
  std::vector<uint16_t> minutiae;  // those under review
  std::vector<float> gaps;         // px squared, from each minutia of `a` to the nearest pair
  std::vector<float> misses;       // nats; for each under review, what it costs to leave it unpaired
  std::vector<Offer> offers;
};

bool likelier(const Offer& p, const Offer& q) {
  if (p.odds != q.odds) return p.odds > q.odds;
  return p.a != q.a ? p.a < q.a : p.b < q.b;
}

// Returns the evidence of the new pairs, and of the minutiae of `a` that are left over.
float pair_afresh(Pairing& pairing, Scratch& s) {
  const Template& a = pairing.a();
  const Evidence& evidence = pairing.evidence();
  const float least_odds = static_cast<float>(pairing.parameters().review_odds);
  pairing.open_gaps(s.gaps);
  pairing.close_gaps(0, s.gaps);
  const int count = pairing.within(s.gaps, evidence.reach_squared(), s.minutiae.data());

  s.offers.clear();
  s.misses.assign(count, 0);
  const auto locate = [&](int k) { return pairing.position_in_a(s.minutiae[k]); };
  pairing.warp().predict(count, locate, [&](int k, const std::optional<Guess>& guess) {
    if (!guess) return;
    const uint16_t i = s.minutiae[k];
    const bool covered = pairing.seek_mate(i, *guess, [&](const Offer& offer) {
      if (offer.odds >= least_odds) s.offers.push_back(offer);
    });
    if (covered) s.misses[k] = evidence.unpaired(repeats(a, a.minutiae()[i]), guess->gap_squared);
  });

  std::sort(s.offers.begin(), s.offers.end(), [](const Offer& p, const Offer& q) { return likelier(p, q); });
  pairing.clear();
  float total = 0;
  for (const Offer& offer : s.offers)
    if (!pairing.paired_in_a(offer.a) && !pairing.paired_in_b(offer.b)) total += pairing.add(offer);
  for (int k = 0; k < count; ++k) total += pairing.paired_in_a(s.minutiae[k]) ? 0 : s.misses[k];
  return total;
}

// Lists the unpaired minutiae of `b` within reach of the box round its paired ones, and counts them.
int leftovers_in_b(const Pairing& pairing, uint16_t* chosen) {
  const std::vector<Minutia>& minutiae = pairing.b().minutiae();
  const int reach = static_cast<int>(std::sqrt(pairing.evidence().reach_squared()));
  int left = kMaxCoordinate;
  int right = -kMaxCoordinate;
  int top = kMaxCoordinate;
  int bottom = -kMaxCoordinate;
  for (const Pair& pair : pairing.pairs()) {
    const Minutia& m = minutiae[pair.b];
    left = std::min<int>(left, m.x);
    right = std::max<int>(right, m.x);
    top = std::min<int>(top, m.y);
    bottom = std::max<int>(bottom, m.y);
  }
  int count = 0;
  for (size_t j = 0; j < minutiae.size(); ++j) {
    const Minutia& m = minutiae[j];
    const bool close = (m.x > left - reach) & (m.x < right + reach) & (m.y > top - reach) & (m.y < bottom + reach);
    chosen[count] = static_cast<uint16_t>(j);
    count += close & !pairing.paired_in_b(j);
  }
  return count;
}

float weigh_leftovers_in_b(Pairing& pairing, Scratch& s) {
  const Template& b = pairing.b();
  const int count = leftovers_in_b(pairing, s.minutiae.data());
  SkinWarp& warp = pairing.warp();
  warp.reverse();
  float total = 0;
  const auto locate = [&](int k) { return warp.alignment().to_a(position(b.minutiae()[s.minutiae[k]])); };
  warp.predict(count, locate, [&](int k, const std::optional<Guess>& guess) {
    if (guess && covers(pairing.a(), guess->at))
      total += pairing.evidence().unpaired(repeats(b, b.minutiae()[s.minutiae[k]]), guess->gap_squared);
  });
  return total;
}

}  // namespace

float review(Pairing& pairing) {
  thread_local Scratch scratch;
  scratch.minutiae.resize(std::max(pairing.a().minutiae().size(), pairing.b().minutiae().size()) + 2 * kLanes);
  pair_afresh(pairing, scratch);  // only mends the warp that growth left
  const float in_a = pair_afresh(pairing, scratch);
  return in_a + weigh_leftovers_in_b(pairing, scratch);
}

}  // namespace thenar
