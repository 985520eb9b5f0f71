NeighbourSums count_neighbours(const Crowd& crowd, int own, const Span* spans, int count) {
  constexpr int kLikeDirection = 65536 / 8;  // 45 degrees
  constexpr int kCountBits = 16;
  Ints counts = {};
  Ints alike = {};
  Ints bend = {};
  for (const Span* span = spans; span != spans + count; ++span) {
    int first = span->first;
    do {  // once at least, which is as a rule enough and so is well predicted
      const Ints dx = at_most(size_of(load<Ints>(crowd.x + first) - crowd.x[own]), Ints{} + kCrowdRadius);
      const Ints dy = at_most(size_of(load<Ints>(crowd.y + first) - crowd.y[own]), Ints{} + kCrowdRadius);
      const Ints closeness = kCrowdRadius * kCrowdRadius - dx * dx - dy * dy;
      const Ints near = (closeness > 0) & (lane_numbers() + first < span->end);
      const Ints touches = closeness >= kCrowdRadius * kCrowdRadius - kTouching * kTouching;
      const Words turn = (Words)(load<Ints>(crowd.direction + first) - crowd.direction[own]) << 16;
      counts += near & (1 + (touches & 1 << kCountBits));
      alike += near & (size_of((Ints)turn >> 16) < kLikeDirection) & closeness;
      bend += near & size_of((Ints)(turn << 1) >> 16);
      if (first - span->first > kMaxNearby && lane_sum(counts) % (1 << kCountBits) >= kMaxNearby) break;
    } while ((first += kWidth) < span->end);
  }
  const int both = lane_sum(counts);
  return {both % (1 << kCountBits), both >> kCountBits, lane_sum(alike), lane_sum(bend)};
}
