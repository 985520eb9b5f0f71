#include "search/placement.h"

#include <complex>
#include <set>

namespace thenar {
namespace {

using Complex = std::complex<double>;  // x and y, with y down

constexpr size_t kFewestFitted = 3;  // places; the turn of fewer is that of their directions
constexpr maths::Angle kHalfTurn = 1 << 15;

}  // namespace

thenar_placement place_on(const Template& a, const Template& b, const std::vector<Pair>& pairs, bool mirrored,
                          float scale) {
  if (pairs.empty()) return {};
  const double sense = mirrored ? -1 : 1;
  const auto in_a = [&](Pair pair) { return Complex(sense * a.minutiae()[pair.a].x, a.minutiae()[pair.a].y); };
  const auto in_b = [&](Pair pair) { return Complex(b.minutiae()[pair.b].x, b.minutiae()[pair.b].y); };

  Complex middle_a, middle_b, turns;
  std::set<std::pair<double, double>> places;
  for (Pair pair : pairs) {
    middle_a += in_a(pair);
    middle_b += in_b(pair);
    if (places.size() < kFewestFitted) places.emplace(in_a(pair).real(), in_a(pair).imag());
    const maths::Angle own = a.minutiae()[pair.a].direction();
    const maths::Rotation turn = maths::rotation((mirrored ? kHalfTurn - own : own) - b.minutiae()[pair.b].direction());
    turns += Complex(turn.cos, turn.sin);
  }
  middle_a /= static_cast<double>(pairs.size());
  middle_b /= static_cast<double>(pairs.size());

  Complex products;
  double squares = 0;
  for (Pair pair : pairs) {
    products += std::conj(in_a(pair) - middle_a) * (in_b(pair) - middle_b);
    squares += std::norm(in_a(pair) - middle_a);
  }
  const Complex turn =
      places.size() == kFewestFitted ? products / squares : turns * (scale / std::sqrt(std::norm(turns) + 1e-12));
  const Complex shift = middle_b - turn * middle_a;
  return {{{sense * turn.real(), -turn.imag(), shift.real()}, {sense * turn.imag(), turn.real(), shift.imag()}},
          middle_b.real(),
          middle_b.imag(),
          mirrored,
          static_cast<int32_t>(pairs.size())};
}

}  // namespace thenar
