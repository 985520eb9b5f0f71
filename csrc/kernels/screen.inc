#ifdef THENAR_HAS_AVX
typedef uint64_t Bits __attribute__((vector_size(32)));
__attribute__((always_inline)) inline bool any_bit(Bits bits) {
  return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
}
#else
typedef uint64_t Bits __attribute__((vector_size(16)));
__attribute__((always_inline)) inline bool any_bit(Bits bits) { return bits[0] | bits[1]; }
#endif

// Counts, for each of the probe's minutiae in a table, how many of eight codes it has.
class Counter {
 public:
  __attribute__((always_inline)) static bool any_hit(const BitsetTable& table, const uint16_t* codes) {
    Bits any = {};
#pragma GCC unroll 2
    for (int word = 0; word < code::kWords; word += kAtOnce) any |= Counter(table, codes, word).fours_;
    return any_bit(any);
  }

  // Hits are rare, so it is quicker to add up again for those than to store the sums of all.
  __attribute__((always_inline)) static void write(const BitsetTable& table, const uint16_t* codes, int centre,
                                                   LookupHit& hit) {
    hit.centre = centre;
    for (int word = 0; word < code::kWords; word += kAtOnce) {
      const Counter counter(table, codes, word);
      store(hit.ones.words + word, counter.ones_);
      store(hit.twos.words + word, counter.twos_);
      store(hit.fours.words + word, counter.fours_);
    }
  }

 private:
  static constexpr int kAtOnce = sizeof(Bits) / 8;

  // A carry-save adder: adds two bits to each digit, and returns the carries.
  __attribute__((always_inline)) static Bits add(Bits& digit, Bits a, Bits b) {
    const Bits odd = a ^ b;
    const Bits carry = (a & b) | (odd & digit);
    digit ^= odd;
    return carry;
  }

  __attribute__((always_inline)) Counter(const BitsetTable& table, const uint16_t* codes, int word) {
    Bits rows[kCodedNeighbours];
#pragma GCC unroll 8
    for (int k = 0; k < kCodedNeighbours; ++k) rows[k] = load<Bits>(table.words + word + codes[k]);
    ones_ = rows[0];
    twos_ = add(ones_, rows[1], rows[2]);
    const Bits second = add(ones_, rows[3], rows[4]);
    fours_ = add(twos_, second, add(ones_, rows[5], rows[6]));
    fours_ |= add(twos_, add(ones_, rows[7], Bits{}), Bits{});  // all eight count as four, which is enough
  }

  Bits ones_, twos_, fours_;
};

int look_up_structures(const BitsetTable& table, const LocalStructure* structures, const uint16_t* chosen, int count,
                       LookupHit* hits) {
  uint64_t any = 0;
  for (int i = 0; i < count; ++i) any |= uint64_t{Counter::any_hit(table, structures[chosen[i]].codes)} << chosen[i];
  int found = 0;
  for (; any; any &= any - 1) {
    const int structure = __builtin_ctzll(any);
    Counter::write(table, structures[structure].codes, structure, hits[found++]);
  }
  return found;
}

int scan_prefixes(const DistanceTable& table, int slack, const uint64_t* prefixes, int count, ScanHit* hits) {
  constexpr int kPrefixesAtOnce = 4;
  constexpr int kVectors = kScannedAtOnce / sizeof(Bytes);
  Bytes limits[kVectors];
  for (int v = 0; v < kVectors; ++v) {
    const Bytes own = load<Bytes>(table.limits + v * sizeof(Bytes));
    limits[v] = own ? own + static_cast<uint8_t>(slack) : own;
  }
  ScanHit* hit = hits;
  for (int first = 0; first < count; first += kPrefixesAtOnce) {
    Bytes sums[kPrefixesAtOnce][kVectors] = {};
    uint64_t rotated[kPrefixesAtOnce];  // so that the next nibble is the offset of its row
#pragma GCC unroll 4
    for (int k = 0; k < kPrefixesAtOnce; ++k) rotated[k] = prefixes[first + k] << 6 | prefixes[first + k] >> 58;
#pragma GCC unroll 1
    for (const auto& of_nibble : table.distances)
#pragma GCC unroll 4
      for (int k = 0; k < kPrefixesAtOnce; ++k) {
        const uint8_t* const row = reinterpret_cast<const uint8_t*>(of_nibble) + (rotated[k] & 15 * kScannedAtOnce);
        rotated[k] = rotated[k] >> 4 | rotated[k] << 60;
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) sums[k][v] += load<Bytes>(row + v * sizeof(Bytes));
      }
#pragma GCC unroll 4
    for (int k = 0; k < kPrefixesAtOnce; ++k) {
      uint64_t lanes = 0;
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) {
        lanes |= byte_bits((Bytes)(sums[k][v] < limits[v])) << v * sizeof(Bytes);
        store(hit->distances + v * sizeof(Bytes), sums[k][v]);
      }
      hit->lanes = lanes;
      hit->index = first + k;
      hit += lanes != 0;  // with no branch to mispredict
    }
  }
  while (hit != hits && hit[-1].index >= count) --hit;
  return static_cast<int>(hit - hits);
}

int minutiae_near(const CodedMinutiae& shared, float x, float y, float radius, uint16_t* chosen) {
  const CodedMinutiae minutiae = shared;
  const float reach = radius / packed::kStep;
  int found = 0;
  for (int first = 0; first < minutiae.count; first += kWidth) {
    const Words some = load<Words>(minutiae.words + first);
    const Floats dx = to_floats((Ints)(some & packed::kMost)) - x / packed::kStep;
    const Floats dy = to_floats((Ints)(some >> 12 & packed::kMost)) - y / packed::kStep;
    const Ints near = dx * dx + dy * dy < reach * reach;
    found += append_lanes(near, first, chosen + found);
  }
  while (found && chosen[found - 1] >= minutiae.count) --found;
  return found;
}

void find_mates(const Neighbours& own, const Others& others, float turn_precision, Mates& mates) {
  const float per_turn = turn_precision / (1 << 24) / (1 << 24);
  for (int first = 0; first < own.count; first += kWidth) {
    const Floats x = load<Floats>(own.x + first);
    const Floats y = load<Floats>(own.y + first);
    const Floats precision = load<Floats>(own.precision + first);
    const Words direction = load<Words>(own.direction + first) << 24;
    Ints best = (Ints)splat(1e9f);  // a misfit, whose lowest bits are replaced by the index
    Ints index = {};
    Ints nearby = {};
    for (int k = 0; k < others.count; ++k, index += 1) {
      const Floats dx = x - others.x[k];
      const Floats dy = y - others.y[k];
      const Floats turn = to_floats((Ints)(direction - others.direction[k]));
      const Floats apart = dx * dx + dy * dy;
      nearby -= apart < kNearby * kNearby;
      const Ints key = ((Ints)(apart * precision + turn * turn * per_turn) & ~255) | index;
      best = key < best ? key : best;
    }
    store(mates.misfit + first, best & ~255);
    store(mates.index + first, best & 255);
    store(mates.nearby + first, nearby);
  }
}

void vote(const uint32_t* places, const int32_t* weights, int count, Box near, int32_t* votes) {
  for (int first = 0; first < count; first += kWidth) {
    const Words own = (load<Words>(places + first) + (place::kGuards - near.low)) | place::kGuards;
    Ints sum = {};
    for (int k = 0; k < count; ++k) sum += inside(own - places[k], near.extent) & weights[k];
    store(votes + first, sum);
  }
}
