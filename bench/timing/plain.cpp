// The paper's matcher under its registered gate, written straight from the equations: the baseline for speed.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

struct Cylinder {
  double x, y, direction;  // in the palm frame, y up
  uint64_t layers[5];
};

static double wrapped(double angle) { return std::fabs(std::remainder(angle, 2 * M_PI)); }
static double sigmoid(double value, double mu, double tau) { return 1 / (1 + std::exp(-tau * (value - mu))); }

static double similarity(const Cylinder& a, const Cylinder& b) {
  const double turn = std::fabs(a.direction - b.direction);
  if (std::fabs(a.x - b.x) > 500 || std::fabs(a.y - b.y) > 500 || std::min(turn, 2 * M_PI - turn) > M_PI / 9) return 0;
  int differing = 0, in_a = 0, in_b = 0;
  for (int k = 0; k < 5; ++k) {
    differing += __builtin_popcountll(a.layers[k] ^ b.layers[k]);
    in_a += __builtin_popcountll(a.layers[k]), in_b += __builtin_popcountll(b.layers[k]);
  }
  return 1 - std::sqrt(differing) / (std::sqrt(in_a) + std::sqrt(in_b));
}

static double compatibility(const Cylinder& a1, const Cylinder& a2, const Cylinder& b1, const Cylinder& b2) {
  const double in_a = std::hypot(a2.x - a1.x, a2.y - a1.y), in_b = std::hypot(b2.x - b1.x, b2.y - b1.y);
  if (in_a + in_b == 0) return 0;
  const double radial_a = a1.direction - std::atan2(a2.y - a1.y, a2.x - a1.x);
  const double radial_b = b1.direction - std::atan2(b2.y - b1.y, b2.x - b1.x);
  return sigmoid(std::fabs(in_a - in_b) / std::max(in_a, in_b), 0.1, -40) *
         sigmoid(wrapped(a1.direction - a2.direction - b1.direction + b2.direction), M_PI / 12, -30) *
         sigmoid(wrapped(radial_a - radial_b), M_PI / 12, -30);
}

extern "C" double plain_match(const Cylinder* a, int rows, const Cylinder* b, int columns) {
  constexpr int kRelaxed = 70, kAveraged = 12;
  std::vector<float> s(rows * columns), row_sums(rows), column_sums(columns);
  std::vector<int> cells;
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      if (const float value = s[i * columns + j] = similarity(a[i], b[j]))
        row_sums[i] += value, column_sums[j] += value, cells.push_back(i * columns + j);
  for (int c : cells) s[c] *= 1 - (row_sums[c / columns] + column_sums[c % columns] - 2 * s[c]) / (rows + columns - 2);
  std::partial_sort(cells.begin(), cells.begin() + kRelaxed, cells.end(), [&](int p, int q) { return s[p] > s[q]; });

  std::vector<double> rho(kRelaxed * kRelaxed), now(kRelaxed), next(kRelaxed);
  for (int t = 0; t < kRelaxed; ++t) {
    now[t] = s[cells[t]];
    for (int k = 0; k < kRelaxed; ++k)
      rho[t * kRelaxed + k] =
          compatibility(a[cells[t] / columns], a[cells[k] / columns], b[cells[t] % columns], b[cells[k] % columns]);
  }
  for (int round = 0; round < 5; ++round, now.swap(next))
    for (int t = 0; t < kRelaxed; ++t)
      next[t] =
          0.5 * now[t] + 0.5 * std::inner_product(now.begin(), now.end(), &rho[t * kRelaxed], 0.0) / (kRelaxed - 1);

  std::vector<int> order(kRelaxed);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int p, int q) { return now[p] / s[cells[p]] > now[q] / s[cells[q]]; });
  double total = 0;
  for (int t = 0; t < kAveraged; ++t) total += now[order[t]];
  return total / kAveraged;
}
