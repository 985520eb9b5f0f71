// Refinement of a grown correspondence, with the warp that all its pairs give.
#include "match/workspace.h"

namespace thenar {
namespace {

// Returns the evidence of the new pairs, and of the minutiae of `a` that are left over.
float pair_afresh(Workspace& work) {
  Pairing& pairing = work.pairing;
  const Template& a = pairing.a();
  const Evidence& evidence = pairing.evidence();
  const float least_odds = static_cast<float>(pairing.parameters().review_odds);
  pairing.open_gaps(work.gaps);
  pairing.close_gaps(0, work.gaps);
  const int count = pairing.within(work.gaps, evidence.reach_squared(), work.minutiae.data());

  work.possible.clear();
  work.misses.assign(count, 0);
  const auto locate = [&](int k) { return pairing.position_in_a(work.minutiae[k]); };
  pairing.warp().predict(count, locate, [&](int k, const std::optional<Prediction>& prediction) {
    if (!prediction) return;
    const uint16_t i = work.minutiae[k];
    const bool covered = pairing.find_mates(i, *prediction, [&](const PossiblePair& pair) {
      if (pair.odds >= least_odds) work.possible.push_back(pair);
    });
    if (covered) work.misses[k] = evidence.unpaired(repeats(a, a.minutiae()[i]), prediction->gap_squared);
  });

  std::sort(work.possible.begin(), work.possible.end(), [](const PossiblePair& p, const PossiblePair& q) {
    if (p.odds != q.odds) return p.odds > q.odds;
    return p.a != q.a ? p.a < q.a : p.b < q.b;
  });
  pairing.clear();
  float total = 0;
  for (const PossiblePair& pair : work.possible)
    if (!pairing.paired_in_a(pair.a) && !pairing.paired_in_b(pair.b)) total += pairing.add(pair);
  for (int k = 0; k < count; ++k) total += pairing.paired_in_a(work.minutiae[k]) ? 0 : work.misses[k];
  return total;
}

// Lists the unpaired minutiae of `b` within reach of the box round its paired ones, and counts them.
int unpaired_in_b(const Pairing& pairing, uint16_t* chosen) {
  const std::vector<Minutia>& minutiae = pairing.b().minutiae();
  const int reach = static_cast<int>(std::sqrt(pairing.evidence().reach_squared()));
  Bounds box;
  for (const Pair& pair : pairing.pairs()) box.add(minutiae[pair.b].x, minutiae[pair.b].y);
  int count = 0;
  pairing.grid_of_b().near(box, reach, [&](const Grid::Entry& e) {
    chosen[count] = e.index;
    count += !pairing.paired_in_b(e.index);
  });
  return count;
}

float weigh_unpaired_in_b(Workspace& work) {
  Pairing& pairing = work.pairing;
  const Template& b = pairing.b();
  const int count = unpaired_in_b(pairing, work.minutiae.data());
  SkinWarp& warp = pairing.warp();
  warp.reverse();
  float total = 0;
  const auto locate = [&](int k) { return warp.alignment().to_a(position(b.minutiae()[work.minutiae[k]])); };
  warp.predict(count, locate, [&](int k, const std::optional<Prediction>& prediction) {
    if (prediction && pairing.covers_in_a(prediction->at))
      total += pairing.evidence().unpaired(repeats(b, b.minutiae()[work.minutiae[k]]), prediction->gap_squared);
  });
  return total;
}

}  // namespace

float refine(Workspace& work) {
  const size_t most = std::max(work.pairing.a().minutiae().size(), work.pairing.b().minutiae().size());
  work.minutiae.resize(std::max(work.minutiae.size(), most + 2 * kLanes));
  pair_afresh(work);  // only corrects the warp that growth left
  const float in_a = pair_afresh(work);
  return in_a + weigh_unpaired_in_b(work);
}

}  // namespace thenar
