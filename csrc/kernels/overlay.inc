struct Waves {
  Ints phase;  // at the points themselves
  Ints normal, period, clarity;
};

__attribute__((always_inline)) inline Waves waves_at(const WaveView& view, Floats x, Floats y, Ints wanted) {
  const Floats across = (x + 0.5f) * (1.f / view.cell);
  const Floats down = (0.5f - y) * (1.f / view.cell);
  const Ints inside = wanted & (across >= 0) & (down >= 0) & (across < splat(view.columns)) & (down < splat(view.rows));
  const Floats within_x = inside ? across : Floats{};
  const Floats within_y = inside ? down : Floats{};
  const Ints column = truncate(within_x);
  const Ints row = truncate(within_y);
  const Words cell = gather(view.cells, inside ? row * view.columns + column : Ints{} + view.rows * view.columns);
  const Floats rise = (within_x - to_floats(column) - 0.5f) * to_floats((Ints)(cell << 8) >> 24) +
                      (to_floats(row) + 0.5f - within_y) * to_floats((Ints)cell >> 24);
  const Ints bits = (Ints)(cell & 0xFFFF);
  return {(bits << 3) + truncate(rise * (1.f * view.cell / kSlopeUnit) + 65536.5f),
          bits >> THENAR_WAVE_NORMAL_SHIFT & 31, bits >> THENAR_WAVE_PERIOD_SHIFT & 15,
          bits >> THENAR_WAVE_CLARITY_SHIFT};
}

void sample_ridges(const TileRow& shared, uint32_t* samples, int stride) {
  constexpr int kNormalStep = 4;  // 256ths of a turn
  const TileRow tiles = shared;
  for (int row = 0; row < kTileSide; ++row)
    for (int first = 0; first < tiles.columns; first += kWidth) {
      const auto between = [&](const float* above, const float* below) __attribute__((always_inline)) {
        return load<Floats>(above + first) +
               (1.f * row / kTileSide) * (load<Floats>(below + first) - load<Floats>(above + first));
      };
      const Ints near = between(tiles.above.gap, tiles.below.gap) <= tiles.reach;
      if (!lane_bits(near)) continue;
      const Floats x = tiles.left + to_floats((lane_numbers() + first) * kSampleStep);
      const Waves a = waves_at(tiles.a, x, splat(tiles.top - row * kSampleStep), near);
      const Waves b = waves_at(tiles.b, between(tiles.above.x, tiles.below.x), between(tiles.above.y, tiles.below.y),
                               a.clarity > 0);
      const Ints expected = (tiles.mirrored ? 128 - kNormalStep * a.normal : kNormalStep * a.normal) +
                            truncate(between(tiles.above.turn, tiles.below.turn) + 512.5f);
      const Ints turn = size_of(((kNormalStep * b.normal - expected + 128) & 255) - 128);
      // A wave is the same with its normal reversed and its phase negated.
      const Ints reversed = turn > 64;
      const Ints flow = ((reversed ? 128 - turn : turn) + kNormalStep / 2) >> 2;
      const Ints poorer = at_most(a.clarity, b.clarity);
      const Ints joined = (a.phase & 255) | ((reversed ? -b.phase : b.phase) & 255) << sample::kPhaseBShift |
                          a.normal << sample::kNormalShift | at_most(flow, Ints{} + 7) << sample::kFlowShift |
                          at_most(size_of(b.period - a.period - tiles.period_steps), Ints{} + 7)
                              << sample::kPeriodShift |
                          (a.clarity + b.clarity - poorer) << sample::kClearerShift | poorer << sample::kPoorerShift;
      store(samples + row * stride + first, joined & (poorer > 0));
    }
}

// About (1 - cos) / 2 of an angle in 256ths of a turn, in cue units.
inline Ints departure(Words angle) {
  const Ints size = (Ints)((angle + 128) & 255) - 128;
  const Ints squared = size * size;
  return squared * (192 - size_of(size)) >> 12;
}

// Adds the cues of the line through three samples.
inline void add_line(Ints before, Ints middle, Ints after, Ints* cues) {
  // A wave is the same with its normal reversed and its phase negated.
  const auto aligned = [&](Ints neighbour, int shift) __attribute__((always_inline)) {
    const Ints apart = (neighbour >> sample::kNormalShift & 31) - (middle >> sample::kNormalShift & 31);
    const Words phase = (Words)neighbour >> shift;  // the bits above it overflow harmlessly
    return (apart > 16) | (apart < -16) ? -phase : phase;
  };
  const Words middle_a = (Words)middle;
  const Words middle_b = middle_a >> sample::kPhaseBShift;
  const Words rise_a = aligned(after, 0) - middle_a;
  const Words rise_b = aligned(after, sample::kPhaseBShift) - middle_b;
  const Words bend_a = rise_a + aligned(before, 0) - middle_a;
  const Words bend_b = rise_b + aligned(before, sample::kPhaseBShift) - middle_b;
  const Ints shared = (before != 0) & (middle != 0) & (after != 0);
  const Ints alike = departure(bend_a + bend_b) - departure(bend_a - bend_b);
  const Ints one_more = departure(bend_a) - departure(bend_b);
  cues[RidgeCue::kSlipped] += shared & departure(rise_a - rise_b);
  cues[RidgeCue::kBentAlike] += shared & (alike > 0) & alike;
  cues[RidgeCue::kBentOtherwise] -= shared & (alike < 0) & alike;
  cues[RidgeCue::kOnlyOneBent] += shared & size_of(one_more);
}

inline void add_point(Ints here, Ints* cues) {
  const Ints poorer = here >> sample::kPoorerShift;
  const Ints flow = here >> sample::kFlowShift & 7;
  cues[RidgeCue::kShared] += (poorer > 0) & kCueUnit;
  cues[RidgeCue::kFair] += (poorer > 1) & kCueUnit;
  cues[RidgeCue::kClear] += (poorer > 2) & kCueUnit;
  cues[RidgeCue::kOneClear] += ((here >> sample::kClearerShift & 3) > 2) & kCueUnit;
  cues[RidgeCue::kFlowDiffers] += flow * (kCueUnit / 8);
  cues[RidgeCue::kFlowCrosses] += (flow > 4) & kCueUnit;
  cues[RidgeCue::kPeriodDiffers] += (here >> sample::kPeriodShift & 7) * (kCueUnit / 8);
  cues[RidgeCue::kPhaseDiffers] += departure((Words)(here - (here >> sample::kPhaseBShift)));
}

void sum_ridge_cues(const uint32_t* samples, int stride, int columns, int32_t* sums) {
  for (int first = 0; first < columns; first += kWidth) {
    Ints cues[RidgeCue::kCount] = {};
    for (int row = 0; row < kTileSide; ++row) {
      const uint32_t* const at = samples + row * stride + first;
      const Ints here = load<Ints>(at);
      if (!lane_bits(here != 0)) continue;
      add_point(here, cues);
      Ints* of_span = cues + RidgeCue::kOfPoints;
      for (int span : kSpans) {
        for (int step : {span, span * stride}) add_line(load<Ints>(at - step), here, load<Ints>(at + step), of_span);
        of_span += RidgeCue::kPerSpan;
      }
    }
    for (int cue = 0; cue < RidgeCue::kCount; ++cue) store(sums + cue * columns + first, cues[cue]);
  }
}

void describe_tile(const float* cues, int tiles_in_row, uint8_t* inputs) {
  typedef uint8_t Inputs __attribute__((vector_size(kWidth)));
  constexpr float kAround[] = {0.3f, 0.4f, 0.3f};
  constexpr float kRootUnit = 110;  // the input for a cue of 1; most cues are small, and roots spread them over a byte
  const auto to_inputs = [](Floats values) __attribute__((always_inline)) {
    return __builtin_convertvector(truncate(least(root(values) * kRootUnit + 0.5f, splat(127))), Inputs);
  };
  uint8_t own[TileCue::kPadded];
  uint8_t around[TileCue::kPadded];
  for (int first = 0; first < TileCue::kPadded; first += kWidth) {
    Floats mean = {};
#pragma GCC unroll 9
    for (int k = 0; k < 9; ++k)
      mean += kAround[k % 3] * kAround[k / 3] *
              load<Floats>(cues + ((k / 3 - 1) * tiles_in_row + k % 3 - 1) * TileCue::kPadded + first);
    store(own + first, to_inputs(load<Floats>(cues + first)));
    store(around + first, to_inputs(mean));
  }
  __builtin_memcpy(inputs, own, TileCue::kCount);
  __builtin_memcpy(inputs + TileCue::kCount, around, TileCue::kCount);
}
