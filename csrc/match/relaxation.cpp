#include "match/relaxation.h"

#include "match/workspace.h"

namespace thenar {
namespace {

Sigmoids make_sigmoids(const Parameters& p) {
  constexpr double kTurn = 2 * maths::kPi;
  const double slopes[] = {-p.distance_tau, -p.direction_tau * kTurn, -p.radial_tau * kTurn};
  const double midpoints[] = {p.distance_mu, p.direction_mu / 360, p.radial_mu / 360};
  Sigmoids z;
  for (int i = 0; i < 3; ++i) {
    z.slope[i] = static_cast<float>(slopes[i] / maths::kLn2);
    z.offset[i] = static_cast<float>(-midpoints[i] * slopes[i] / maths::kLn2);
  }
  z.longest = p.max_stretch > 0 && p.distance_mu > 0 ? static_cast<float>(p.max_stretch / p.distance_mu) : 1e9f;
  z.near_squared = static_cast<float>(p.independence * p.independence);
  return z;
}

}  // namespace

void relax(const Template& a, const Template& b, const std::vector<Pair>& shortlist, float scale, const Parameters& p,
           Workspace& work, Relaxed& relaxed) {
  relaxed.similarity = relaxed.support = 0;
  relaxed.best.clear();
  const int count = static_cast<int>(shortlist.size());
  const int stride = (count + kLanes - 1) / kLanes * kLanes;
  if (count < 2) return;

  work.matrices.resize(std::max<size_t>(work.matrices.size(), (count + 8) * stride / kLanes));
  float* ax = reinterpret_cast<float*>(work.matrices.data());
  float* ay = ax + stride;
  float* bx = ay + stride;
  float* by = bx + stride;
  float* turn = by + stride;
  float* similarity = turn + stride;
  float* product = similarity + stride;
  float* top = product + stride;  // 1 for the nP most efficient pairs
  float* rho = top + stride;
  for (int t = 0; t < stride; ++t) {
    const Pair& pair = shortlist[std::min(t, count - 1)];
    const Minutia& in_a = a.minutiae()[pair.a];
    const Minutia& in_b = b.minutiae()[pair.b];
    ax[t] = scale * in_a.x;
    ay[t] = -scale * in_a.y;
    bx[t] = in_b.x;
    by[t] = -1.f * in_b.y;
    turn[t] = maths::difference(in_b.direction(), in_a.direction()) / 65536.f;
    similarity[t] = pair.similarity;
  }
  const Kernel& kernel = active_kernel();
  kernel.compatibility({count, stride, ax, ay, bx, by, turn}, make_sigmoids(p), rho);

  const float own = static_cast<float>(p.w_r);
  const float others = (1 - own) / (count - 1);
  for (int round = 0; round < p.iterations; ++round) {  // eq. 2
    kernel.multiply(rho, count, stride, similarity, product);
    for (int t = 0; t < count; ++t) similarity[t] = own * similarity[t] + others * product[t];
  }

  work.keys.resize(count);
  work.ranks.resize(count);
  for (int t = 0; t < count; ++t) work.keys[t] = ranking_key(similarity[t] / shortlist[t].similarity, t);  // eq. 5
  kernel.rank(work.keys.data(), count, work.ranks.data());
  const int averaged = static_cast<int>(p.n_p);
  const int kept = std::min(count, std::max(averaged, static_cast<int>(p.seeds)));
  relaxed.best.resize(kept);
  for (int t = 0; t < count; ++t) {
    const int rank = work.ranks[t];
    if (rank < kept) relaxed.best[rank] = {shortlist[t].a, shortlist[t].b, similarity[t]};
    top[t] = rank < averaged;
  }
  // A short list counts as padded with zeros, so that two or three chance pairs cannot score well.
  for (int t = 0; t < std::min(averaged, kept); ++t) relaxed.similarity += relaxed.best[t].similarity / averaged;

  // Two steps of power iteration over the top pairs estimate the size of their largest compatible group.
  kernel.multiply(rho, count, stride, top, product);
  for (int t = 0; t < count; ++t) top[t] *= product[t];
  kernel.multiply(rho, count, stride, top, product);
  relaxed.support = std::sqrt(*std::max_element(product, product + count));
}

}  // namespace thenar
