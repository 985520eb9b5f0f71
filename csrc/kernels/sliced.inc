// Swaps the two quarters off the diagonal in every square of 2 * kHalf bits a side.
template <int kHalf>
__attribute__((always_inline)) inline void swap_quarters(Words& low, Words& high) {
  constexpr uint32_t kLowBits = UINT32_MAX / ((1u << kHalf) + 1);
  const Words kept = (low & kLowBits) | (high << kHalf & ~kLowBits);
  high = (low >> kHalf & kLowBits) | (high & ~kLowBits);
  low = kept;
}

// Transposes 32 x 32 bits in each lane, in two passes that each fit the registers.
template <class Word>
__attribute__((always_inline)) inline void transpose(Word word, int lane, uint32_t (*out)[kLanes]) {
  for (int k = 0; k < 8; ++k) {
    Words w[4] = {word(k), word(k + 8), word(k + 16), word(k + 24)};
    swap_quarters<16>(w[0], w[2]);
    swap_quarters<16>(w[1], w[3]);
    swap_quarters<8>(w[0], w[1]);
    swap_quarters<8>(w[2], w[3]);
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) store(out[k + 8 * i] + lane, w[i]);
  }
  for (int k = 0; k < 32; k += 8) {
    Words w[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) w[i] = load<Words>(out[k + i] + lane);
#pragma GCC unroll 4
    for (int i : {0, 1, 2, 3}) swap_quarters<4>(w[i], w[i + 4]);
#pragma GCC unroll 4
    for (int i : {0, 1, 4, 5}) swap_quarters<2>(w[i], w[i + 2]);
#pragma GCC unroll 4
    for (int i : {0, 2, 4, 6}) swap_quarters<1>(w[i], w[i + 1]);
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) store(out[k + i] + lane, w[i]);
  }
}

void slice(const Block* blocks, int count, Slab& slab) {
  static const Block empty{};
  const auto block = [&](int k) { return k < count ? blocks + k : &empty; };
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    for (int p = 0; p < kPlanes; ++p)
      transpose([&](int k) { return load<Words>(block(k)->planes[p] + lane); }, lane, slab.bits + 32 * p);
    const auto head_start = [&](int k) {
      const Ints set = (Ints)(load<Words>(block(k)->tails + lane) >> kCountShift);
      const Ints start = (kMostTally - kSampledBits) - (set >> 2);
      return (Words)((set > 0) & (start > 0) & start);
    };
    transpose(head_start, lane, slab.head_start);
  }
}

// Adds two bits to each tally, and returns the carries.
__attribute__((always_inline)) inline Words add_bits(Words& digit, Words a, Words b) {
  const Added added = carry_save(digit, a, b);
  digit = added.sum;
  return added.carry;
}

// Harley and Seal's adder: takes 2^kLevel bits into the lower digits, and returns the carries out of them.
template <int kLevel>
__attribute__((always_inline)) inline Words add_planes(Words* digits, const Slab& slab, const uint8_t* bits, int lane) {
  if constexpr (kLevel == 0) {
    return load<Words>(slab.bits[*bits] + lane);
  } else {
    const Words a = add_planes<kLevel - 1>(digits, slab, bits, lane);
    const Words b = add_planes<kLevel - 1>(digits, slab, bits + (1 << (kLevel - 1)), lane);
    return add_bits(digits[kLevel - 1], a, b);
  }
}

void nearest(const Slab& slab, int first, const Landmark* rows, int count, Nearest* nearest) {
  Ints best[kRowsAtOnce] = {};
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    Words tallies[kRowsAtOnce][kDigits];
    for (int r = 0; r < kRowsAtOnce; ++r) {
      Words digits[kDigits] = {};
#pragma GCC unroll 5
      for (int d = 0; d < kDigits - 1; ++d) digits[d] = load<Words>(slab.head_start[d] + lane);
      digits[kDigits - 1] = add_planes<kDigits - 1>(digits, slab, rows[std::min(r, count - 1)].bits, lane);
#pragma GCC unroll 6
      for (int d = 0; d < kDigits; ++d) tallies[r][d] = digits[d];
    }
    // Each lane finds the greatest of its 32 tallies, digit by digit from the top.
    Words leaders[kRowsAtOnce];
    Ints greatest[kRowsAtOnce] = {};
#pragma GCC unroll 8
    for (Words& all : leaders) all = ~Words{};
#pragma GCC unroll 6
    for (int d = kDigits - 1; d >= 0; --d)
#pragma GCC unroll 8
      for (int r = 0; r < kRowsAtOnce; ++r) {
        const Words staying = leaders[r] & tallies[r][d];
        const Ints any = staying != 0;
        leaders[r] = any ? staying : leaders[r];
        greatest[r] = any ? greatest[r] | 1 << d : greatest[r];
      }
#pragma GCC unroll 8
    for (int r = 0; r < kRowsAtOnce; ++r) {
      const Ints block = ((Ints)to_floats((Ints)(leaders[r] & -leaders[r])) >> 23 & 255) - 127;  // its exponent
      const Ints key = greatest[r] << 16 | block << 4 | (lane_numbers() + lane);
      best[r] = key > best[r] ? key : best[r];
    }
  }
  for (int r = 0; r < count; ++r) nearest[r] = std::max(nearest[r], lane_max(best[r]) + first);
}

void vote(const uint32_t* places, const int32_t* weights, int count, Box near, int32_t* votes) {
  for (int first = 0; first < count; first += kWidth) {
    const Words own = (load<Words>(places + first) + (place::kGuards - near.low)) | place::kGuards;
    Ints sum = {};
    for (int k = 0; k < count; ++k) sum = inside(own - places[k], near.extent) ? sum + weights[k] : sum;
    store(votes + first, sum);
  }
}
