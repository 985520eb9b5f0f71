// The input for a smoothed sum, which may be negative.
inline Ints centred(Floats sum) {
  const Floats value = 1.f * kMiddleInput + sum * (1.f / SkinView::kSmoothing);
  return truncate(least(greatest(value + 0.5f, Floats{}), splat(127)));
}

inline Ints on_mask(const SkinView& skin, Floats x, Floats y) {
  const Words column = (Words)((truncate(x) - skin.mask_left) >> skin.mask_shift);
  const Words row = (Words)((truncate(y) - skin.mask_top) >> skin.mask_shift);
  const Ints inside =
      (column < static_cast<uint32_t>(skin.mask_columns)) & (row < static_cast<uint32_t>(skin.mask_rows));
  const Ints cell = inside & (Ints)(row * skin.mask_columns + column);
  return inside & -(Ints)(gather(skin.mask, cell >> 5) >> (cell & 31) & 1);
}

void describe_disc(const SkinView& shared, const Disc& disc, const DiscPose& given, const float* minutiae,
                   uint8_t* inputs) {
  const SkinView skin = shared;
  const DiscPose pose = given;
  constexpr int kParts = 4 * Disc::kStride * Disc::kStride;
  uint8_t square[kParts];
  for (int k = 0; k < kParts; ++k) {
    const float middle = k % 4 == 1 || k % 4 == 2 ? kMiddleInput : 0;
    square[k] = static_cast<uint8_t>(std::min(std::max(static_cast<int>(minutiae[k] + middle + 0.5f), 0), 127));
  }

  uint32_t of_mask[kSampledCells], of_ridges[kSampledCells];
  int32_t places[kSampledCells];
  for (int first = 0; first < kSampledCells; first += kWidth) {
    const Floats along = pose.scale * load<Floats>(disc.along + first);
    const Floats across = pose.scale * pose.sense * load<Floats>(disc.across + first);
    const Floats x = pose.x + along * pose.turn.cos - across * pose.turn.sin;
    const Floats y = pose.y - along * pose.turn.sin - across * pose.turn.cos;
    const Words column = (Words)truncate(x * skin.cells_per_px + 1);
    const Words row = (Words)truncate(y * skin.cells_per_px + 1);
    const Ints inside = (column < static_cast<uint32_t>(skin.columns)) & (row < static_cast<uint32_t>(skin.rows));
    store(places + first, inside & (Ints)(2 * (row * skin.columns + column + 1)));
    store(of_mask + first, on_mask(skin, x, y));
  }
  uint32_t lowers[kSampledCells], uppers[kSampledCells];
  for (int cell = 0; cell < kSampledCells; ++cell) {
    lowers[cell] = skin.ridges[places[cell]];
    uppers[cell] = skin.ridges[places[cell] + 1];
  }
  for (int first = 0; first < kSampledCells; first += kWidth) {
    const Words on_skin = load<Words>(of_mask + first);
    const Words lower = load<Words>(lowers + first) & on_skin;
    const Words upper = load<Words>(uppers + first) & on_skin;
    const Ints clarity = (Ints)(lower & 0xFFFF);
    const Floats cos = to_floats((Ints)lower >> 16);
    const Floats sin = to_floats((Ints)(upper << 16) >> 16);
    const Floats period = to_floats((Ints)upper >> 16) - pose.enlarged * to_floats(clarity);
    store(of_mask + first, on_skin & kMiddleInput << 24);
    store(of_ridges + first, (Ints)((Words)clarity / SkinView::kSmoothing) |
                                 centred(cos * pose.doubled.cos + sin * pose.doubled.sin) << 8 |
                                 centred(pose.sense * (sin * pose.doubled.cos - cos * pose.doubled.sin)) << 16 |
                                 centred(period) << 24);
  }
  for (int cell = 0; cell < kSampledCells; ++cell) {
    store(inputs + 8 * cell, load<uint32_t>(square + 4 * disc.index[cell]) | of_mask[cell]);
    store(inputs + 8 * cell + 4, of_ridges[cell]);
  }
}
