int within(const float* values, int count, float low, float high, uint16_t* chosen) {
  constexpr int kAtOnce = 64;  // few are chosen, so they are taken from a mask one by one
  int found = 0;
  for (int first = 0; first < count; first += kAtOnce) {
    uint64_t bits = 0;
    for (int i = 0; i < std::min(kAtOnce, count - first); i += kWidth) {
      const Floats some = load<Floats>(values + first + i);
      bits |= uint64_t{lane_bits((some >= low) & (some < high))} << i;
    }
    for (; bits; bits &= bits - 1) chosen[found++] = static_cast<uint16_t>(first + __builtin_ctzll(bits));
  }
  return found;
}

void rank(const uint64_t* keys, int count, int32_t* ranks) {
  constexpr int kAtOnce = (kWidth + 1) / 2;
  typedef int64_t Keys __attribute__((vector_size(8 * kAtOnce)));  // the top bit of a key is never set
  for (int first = 0; first < count; first += 2 * kAtOnce) {
    uint64_t some[2 * kAtOnce];
    for (int i = 0; i < 2 * kAtOnce; ++i) some[i] = keys[first + i < count ? first + i : 0];
    const Keys own[2] = {load<Keys>(some), load<Keys>(some + kAtOnce)};
    Keys above[2] = {};
    for (int k = 0; k < count; ++k)
      for (int v = 0; v < 2; ++v) above[v] = own[v] < static_cast<int64_t>(keys[k]) ? above[v] + 1 : above[v];
    for (int i = 0; i < 2 * kAtOnce && first + i < count; ++i)
      ranks[first + i] = static_cast<int32_t>(above[i / kAtOnce][i % kAtOnce]);
  }
}
