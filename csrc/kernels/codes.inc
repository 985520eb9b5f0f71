constexpr int kSumLanes = sizeof(Sums) / sizeof(int32_t);
constexpr int kSumVectors = kWidth == kLanes ? 4 : 2;  // as many as the registers hold, for each sample

using SumTile = Sums[kSamplesAtOnce][kSumVectors];

// Sets each sum to add(sum, four inputs of its sample, their weights), for the inputs from `first` to `end`.
template <class Add>
__attribute__((always_inline)) inline void each_four(SumTile& sums, const uint8_t* inputs, int stride,
                                                     const int8_t* weights, int first, int end, Add add) {
#pragma GCC unroll 4
  for (int input = first; input < end; input += 4)
#pragma GCC unroll 4
    for (int s = 0; s < kSamplesAtOnce; ++s) {
      const Sums four = Sums{} + load<int32_t>(inputs + s * stride + input);
#pragma GCC unroll 4
      for (int v = 0; v < kSumVectors; ++v)
        sums[s][v] = add(sums[s][v], four, load<Sums>(weights + input * kOutputsAtOnce + v * sizeof(Sums)));
    }
}

void apply_layer(const Layer& shared, const uint8_t* inputs, int samples, int32_t* outputs) {
  const Layer layer = shared;
  for (int first = 0; first < layer.outputs; first += kSumVectors * kSumLanes) {
    const int within = first % kOutputsAtOnce;
    const int8_t* const weights = layer.weights + (first - within) * layer.inputs + 4 * within;
    for (int sample = 0; sample < samples; sample += kSamplesAtOnce) {
      const uint8_t* const own = inputs + sample * layer.inputs;
      SumTile sums;
      for (auto& of_sample : sums)
        for (int v = 0; v < kSumVectors; ++v) of_sample[v] = load<Sums>(layer.biases + first + v * kSumLanes);
      int input = 0;
#ifdef THENAR_WIDENS_SLOWLY
      const uint8_t* narrow = layer.narrow + first / kPatch * (layer.inputs / kPatch);
      for (; input + kPatch <= layer.inputs; input += kPatch) {
        if (!*narrow++) {
          each_four(sums, own + input, layer.inputs, weights + input * kOutputsAtOnce, 0, kPatch, add_products);
          continue;
        }
        SumTile halves = {};
        each_four(halves, own + input, layer.inputs, weights + input * kOutputsAtOnce, 0, kPatch, add_narrow_products);
#pragma GCC unroll 4
        for (int s = 0; s < kSamplesAtOnce; ++s)
#pragma GCC unroll 4
          for (int v = 0; v < kSumVectors; ++v) sums[s][v] += widened(halves[s][v]);
      }
#endif
      each_four(sums, own, layer.inputs, weights, input, layer.inputs, add_products);
      for (int s = 0; s < kSamplesAtOnce; ++s)
        for (int v = 0; v < kSumVectors; ++v)
          store(outputs + (sample + s) * layer.outputs + first + v * kSumLanes, sums[s][v]);
    }
  }
}

void activate(const int32_t* __restrict sums, int count, uint8_t* __restrict inputs) {
  for (int k = 0; k < count; ++k) inputs[k] = static_cast<uint8_t>(std::clamp(sums[k] >> kHiddenShift, 0, 127));
}

void signs(const int32_t* sums, int count, uint32_t* words) {
  for (int word = 0; word < count; ++word) words[word] = 0;
  for (int bit = 0; bit < 32 * count; bit += kWidth)
    words[bit / 32] |= lane_bits(load<Ints>(sums + bit) > 0) << bit % 32;
}

void nearest_codes(const Code& shared, const CodeBlock* blocks, int count, uint32_t* nearest) {
  const Code code = shared;
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    Ints best = Ints{} + INT32_MAX;
    Ints indices = lane_numbers() + lane;
    const auto nearer_with = [&](const CodeBlock& block) __attribute__((always_inline)) {
      Words differences[kCodeWords];
#pragma GCC unroll 4
      for (int w = 0; w < kCodeWords; ++w) differences[w] = load<Words>(block.planes[w] + lane) ^ code.words[w];
      const Ints key = count_code_bits(differences) << kDistanceShift | indices;
      return key < best ? key : best;
    };
    for (int block = 0; block < count / kLanes; ++block, indices += kLanes) best = nearer_with(blocks[block]);
    if (count % kLanes) best = indices < count ? nearer_with(blocks[count / kLanes]) : best;
    store(nearest + lane, best);
  }
}
