#if defined(__x86_64__)
// GCC 12 takes its own intrinsics' placeholders for uninitialised values.
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>

#include "kernels/target.h"

THENAR_BEGIN_TARGET("avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq,avx512vnni,popcnt")
namespace thenar {
namespace {

#define THENAR_HAS_AVX
constexpr int kWidth = 16;
#include "vectors.inc"

inline Floats root(Floats v) { return _mm512_sqrt_ps(v); }
inline Floats least(Floats a, Floats b) { return _mm512_min_ps(a, b); }
inline Floats greatest(Floats a, Floats b) { return _mm512_max_ps(a, b); }
inline uint32_t lane_bits(Ints mask) { return _mm512_movepi32_mask((__m512i)mask); }
inline int32_t lane_sum(Ints v) { return _mm512_reduce_add_epi32((__m512i)v); }

inline Words gather(const uint32_t* words, Ints at) { return (Words)_mm512_i32gather_epi32((__m512i)at, words, 4); }

inline int append_lanes(Ints mask, int first, uint16_t* out) {
  const __mmask16 bits = lane_bits(mask);
  store(out, _mm512_cvtepi32_epi16(_mm512_maskz_compress_epi32(bits, (__m512i)(lane_numbers() + first))));
  return __builtin_popcount(bits);
}

inline Ints count_bits(const Words (&w)[kPlanes + 1]) {
  Ints n[kPlanes + 1];
#pragma GCC unroll 9
  for (int i = 0; i <= kPlanes; ++i) n[i] = (Ints)_mm512_popcnt_epi32((__m512i)w[i]);
  return ((n[0] + n[1]) + (n[2] + n[3])) + ((n[4] + n[5]) + (n[6] + n[7])) + n[8];
}

inline Ints count_code_bits(const Words (&w)[kCodeWords]) {
  const auto count = [&](int i) __attribute__((always_inline)) { return (Ints)_mm512_popcnt_epi32((__m512i)w[i]); };
  return (count(0) + count(1)) + (count(2) + count(3));
}

typedef uint8_t Bytes __attribute__((vector_size(64)));
inline uint64_t byte_bits(Bytes mask) { return _mm512_movepi8_mask((__m512i)mask); }

using Sums = Ints;

inline Sums add_products(Sums sums, Sums inputs, Sums weights) {
  return (Sums)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)inputs, (__m512i)weights);
}

#include "loops.inc"

}  // namespace

extern const Kernel kAvx512Kernel = THENAR_KERNEL("avx512");

}  // namespace thenar
THENAR_END_TARGET
#endif
