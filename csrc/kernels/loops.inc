// The loops that every instruction set shares. Its file first defines root, least, greatest, lane_bits,
// lane_sum, gather, append_lanes, count_bits, count_code_bits, byte_bits for its Bytes, and add_products for its Sums.
// One with no instruction to count bits also defines recode.

#ifndef THENAR_COUNTS_SLOWLY
inline void recode(Words (&)[kPlanes + 1]) {}
#endif

inline Ints size_of(Ints v) { return v < 0 ? -v : v; }
inline Ints at_most(Ints v, Ints most) { return v < most ? v : most; }

// Adding this rounds a small float to a whole number, which is then left in the lowest bits.
constexpr float kRound = 12582912.f;

// 2^x, to about 4e-6, for x from -126 to 126.
inline Floats power_of_two(Floats x) {
  const Floats shifted = x + kRound;
  const Floats r = x - (shifted - kRound);
  const Floats near = 1.f + r * (0.69312420f + r * (0.24022349f + r * (0.05590643f + r * 0.00966637f)));
  return (Floats)((Words)near + ((Words)shifted << 23));
}

#include "codes.inc"
#include "crowd.inc"
#include "encode.inc"
#include "overlay.inc"
#include "relax.inc"
#include "scan.inc"
#include "select.inc"
#include "skin.inc"
#include "votes.inc"
#include "warp.inc"
// These build on scan.inc.
#ifdef THENAR_COUNTS_SLOWLY
#include "many.inc"
#else
constexpr auto best_of_many = nullptr;
#endif
#include "screen.inc"
