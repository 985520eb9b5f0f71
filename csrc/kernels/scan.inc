// Spare lanes get a norm that is not a number, which fails every later comparison.
inline Floats norm(Words tails) {
  const Ints count = (Ints)(tails >> kCountShift);
  return count > 0 ? root(to_floats(count)) : splat(__builtin_nanf(""));
}

__attribute__((always_inline)) inline void load_words(const Block& block, int lane, Words (&words)[kPlanes + 1]) {
#pragma GCC unroll 8
  for (int p = 0; p < kPlanes; ++p) words[p] = load<Words>(block.planes[p] + lane);
  words[kPlanes] = load<Words>(block.tails + lane) & kTailBits;
  recode(words);
}

void unpack(const Block* blocks, int count, Row* rows) {
  for (int first = 0; first < count; first += kLanes, ++blocks) {
    if (first + 3 * kLanes < count)
      for (size_t at = 0; at < sizeof(Block); at += 64)
        __builtin_prefetch(reinterpret_cast<const char*>(blocks + 3) + at);
    float norms[kLanes];
    uint32_t words[kPlanes + 1][kLanes];
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      Words some[kPlanes + 1];
      load_words(*blocks, lane, some);
#pragma GCC unroll 9
      for (int p = 0; p <= kPlanes; ++p) store(words[p] + lane, some[p]);
      store(norms + lane, norm(load<Words>(blocks->tails + lane)));
    }
    for (int lane = 0; lane < kLanes; ++lane, ++rows) {
#pragma GCC unroll 9
      for (int p = 0; p <= kPlanes; ++p) rows->words[p] = words[p][lane];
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

int choose(const Block* rows, const Box* boxes, int count, Box box, uint16_t* chosen) {
  using namespace place;
  // Two arcs of a circle overlap if the end of one lies in the other, once that is extended by the first's length.
  constexpr int kRoom = kMaxMinutiae / kLanes + 2 * kLanes;
  const int all = (count + kLanes - 1) / kLanes;
  int32_t meets[kRoom];
  for (int block = 0; block < all; ++block) {  // the compiler vectorises this
    const Box own = boxes[block];
    const uint32_t offset = (own.low + own.extent + (kGuards - box.low)) & kFields;
    meets[block] = -((x(offset) <= x(box.extent) + x(own.extent)) & (y(offset) <= y(box.extent) + y(own.extent)) &
                     (direction(offset) <= direction(box.extent) + direction(own.extent)));
  }
  store(meets + all, Ints{});
  uint16_t meeting[kRoom];
  int blocks = 0;
  for (int first = 0; first < all; first += kWidth)
    blocks += append_lanes(load<Ints>(meets + first), first, meeting + blocks);
  int found = 0;
  for (const uint16_t* block = meeting; block != meeting + blocks; ++block)
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      const Words offsets = load<Words>(rows[*block].places + lane) + (kGuards - box.low);
      found += append_lanes(inside(offsets, box.extent), *block * kLanes + lane, chosen + found);
    }
  while (found && chosen[found - 1] >= count) --found;
  return found;
}

// Some columns of a scan, held in registers while the rows go by.
struct Columns {
  Words words[kPlanes + 1], places;
  Floats norms;
  uint32_t extent;

  Columns(const Scan& scan, int lane) {
    load_words(*scan.columns, lane, words);
    norms = norm(load<Words>(scan.columns->tails + lane));
    const Box gate = scan.gate.widen({0, 0});
    places = (load<Words>(scan.columns->places + lane) + (place::kGuards - gate.low)) | place::kGuards;
    extent = gate.extent;
  }

  // (1 - similarity) squared is the number of differing bits over the square of the summed norms.
  __attribute__((always_inline)) Floats differing(const Row& row) const {
    Words differences[kPlanes + 1];
#pragma GCC unroll 9
    for (int p = 0; p <= kPlanes; ++p) differences[p] = words[p] ^ row.words[p];
    return to_floats(count_bits(differences));
  }

  __attribute__((always_inline)) Floats scale(const Row& row) const { return (norms + row.norm) * (norms + row.norm); }
  __attribute__((always_inline)) Ints passes(const Row& row) const { return inside(places - row.place, extent); }

  __attribute__((always_inline)) Floats distance(const Row& row) const {
    return passes(row) ? least(differing(row) / scale(row), splat(1)) : splat(1);
  }
};

// Each column's most similar row so far.
struct Best {
  Floats differing, scale;
  Words row;

  // The fractions are compared by cross-multiplying, which is quicker than dividing.
  __attribute__((always_inline)) void update(Ints wanted, const Best& other) {
    const Ints better = wanted & (other.differing * scale < differing * other.scale);
    differing = better ? other.differing : differing;
    scale = better ? other.scale : scale;
    row = better ? other.row : row;
  }
};

// Two chains hide the latency of each comparison. Which of them a row joins settles ties, on every kernel alike.
struct Chains {
  Best even, odd;

  __attribute__((always_inline)) Chains() : even{splat(1), splat(1), Words{}}, odd(even) {}

  __attribute__((always_inline)) void finish(float* similarity, int32_t* best_row) {
    even.update(~Ints{}, odd);
    store(similarity, 1.f - root(least(even.differing / even.scale, splat(1))));
    store(best_row, even.row);
  }
};

#ifdef THENAR_COUNTS_SLOWLY
// The rows were chosen for a whole block, and many pass the gate of none of these columns. Here it pays to drop them.
inline void run_gated(const Scan& scan, const Columns& columns, Chains& chains) {
  constexpr int kAtOnce = 256;
  for (int first = 0; first < scan.count; first += kAtOnce) {
    const int end = std::min(first + kAtOnce, scan.count);
    for (int chain = 0; chain < 2; ++chain) {
      const Row* passing[kAtOnce / 2 + 1];
      int count = 0;
#pragma GCC unroll 4
      for (int i = first + chain; i < end; i += 2) {
        const Row& row = scan.rows[scan.chosen[i]];
        passing[count] = &row;
        count += lane_bits(columns.passes(row)) != 0;
      }
      // Counting and choosing go in separate loops, each of which fits the registers.
      Floats differing[kAtOnce / 2];
      for (int i = 0; i < count; ++i) differing[i] = columns.differing(*passing[i]);
      Best best = chain ? chains.odd : chains.even;
      for (int i = 0; i < count; ++i) {
        const Row& row = *passing[i];
        best.update(columns.passes(row), {differing[i], columns.scale(row), Words{} + row.number});
      }
      (chain ? chains.odd : chains.even) = best;
    }
  }
}
#endif

template <bool kGated>
inline void best_rows(const Scan scan, float* similarity, int32_t* best_row) {
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Columns columns(scan, lane);
    Chains chains;
#ifdef THENAR_COUNTS_SLOWLY
    if (kGated) {
      run_gated(scan, columns, chains);
      chains.finish(similarity + lane, best_row + lane);
      continue;
    }
#endif
    const auto visit = [&](Best& best, int i) __attribute__((always_inline)) {
      const Row& row = scan.rows[scan.chosen[i]];
      best.update(kGated ? columns.passes(row) : ~Ints{},
                  {columns.differing(row), columns.scale(row), Words{} + row.number});
    };
    for (int i = 0; i + 1 < scan.count; i += 2) {
      visit(chains.even, i);
      visit(chains.odd, i + 1);
    }
    if (scan.count % 2) visit(chains.even, scan.count - 1);
    chains.finish(similarity + lane, best_row + lane);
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
