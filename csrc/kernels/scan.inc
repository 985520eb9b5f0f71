// Spare lanes get a norm that is not a number, which fails every later comparison.
inline Floats norm(Words tails) {
  const Ints count = (Ints)(tails >> kCountShift);
  return count > 0 ? root(to_floats(count)) : splat(__builtin_nanf(""));
}

void unpack(const Block* blocks, int count, Row* rows) {
  for (int first = 0; first < count; first += kLanes, ++blocks) {
    if (first + 3 * kLanes < count)
      for (size_t at = 0; at < sizeof(Block); at += 64)
        __builtin_prefetch(reinterpret_cast<const char*>(blocks + 3) + at);
    float norms[kLanes];
    for (int lane = 0; lane < kLanes; lane += kWidth) store(norms + lane, norm(load<Words>(blocks->tails + lane)));
    for (int lane = 0; lane < kLanes; ++lane, ++rows) {
#pragma GCC unroll 8
      for (int p = 0; p < kPlanes; ++p) rows->planes[p] = blocks->planes[p][lane];
      rows->tail_bits = blocks->tails[lane] & kTailBits;
      rows->place = blocks->places[lane];
      rows->norm = norms[lane];
      rows->number = first + lane;
    }
  }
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
    tails &= kTailBits;
    const Box gate = scan.gate.widen({0, 0});
    places = (load<Words>(scan.columns->places + lane) + (place::kGuards - gate.low)) | place::kGuards;
    extent = gate.extent;
  }

  // (1 - similarity) squared is the number of differing bits over the square of the summed norms.
  __attribute__((always_inline)) Floats differing(const Row& row) const {
    Words differences[kPlanes + 1];
#pragma GCC unroll 8
    for (int p = 0; p < kPlanes; ++p) differences[p] = planes[p] ^ row.planes[p];
    differences[kPlanes] = tails ^ row.tail_bits;
    return to_floats(count_bits(differences));
  }

  __attribute__((always_inline)) Floats scale(const Row& row) const { return (norms + row.norm) * (norms + row.norm); }
  __attribute__((always_inline)) Ints passes(const Row& row) const { return inside(places - row.place, extent); }

  __attribute__((always_inline)) Floats distance(const Row& row) const {
    return passes(row) ? least(differing(row) / scale(row), splat(1)) : splat(1);
  }
};

// The fractions are compared by cross-multiplying, which is quicker than dividing.
template <bool kGated>
inline void best_rows(const Scan scan, float* similarity, int32_t* best_row) {
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Columns columns(scan, lane);
    struct Best {
      Floats differing, scale;
      Words row;
    };
    const auto offer = [](Best& best, Ints wanted, const Best& other) __attribute__((always_inline)) {
      const Ints better = wanted & (other.differing * best.scale < best.differing * other.scale);
      best = {better ? other.differing : best.differing, better ? other.scale : best.scale,
              better ? other.row : best.row};
    };
    const auto visit = [&](Best& best, int i) __attribute__((always_inline)) {
      const Row& row = scan.rows[scan.chosen[i]];
      offer(best, kGated ? columns.passes(row) : ~Ints{},
            {columns.differing(row), columns.scale(row), Words{} + row.number});
    };
    Best even{splat(1), splat(1), Words{}};
    Best odd = even;  // two chains hide the latency of each comparison
    for (int i = 0; i + 1 < scan.count; i += 2) {
      visit(even, i);
      visit(odd, i + 1);
    }
    if (scan.count % 2) visit(even, scan.count - 1);
    offer(even, ~Ints{}, odd);
    store(similarity + lane, 1.f - root(least(even.differing / even.scale, splat(1))));
    store(best_row + lane, even.row);
  }
}

void best(const Scan& scan, float* similarity, int32_t* row) {
  scan.gate.open() ? best_rows<false>(scan, similarity, row) : best_rows<true>(scan, similarity, row);
}

void best_and_sums(const Scan& shared, float* similarity, int32_t* best_row, int32_t* row_sums, int32_t* column_sums) {
  const Scan scan = shared;
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Columns columns(scan, lane);
    Floats nearest = splat(1);
    Ints rows = {};
    Ints sums = {};
    for (int i = 0; i < scan.count; ++i) {
      const int row = scan.chosen[i];
      const Floats distance = columns.distance(scan.rows[row]);
      const Ints scaled = truncate((1.f - root(distance)) * kSumScale + 0.5f);
      rows = distance < nearest ? Ints{} + row : rows;
      nearest = least(distance, nearest);
      sums += scaled;
      row_sums[row] += lane_sum(scaled);
    }
    store(similarity + lane, 1.f - root(nearest));
    store(best_row + lane, rows);
    store(column_sums + lane, sums);
  }
}

int hits(const Scan& shared, const int32_t* row_sums, const int32_t* column_sums, float others, float bar, Hit* out) {
  const Scan scan = shared;
  const float per_sum = 1 / (kSumScale * others);
  const float per_own = 2 / others;
  int found = 0;
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Columns columns(scan, lane);
    const Floats rest = 1.f - to_floats(load<Ints>(column_sums + lane)) * per_sum;
    for (int i = 0; i < scan.count; ++i) {
      const uint16_t row = scan.chosen[i];
      const Floats similarity = 1.f - root(columns.distance(scan.rows[row]));
      const Floats normalised = (rest - row_sums[row] * per_sum + similarity * per_own) * similarity;
      for (uint32_t bits = lane_bits(normalised >= bar); bits; bits &= bits - 1) {
        const int at = __builtin_ctz(bits);
        out[found++] = {row, static_cast<uint16_t>(lane + at), normalised[at]};
      }
    }
  }
  return found;
}
