// One lane, and nothing beyond the architecture's baseline.
#include "kernels/target.h"

namespace thenar {
namespace {

constexpr int kWidth = 1;
#include "vectors.inc"

inline Floats root(Floats v) { return splat(std::sqrt(v[0])); }
inline Floats least(Floats a, Floats b) { return splat(a[0] < b[0] ? a[0] : b[0]); }
inline Floats greatest(Floats a, Floats b) { return splat(a[0] > b[0] ? a[0] : b[0]); }
inline uint32_t lane_bits(Ints mask) { return mask[0] & 1; }
inline Words gather(const uint32_t* words, Ints at) { return Words{words[at[0]]}; }
inline int32_t lane_sum(Ints v) { return v[0]; }

inline int append_lanes(Ints mask, int first, uint16_t* out) {
  *out = static_cast<uint16_t>(first);
  return lane_bits(mask);
}

inline uint64_t count_bytes(uint64_t w) {
  w -= w >> 1 & 0x5555555555555555;
  w = (w & 0x3333333333333333) + (w >> 2 & 0x3333333333333333);
  return (w + (w >> 4)) & 0x0F0F0F0F0F0F0F0F;
}

inline Ints count_bits(const Words (&w)[kPlanes + 1]) {
  uint64_t bytes = count_bytes(w[kPlanes][0]);
  for (int i = 0; i < kPlanes; i += 2) bytes += count_bytes(uint64_t{w[i][0]} << 32 | w[i + 1][0]);
  const uint64_t halves = (bytes + (bytes >> 8)) & 0x00FF00FF00FF00FF;
  return Ints{static_cast<int32_t>(halves * 0x0001000100010001 >> 48)};
}

inline Ints count_code_bits(const Words (&w)[kCodeWords]) {
  const uint64_t bytes =
      count_bytes(uint64_t{w[0][0]} << 32 | w[1][0]) + count_bytes(uint64_t{w[2][0]} << 32 | w[3][0]);
  return Ints{static_cast<int32_t>(bytes * 0x0101010101010101 >> 56)};
}

#include "bytes.inc"
// After those.
#include "loops.inc"

}  // namespace

extern const Kernel kScalarKernel = THENAR_KERNEL("scalar");

}  // namespace thenar
