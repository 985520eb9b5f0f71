// The floor: XOR and popcount of 120,000 pairs of 320 bits, in cache and with full vectors. It shares no code
// with the core. Each instruction set has a form or two, and the bench takes the fastest.
#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

constexpr int kRows = 375, kColumns = 320, kWords = 10;

// rows[row][word], columns[word][column]. The least distance of each column goes to `least`.
#define FLOOR(name, Vector, count)                                                                            \
  extern "C" void name(const uint32_t* rows, const uint32_t* columns, uint32_t* least) {                      \
    for (int first = 0; first < kColumns; first += sizeof(Vector) / 4) {                                      \
      Vector held[kWords], best = ~Vector{};                                                                  \
      for (int w = 0; w < kWords; ++w) std::memcpy(&held[w], columns + w * kColumns + first, sizeof(Vector)); \
      for (int row = 0; row < kRows; ++row) {                                                                 \
        Vector x[kWords];                                                                                     \
        for (int w = 0; w < kWords; ++w) x[w] = held[w] ^ rows[row * kWords + w];                             \
        const Vector distance = count(x);                                                                     \
        best = distance < best ? distance : best;                                                             \
      }                                                                                                       \
      std::memcpy(least + first, &best, sizeof best);                                                         \
    }                                                                                                         \
  }

typedef uint32_t Words4 __attribute__((vector_size(16)));
typedef uint32_t Words8 __attribute__((vector_size(32)));
typedef uint32_t Words16 __attribute__((vector_size(64)));

#define CARRY_SAVE(sum, carry, a, b, c) const auto sum = a ^ b ^ c, carry = (a & b) | ((a ^ b) & c)

#if defined(__AVX512VPOPCNTDQ__)
static inline Words16 pop(Words16 v) { return (Words16)_mm512_popcnt_epi32((__m512i)v); }
static inline Words16 plain512(const Words16* x) {
  return (pop(x[0]) + pop(x[1]) + pop(x[2])) + (pop(x[3]) + pop(x[4]) + pop(x[5])) + (pop(x[6]) + pop(x[7])) +
         (pop(x[8]) + pop(x[9]));
}
FLOOR(avx512_plain, Words16, plain512)

static inline Words16 saved512(const Words16* x) {
  Words16 ones = pop(x[9]), twos = {};
  for (int w = 0; w < 9; w += 3) {
    ones += pop((Words16)_mm512_ternarylogic_epi32((__m512i)x[w], (__m512i)x[w + 1], (__m512i)x[w + 2], 0x96));
    twos += pop((Words16)_mm512_ternarylogic_epi32((__m512i)x[w], (__m512i)x[w + 1], (__m512i)x[w + 2], 0xE8));
  }
  return ones + twos + twos;
}
FLOOR(avx512_carry_save, Words16, saved512)

#elif defined(__AVX2__)
static inline Words8 pop(Words8 v, int weight) {
  const __m256i table =
      (__m256i)(Words8{0x02010100, 0x03020201, 0x03020201, 0x04030302, 0x02010100, 0x03020201, 0x03020201, 0x04030302} *
                weight);
  return (Words8)_mm256_shuffle_epi8(table, (__m256i)(v & 0x0F0F0F0F)) +
         (Words8)_mm256_shuffle_epi8(table, (__m256i)(v >> 4 & 0x0F0F0F0F));
}
static inline Words8 widen(Words8 bytes) {
  return (Words8)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)bytes, _mm256_set1_epi8(1)), _mm256_set1_epi16(1));
}
static inline Words8 plain256(const Words8* x) {
  Words8 bytes = {};
  for (int w = 0; w < kWords; ++w) bytes += pop(x[w], 1);
  return widen(bytes);
}
FLOOR(avx2_plain, Words8, plain256)

static inline Words8 saved256(const Words8* x) {
  CARRY_SAVE(s0, c0, x[0], x[1], x[2]);
  CARRY_SAVE(s1, c1, x[3], x[4], x[5]);
  CARRY_SAVE(s2, c2, x[6], x[7], x[8]);
  CARRY_SAVE(ones, c3, s0, s1, s2);
  CARRY_SAVE(twos, fours, c0, c1, c2);
  return widen(pop(ones, 1) + pop(x[9], 1) + pop(c3, 2) + pop(twos, 2) + pop(fours, 4));
}
FLOOR(avx2_carry_save, Words8, saved256)

#elif defined(NEON)
static inline Words4 plain128(const Words4* x) {
  uint8x16_t bytes = vcntq_u8((uint8x16_t)x[0]);
  for (int w = 1; w < kWords; ++w) bytes = vaddq_u8(bytes, vcntq_u8((uint8x16_t)x[w]));
  return (Words4)vpaddlq_u16(vpaddlq_u8(bytes));
}
FLOOR(neon_plain, Words4, plain128)

#else
extern "C" void scalar_plain(const uint32_t* rows, const uint32_t* columns, uint32_t* least) {
  for (int column = 0; column < kColumns; ++column) {
    uint32_t words[kWords], best = ~0u;
    for (int w = 0; w < kWords; ++w) words[w] = columns[w * kColumns + column];
    uint64_t held[kWords / 2], other[kWords / 2];
    std::memcpy(held, words, sizeof held);
    for (int row = 0; row < kRows; ++row) {
      std::memcpy(other, rows + row * kWords, sizeof other);
      uint32_t distance = 0;
      for (int w = 0; w < kWords / 2; ++w) distance += __builtin_popcountll(held[w] ^ other[w]);
      best = distance < best ? distance : best;
    }
    least[column] = best;
  }
}
#endif

extern "C" void repeat(void (*form)(const uint32_t*, const uint32_t*, uint32_t*), int times, const uint32_t* rows,
                       const uint32_t* columns, uint32_t* least) {
  while (times--) form(rows, columns, least);
}
