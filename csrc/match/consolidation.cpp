#include "match/consolidation.h"

#include "match/workspace.h"

namespace thenar {

void consolidate(const Template& a, const Template& b, const std::vector<Pair>& seeds, float scale, float min_growth,
                 const Parameters& p, Workspace& work, Consolidated& best) {
  Pairing& pairing = work.pairing;
  std::vector<bool>& explained = work.explained;
  const float beyond_doubt = static_cast<float>(p.beyond_doubt);
  const size_t count = std::min(seeds.size(), static_cast<size_t>(p.seeds));
  pairing.prepare(a, b, p);
  explained.assign(count, false);
  best.clear();
  for (size_t s = 0; s < count && best.growth < beyond_doubt; ++s) {
    if (explained[s]) continue;  // it would only grow into the same pairs again
    const float growth = grow({&seeds[s], 1, scale}, work);
    best.growth = std::max(best.growth, growth);
    const float needed = std::max(best.growth - static_cast<float>(p.review_margin), min_growth);
    if (pairing.pairs().size() < kFewestPlaced || growth < needed) continue;

    const float evidence = growth < beyond_doubt ? refine(work) : growth;
    for (const Pair& pair : pairing.pairs())
      for (size_t later = s + 1; later < count; ++later)
        if (pair.a == seeds[later].a && pair.b == seeds[later].b) explained[later] = true;
    if (evidence > best.evidence) {
      best.evidence = evidence;
      best.pairs = pairing.pairs();
    }
  }
}

float evidence_ceiling(const Template& print, const Parameters& p) {
  const Evidence evidence(p);
  float total = 0;
  for (const Minutia& m : print.minutiae()) {
    if (m.crowding == kUnpairable) continue;
    const float odds = evidence.odds(m, m, repeats(print, m) * repeats(print, m), 0, evidence.variance(0), 0);
    total += std::max(evidence.paired(odds, 0), 0.f);
  }
  return total;
}

}  // namespace thenar
