int within(const float* values, int count, float low, float high, uint16_t* chosen) {
  int found = 0;
  for (int first = 0; first < count; first += kWidth) {
    const Floats some = load<Floats>(values + first);
    found += append_lanes((some >= low) & (some < high), first, chosen + found);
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
