#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/target.h"

THENAR_BEGIN_TARGET("avx2,popcnt")
namespace thenar {
namespace {

#define THENAR_HAS_AVX
#define THENAR_COUNTS_SLOWLY
#define THENAR_WIDENS_SLOWLY
constexpr int kWidth = 8;
#include "vectors.inc"

inline Floats root(Floats v) { return _mm256_sqrt_ps(v); }
inline Floats least(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats greatest(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline uint32_t lane_bits(Ints mask) { return _mm256_movemask_ps((__m256)mask); }

// On a Zen 3, the instruction for this is slower.
inline Words gather(const uint32_t* words, Ints at) {
  return Words{words[at[0]], words[at[1]], words[at[2]], words[at[3]],
               words[at[4]], words[at[5]], words[at[6]], words[at[7]]};
}

inline int32_t lane_sum(Ints v) {
  __m128i sum = _mm_add_epi32(_mm256_castsi256_si128((__m256i)v), _mm256_extracti128_si256((__m256i)v, 1));
  sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4E));
  return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xB1)));
}

#include "append_nibbles.inc"

// Three bits added up, at every position.
struct Added {
  Words sum, carry;
};

inline Added carry_save(Words a, Words b, Words c) { return {a ^ b ^ c, (a & b) | ((a ^ b) & c)}; }

// The bits of each byte, times `kWeight`, by table look-up on its nibbles.
template <char kWeight>
inline Words count_bytes(Words w) {
  constexpr char a = kWeight;
  constexpr char b = 2 * kWeight;
  constexpr char c = 3 * kWeight;
  constexpr char d = 4 * kWeight;
  const __m256i table = _mm256_setr_epi8(0, a, a, b, a, b, b, c, a, b, b, c, b, c, c, d,  //
                                         0, a, a, b, a, b, b, c, a, b, b, c, b, c, c, d);
  return (Words)_mm256_shuffle_epi8(table, (__m256i)(w & 0x0F0F0F0F)) +
         (Words)_mm256_shuffle_epi8(table, (__m256i)(w >> 4 & 0x0F0F0F0F));
}

typedef uint8_t Bytes __attribute__((vector_size(32)));
inline uint64_t byte_bits(Bytes mask) { return static_cast<uint32_t>(_mm256_movemask_epi8((__m256i)mask)); }

using Sums = Ints;

// Each sum is kept as two halves of 16 bits, until it is widened.
inline Sums add_narrow_products(Sums halves, Sums inputs, Sums weights) {
  __m256i added = _mm256_add_epi16((__m256i)halves, _mm256_maddubs_epi16((__m256i)inputs, (__m256i)weights));
  asm("" : "+x"(added));  // or GCC regroups the additions, and runs out of registers
  return (Sums)added;
}

inline Sums widened(Sums halves) { return (Sums)_mm256_madd_epi16((__m256i)halves, _mm256_set1_epi16(1)); }

inline Sums add_products(Sums sums, Sums inputs, Sums weights) {
  return sums + widened((Sums)_mm256_maddubs_epi16((__m256i)inputs, (__m256i)weights));
}

inline Ints sum_of_bytes(Words bytes) { return add_products(Sums{}, (Sums)bytes, Sums{} + 0x01010101); }

inline Ints count_code_bits(const Words (&w)[kCodeWords]) {
  const Added three = carry_save(w[0], w[1], w[2]);
  return sum_of_bytes(count_bytes<1>(three.sum) + count_bytes<2>(three.carry) + count_bytes<1>(w[3]));
}

// Each three words become two differences and a sum. That survives the XOR of two cylinders, and is most of an adder.
inline void recode(Words (&w)[kPlanes + 1]) {
  for (int i = 0; i <= kPlanes; i += 3) {
    const Words sum = w[i] ^ w[i + 1] ^ w[i + 2];
    w[i + 1] ^= w[i];
    w[i + 2] ^= w[i];
    w[i] = sum;
  }
}

// Counting is slow without an instruction for it, so carry-save adders first turn nine recoded words into four.
inline Ints count_bits(const Words (&w)[kPlanes + 1]) {
  const Added a{w[0], (w[1] | w[2]) ^ w[0]};
  const Added b{w[3], (w[4] | w[5]) ^ w[3]};
  const Added c{w[6], (w[7] | w[8]) ^ w[6]};
  const Added ones = carry_save(a.sum, b.sum, c.sum);
  const Added twos = carry_save(a.carry, b.carry, c.carry);
  const Words bytes =
      count_bytes<1>(ones.sum) + count_bytes<2>(ones.carry) + count_bytes<2>(twos.sum) + count_bytes<4>(twos.carry);
  return sum_of_bytes(bytes);
}

#include "loops.inc"

}  // namespace

extern const Kernel kAvx2Kernel = THENAR_KERNEL("avx2");

}  // namespace thenar
THENAR_END_TARGET
#endif
