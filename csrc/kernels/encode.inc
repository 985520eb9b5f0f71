void encode(const Neighbour* neighbours, int count, const CylinderShape& shape, uint64_t* layers) {
  constexpr int kCells = 64;
  constexpr int kAtOnce = kWidth == 16 ? 4 : 2;  // as many sums as stay in registers
  const float limit = 9 * shape.sigma * shape.sigma;
  const float falloff = static_cast<float>(-0.5 / maths::kLn2) / (shape.sigma * shape.sigma);
  for (int layer = 0; layer < kLayers; ++layer) layers[layer] = 0;
  for (int first = 0; first < kCells; first += kAtOnce * kWidth) {
    Floats along[kAtOnce];
    Floats across[kAtOnce];
    Floats sums[kAtOnce][kLayers] = {};
    for (int v = 0; v < kAtOnce; ++v) {
      const Ints cell = lane_numbers() + (first + v * kWidth);
      along[v] = (to_floats(cell & 7) - 3.5f) * shape.cell;
      across[v] = (to_floats(cell >> 3) - 3.5f) * shape.cell;
    }
    for (const Neighbour* n = neighbours; n != neighbours + count; ++n)
#pragma GCC unroll 4
      for (int v = 0; v < kAtOnce; ++v) {
        const Floats dx = along[v] - n->along;
        const Floats dy = across[v] - n->across;
        const Floats square = dx * dx + dy * dy;
        const Floats weight = square <= limit ? power_of_two(square * falloff) : Floats{};
#pragma GCC unroll 5
        for (int layer = 0; layer < kLayers; ++layer) sums[v][layer] += weight * n->layers[layer];
      }
    for (int v = 0; v < kAtOnce; ++v)
      for (int layer = 0; layer < kLayers; ++layer)
        layers[layer] |= uint64_t{lane_bits(sums[v][layer] >= shape.threshold)} << (first + v * kWidth);
  }
}
