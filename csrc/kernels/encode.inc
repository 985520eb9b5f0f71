// A neighbour reaches only two or three of the eight rows of cells, and the others are not visited.
void encode(const Neighbour* neighbours, int count, const CylinderShape& shape, uint64_t* layers) {
  constexpr int kSide = 8;
  constexpr int kVectors = kSide * kSide / kWidth;
  const float limit = 9 * shape.sigma * shape.sigma;
  const float falloff = static_cast<float>(-0.5 / maths::kLn2) / (shape.sigma * shape.sigma);
  const float per_cell = 1 / shape.cell;
  const float reach = 3 * shape.sigma * per_cell + 0.01f;  // cells, with room for rounding

  // Listing the visits first leaves the long loop with no branch to mispredict.
  uint8_t visitors[kSide + 1][kMostEncoded];
  int visits[kSide + 1] = {};
  const int span = std::min(static_cast<int>(2 * reach) + 1, kSide);
  for (int n = 0; n < count; ++n) {
    const float centre = neighbours[n].across * per_cell + 3.5f;
    const int first = std::max(static_cast<int>(centre - reach + 1025) - 1024, 0);
    for (int row = first; row < first + span; ++row) {
      const int list = std::min(row, kSide);
      visitors[list][visits[list]] = static_cast<uint8_t>(n);
      visits[list] += (row < kSide) & (row <= centre + reach);
    }
  }

  for (int layer = 0; layer < kLayers; ++layer) layers[layer] = 0;
  for (int v = 0; v < kVectors; ++v) {
    const Ints cell = lane_numbers() + v * kWidth;
    const Floats along = (to_floats(cell & 7) - 3.5f) * shape.cell;
    const Floats across = (to_floats(cell >> 3) - 3.5f) * shape.cell;
    const int row = v * kWidth / kSide;
    constexpr bool kOneRow = kWidth <= kSide;
    Floats sums[kLayers] = {};
    for (int i = 0; i < (kOneRow ? visits[row] : count); ++i) {
      const Neighbour& n = neighbours[kOneRow ? visitors[row][i] : i];
      const Floats dx = along - n.along;
      const Floats dy = across - n.across;
      const Floats square = dx * dx + dy * dy;
      const Floats weight = square <= limit ? power_of_two(square * falloff) : Floats{};
#pragma GCC unroll 5
      for (int layer = 0; layer < kLayers; ++layer) sums[layer] += weight * n.layers[layer];
    }
    for (int layer = 0; layer < kLayers; ++layer)
      layers[layer] |= uint64_t{lane_bits(sums[layer] >= shape.threshold)} << (v * kWidth);
  }
}
