typedef uint8_t Bytes __attribute__((vector_size(4 * kWidth)));

constexpr int kLineVectors = kLineSize / sizeof(Bytes);
constexpr int kRowsAtOnce = 64;  // whose counts stay in the L1 cache beside the lines

// The counts of one vector of lanes lie in four bytes of a word: those of block `2 * b + half` are byte b of each lane.
static_assert(kManyBlocks == 8 && kLineVectors == kLanes / kWidth);

void spread_out(const Block* columns, int blocks, uint8_t* lines) {
  for (int v = 0; v < kLineVectors; ++v)
    for (int word = 0; word <= kPlanes; ++word) {
      Words own[kManyBlocks] = {};
      for (int b = 0; b < blocks; ++b)
        own[b] = load<Words>((word < kPlanes ? columns[b].planes[word] : columns[b].tails) + v * kWidth);
    // A transposition of 8 x 8 half bytes, after which own[k] holds bits 4k to 4k + 3 of every block.
#pragma GCC unroll 3
      for (int step = 4; step; step /= 2) {
        const uint32_t low = step == 4 ? 0x0000FFFF : step == 2 ? 0x00FF00FF : 0x0F0F0F0F;
#pragma GCC unroll 8
        for (int k = 0; k < kManyBlocks; ++k) {
          if (k & step) continue;
          const Words swapped = (own[k] >> 4 * step ^ own[k + step]) & low;
          own[k + step] ^= swapped;
          own[k] ^= swapped << 4 * step;
        }
      }
      for (int bit = 0; bit < (word < kPlanes ? 32 : 4); ++bit)
        store(lines + line_of(32 * word + bit) + v * sizeof(Bytes), own[bit / 4] >> bit % 4 & 0x11111111);
    }
  for (int v = 0; v < kLineVectors; ++v) store(lines + line_of(kCylinderBits) + v * sizeof(Bytes), Words{});
}

// How many bits one row shares with each column.
struct Shared {
  Words counts[kLineVectors][2];
};

inline const uint16_t* add_lines(const uint8_t* lines, const uint16_t* row, Shared& shared) {
  Words even[kLineVectors] = {};
  Words odd[kLineVectors] = {};
  int left = *row++;
  for (; left > 0; left -= kBitsAtOnce, row += kBitsAtOnce) {
    Words sums[kLineVectors] = {};
#pragma GCC unroll 12
    for (int k = 0; k < kBitsAtOnce; ++k)
#pragma GCC unroll 2
      for (int v = 0; v < kLineVectors; ++v) sums[v] += load<Words>(lines + row[k] + v * sizeof(Bytes));
#pragma GCC unroll 2
    for (int v = 0; v < kLineVectors; ++v) {
      even[v] += sums[v] & 0x0F0F0F0F;
      odd[v] += sums[v] >> 4 & 0x0F0F0F0F;
    }
  }
  for (int v = 0; v < kLineVectors; ++v) {
    shared.counts[v][0] = even[v];
    shared.counts[v][1] = odd[v];
  }
  return row;
}

void best_of_many(const Row* rows, const uint16_t* set_bits, int count, const Block* columns, int blocks,
                  float* similarity, int32_t* best_row) {
  alignas(64) uint8_t lines[line_of(kCylinderBits + 1)];
  spread_out(columns, blocks, lines);
  Chains all_chains[kManyBlocks][kLineVectors];
  for (int first = 0; first < count; first += kRowsAtOnce) {
    const int size = std::min(kRowsAtOnce, count - first);
    Shared shared[kRowsAtOnce];
    int32_t bits[kRowsAtOnce];
    for (int r = 0; r < size; ++r) {
      bits[r] = *set_bits;
      set_bits = add_lines(lines, set_bits, shared[r]);
    }
    for (int b = 0; b < blocks; ++b)
      for (int v = 0; v < kLineVectors; ++v) {
        const Words tails = load<Words>(columns[b].tails + v * kWidth);
        const Floats norms = norm(tails);
        const Words own_bits = tails >> kCountShift;
        const Words shift = Words{} + b / 2 * 8;
        Chains chains = all_chains[b][v];
        const auto visit = [&](Best& best, int r) __attribute__((always_inline)) {
          const Row& row = rows[first + r];
          const Words both = shared[r].counts[v][b % 2] >> shift & 255;
          const Floats differing = to_floats((Ints)(own_bits + bits[r] - both - both));
          best.update(~Ints{}, {differing, (norms + row.norm) * (norms + row.norm), Words{} + row.number});
        };
        for (int r = 0; r + 1 < size; r += 2) {
          visit(chains.even, r);
          visit(chains.odd, r + 1);
        }
        if (size % 2) visit(chains.even, size - 1);
        all_chains[b][v] = chains;
      }
  }
  for (int b = 0; b < blocks; ++b)
    for (int v = 0; v < kLineVectors; ++v)
      all_chains[b][v].finish(similarity + b * kLanes + v * kWidth, best_row + b * kLanes + v * kWidth);
}
