// Spare lanes get a norm that is not a number, which fails every later comparison.
inline Floats norm(Words tails) {
  const Ints count = (Ints)(tails >> kCountShift);
  return count > 0 ? root(to_floats(count)) : splat(__builtin_nanf(""));
}

void norms(const Block* blocks, int count, float* out) {
  for (int i = 0; i < count; i += kWidth) store(out + i, norm(load<Words>(blocks[i / kLanes].tails + i % kLanes)));
}

// `offsets` are places with their guard bits set, less a box's low corner. Past the extent, a field
// carries into its guard.
inline Ints inside(Words offsets, uint32_t extent) {
  return (((offsets & place::kFields) + (place::kFields - extent)) & place::kGuards) == 0;
}

int choose(const Block* rows, int count, Box box, uint16_t* chosen) {
  int found = 0;
  for (int first = 0; first < count; first += kLanes, ++rows)
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      const Words offsets = load<Words>(rows->places + lane) + (place::kGuards - box.low);
      found += append_lanes(inside(offsets, box.extent), first + lane, chosen + found);
    }
  while (found && chosen[found - 1] >= count) --found;
  return found;
}

// Some columns of a scan, held in registers while the rows go by.
struct Columns {
  Words planes[kPlanes], tails, places;
  Floats norms;
  uint32_t extent;

  Columns(const Scan& scan, int lane) {
    for (int p = 0; p < kPlanes; ++p) planes[p] = load<Words>(scan.columns->planes[p] + lane);
    tails = load<Words>(scan.columns->tails + lane);
    norms = norm(tails);
    const Box gate = scan.gate.widen({0, 0});
    places = (load<Words>(scan.columns->places + lane) + (place::kGuards - gate.low)) | place::kGuards;
    extent = gate.extent;
  }

  // (1 - similarity) squared, which ranks pairs without a square root.
  __attribute__((always_inline)) Floats distance(const Scan& scan, unsigned row) const {
    const Block& block = scan.rows[row / kLanes];
    Words differences[kPlanes + 1];
#pragma GCC unroll 8
    for (int p = 0; p < kPlanes; ++p) differences[p] = planes[p] ^ block.planes[p][row % kLanes];
    differences[kPlanes] = (tails ^ block.tails[row % kLanes]) & kTailBits;
    const Floats sum = norms + scan.row_norms[row];
    return to_floats(count_bits(differences)) / (sum * sum);
  }

  __attribute__((always_inline)) Floats gated_distance(const Scan& scan, unsigned row) const {
    const Words offsets = places - scan.rows[row / kLanes].places[row % kLanes];
    return inside(offsets, extent) ? distance(scan, row) : splat(1);
  }
};

template <bool kGated, bool kSums>
inline void best_rows(const Scan scan, float* similarity, int32_t* best_row, int32_t* row_sums, int32_t* column_sums) {
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Columns columns(scan, lane);
    Floats nearest = splat(1);
    Ints rows = {}, sums = {};
    for (int i = 0; i < scan.count; ++i) {
      const int row = scan.chosen[i];
      const Floats distance = kGated ? columns.gated_distance(scan, row) : columns.distance(scan, row);
      rows = distance < nearest ? Ints{} + row : rows;
      nearest = least(distance, nearest);
      if (kSums) {
        const Ints scaled = truncate((1.f - root(least(distance, splat(1)))) * kSumScale + 0.5f);
        sums += scaled;
        row_sums[row] += lane_sum(scaled);
      }
    }
    store(similarity + lane, 1.f - root(nearest));
    store(best_row + lane, rows);
    if (kSums) store(column_sums + lane, sums);
  }
}

void best(const Scan& scan, float* similarity, int32_t* row) {
  if (scan.gate.open()) return best_rows<false, false>(scan, similarity, row, nullptr, nullptr);
  best_rows<true, false>(scan, similarity, row, nullptr, nullptr);
}

void best_and_sums(const Scan& scan, float* similarity, int32_t* row, int32_t* row_sums, int32_t* column_sums) {
  best_rows<true, true>(scan, similarity, row, row_sums, column_sums);
}

int hits(const Scan& shared, const int32_t* row_sums, const int32_t* column_sums, float others, float bar, Hit* out) {
  const Scan scan = shared;
  const float per_sum = 1 / (kSumScale * others), per_own = 2 / others;
  int found = 0;
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Columns columns(scan, lane);
    const Floats rest = 1.f - to_floats(load<Ints>(column_sums + lane)) * per_sum;
    for (int i = 0; i < scan.count; ++i) {
      const uint16_t row = scan.chosen[i];
      const Floats similarity = 1.f - root(columns.gated_distance(scan, row));
      const Floats normalised = (rest - row_sums[row] * per_sum + similarity * per_own) * similarity;
      for (uint32_t bits = lane_bits(normalised >= bar); bits; bits &= bits - 1) {
        const int at = __builtin_ctz(bits);
        out[found++] = {row, static_cast<uint16_t>(lane + at), normalised[at]};
      }
    }
  }
  return found;
}
