#if defined(__aarch64__)
#include <arm_neon.h>

#include "kernels/target.h"

namespace thenar {
namespace {

constexpr int kWidth = 4;
#include "vectors.inc"

inline Floats root(Floats v) { return (Floats)vsqrtq_f32((float32x4_t)v); }
// As on x86, the result is `b` where `a` is not a number.
inline Floats least(Floats a, Floats b) { return (Floats)vminnmq_f32((float32x4_t)a, (float32x4_t)b); }
inline Floats greatest(Floats a, Floats b) { return (Floats)vmaxnmq_f32((float32x4_t)a, (float32x4_t)b); }
inline Words gather(const uint32_t* words, Ints at) {
  return Words{words[at[0]], words[at[1]], words[at[2]], words[at[3]]};
}
inline int32_t lane_sum(Ints v) { return vaddvq_s32((int32x4_t)v); }
inline uint32_t lane_bits(Ints mask) { return lane_sum(mask & Ints{1, 2, 4, 8}); }

#include "append_nibbles.inc"

inline Ints count_bits(const Words (&w)[kPlanes + 1]) {
  uint8x16_t bytes = vcntq_u8((uint8x16_t)w[0]);
#pragma GCC unroll 8
  for (int i = 1; i <= kPlanes; ++i) bytes = vaddq_u8(bytes, vcntq_u8((uint8x16_t)w[i]));
  return (Ints)vpaddlq_u16(vpaddlq_u8(bytes));
}

inline Ints count_code_bits(const Words (&w)[kCodeWords]) {
  uint8x16_t bytes = vcntq_u8((uint8x16_t)w[0]);
  for (int i = 1; i < kCodeWords; ++i) bytes = vaddq_u8(bytes, vcntq_u8((uint8x16_t)w[i]));
  return (Ints)vpaddlq_u16(vpaddlq_u8(bytes));
}

#include "bytes.inc"
// After those.
#include "loops.inc"

}  // namespace

extern const Kernel kNeonKernel = THENAR_KERNEL("neon");

}  // namespace thenar
#endif
