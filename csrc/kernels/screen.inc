typedef uint64_t NarrowBits __attribute__((vector_size(16)));

__attribute__((always_inline)) inline bool any_bit(NarrowBits bits) {
#ifdef THENAR_HAS_AVX
  return !_mm_testz_si128((__m128i)bits, (__m128i)bits);
#else
  return bits[0] | bits[1];
#endif
}

#ifdef THENAR_HAS_AVX
typedef uint64_t WideBits __attribute__((vector_size(32)));
__attribute__((always_inline)) inline bool any_bit(WideBits bits) {
  return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
}
#else
typedef NarrowBits WideBits;
#endif

// Counts, for each of the probe's minutiae in a table, how many of eight codes it has. The codes are `kStride` apart.
template <class Bits, int kWords, int kStride, bool kThree>
class Counter {
 public:
  __attribute__((always_inline)) static bool any_hit(const BitsetTable& table, const uint16_t* codes) {
    Bits any = {};
#pragma GCC unroll 2
    for (int word = 0; word < kWords; word += kAtOnce) any |= Counter(table, codes, word).enough();
    return any_bit(any);
  }

  // Hits are rare, so it is quicker to add up again for those than to store the sums of all.
  __attribute__((always_inline)) static void write(const BitsetTable& table, const uint16_t* codes, int centre,
                                                   LookupHit& hit) {
    hit.enough = {};
    hit.centre = centre;
    for (int word = 0; word < kWords; word += kAtOnce) {
      const Counter counter(table, codes, word);
      store(hit.enough.words + word, counter.enough());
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
    for (int k = 0; k < kCodedNeighbours; ++k) rows[k] = load<Bits>(table.words + word + codes[k * kStride]);
    ones_ = rows[0];
    twos_ = add(ones_, rows[1], rows[2]);
    const Bits second = add(ones_, rows[3], rows[4]);
    fours_ = add(twos_, second, add(ones_, rows[5], rows[6]));
    fours_ |= add(twos_, add(ones_, rows[7], Bits{}), Bits{});  // all eight count as four, which is enough
  }

  __attribute__((always_inline)) Bits enough() const { return kThree ? fours_ | (twos_ & ones_) : fours_; }

  Bits ones_, twos_, fours_;
};

int look_up_structures(const BitsetTable& table, const LocalStructure* structures, const uint16_t* chosen, int count,
                       LookupHit* hits) {
  using StructureCounter = Counter<WideBits, code::kWords, 1, false>;
  uint64_t any = 0;
  for (int i = 0; i < count; ++i)
    any |= uint64_t{StructureCounter::any_hit(table, structures[chosen[i]].codes)} << chosen[i];
  int found = 0;
  for (; any; any &= any - 1) {
    const int structure = __builtin_ctzll(any);
    StructureCounter::write(table, structures[structure].codes, structure, hits[found++]);
  }
  return found;
}

typedef int16_t Shorts __attribute__((vector_size(4 * kWidth)));
typedef uint16_t Codes __attribute__((vector_size(4 * kWidth)));
typedef int16_t HalfShorts __attribute__((vector_size(2 * kWidth)));

constexpr int kCodedAtOnce = 64;                               // minutiae
constexpr int kCellScale = 256 * packed::kStep / code::kCell;  // a packed minutia's step, in 256ths of a cell

// A run of packed minutiae, column by column, with a block more on each side.
struct alignas(64) MinutiaColumns {
  int16_t x[kCodedAtOnce + 2 * kLanes], y[kCodedAtOnce + 2 * kLanes], direction[kCodedAtOnce + 2 * kLanes];

  MinutiaColumns(const PackedMinutiae& minutiae, int first) {
    for (int i = 0; i < kCodedAtOnce + 2 * kLanes; i += kWidth) {
      const int from = first - kLanes + i;
      const bool held = from >= 0 && from < minutiae.count;
      const Words some = held ? load<Words>(minutiae.words + from) : Words{};
      store(x + i, __builtin_convertvector(some & packed::kMost, HalfShorts));
      store(y + i, __builtin_convertvector(some >> 12 & packed::kMost, HalfShorts));
      store(direction + i, __builtin_convertvector(some >> 24, HalfShorts));
    }
  }
};

// kCellScale times the sine of an angle in 256ths of a turn: a parabola, with one correction.
inline Shorts scaled_sine(Shorts direction) {
  const Shorts signed_steps = (Shorts)((Codes)direction << 8) >> 8;
  const Shorts parabola = signed_steps * (128 - (signed_steps < 0 ? -signed_steps : signed_steps)) >> 5;
  const Shorts sine = parabola * (99 + (29 * (parabola < 0 ? -parabola : parabola) >> 7)) >> 7;
  return (sine * kCellScale + 64) >> 7;
}

// An offset of over 900 px wraps round. That makes a stray code, where there is no near neighbour to make a true one.
inline Codes cell(Codes offset) {
  const Codes counted = (offset + 256 * code::kCells / 2) >> 8;
  return counted < code::kCells - 1 ? counted : code::kCells - 1;
}

// A minutia's neighbours are taken to be the four before it in the list and the four after it.
template <int kWords>
inline void encode_neighbours(const MinutiaColumns& minutiae, int lane, uint16_t (*codes)[kCodedAtOnce]) {
  constexpr uint16_t kForAlong = kWords;
  constexpr uint16_t kForAcross = code::kCells * kForAlong;
  constexpr uint16_t kForTurn = code::kCells * kForAcross;
  static_assert(code::kTurns == 16);
  const int own = kLanes + lane;
  const Codes x = load<Codes>(minutiae.x + own);
  const Codes y = load<Codes>(minutiae.y + own);
  const Codes direction = load<Codes>(minutiae.direction + own);
  const Codes cos = (Codes)scaled_sine((Shorts)direction + 64);
  const Codes sin = (Codes)scaled_sine((Shorts)direction);
#pragma GCC unroll 8
  for (int k = 0; k < kCodedNeighbours; ++k) {
    const int other = own + (k < kCodedNeighbours / 2 ? -1 - k : k + 1 - kCodedNeighbours / 2);
    const Codes dx = load<Codes>(minutiae.x + other) - x;
    const Codes dy = load<Codes>(minutiae.y + other) - y;
    const Codes turn = (load<Codes>(minutiae.direction + other) - direction) << 8 >> 12;
    const Codes along = cell(dx * cos + dy * sin);
    const Codes across = cell(dy * cos - dx * sin);
    store(codes[k] + lane, turn * kForTurn + across * kForAcross + along * kForAlong);
  }
}

template <class Bits, int kWords, bool kThree>
inline int look_up_with(const BitsetTable& table, const PackedMinutiae minutiae, int& next, LookupHit* hits) {
  using MinutiaCounter = Counter<Bits, kWords, kCodedAtOnce, kThree>;
  int found = 0;
  for (int first = next; first < minutiae.count; first += kCodedAtOnce) {
    const int count = std::min(kCodedAtOnce, minutiae.count - first);
    const MinutiaColumns columns(minutiae, first);
    alignas(64) uint16_t codes[kCodedNeighbours][kCodedAtOnce];
    for (int lane = 0; lane < count; lane += 2 * kWidth) encode_neighbours<kWords>(columns, lane, codes);
    uint64_t any = 0;
    for (int i = count - 1; i >= 0; --i) any = 2 * any + MinutiaCounter::any_hit(table, &codes[0][i]);
    if (!any) continue;
    for (; any; any &= any - 1) {
      const int i = __builtin_ctzll(any);
      MinutiaCounter::write(table, &codes[0][i], first + i, hits[found++]);
    }
    next = first + kCodedAtOnce;
    if (found > kMostHits - kCodedAtOnce) return found;
  }
  next = minutiae.count;
  return found;
}

int look_up_minutiae(const BitsetTable& table, const PackedMinutiae& minutiae, int& next, int least_shared,
                     LookupHit* hits) {
  constexpr int kWide = code::kWords;
  if (table.narrow && least_shared == 3) return look_up_with<NarrowBits, kWide / 2, true>(table, minutiae, next, hits);
  if (table.narrow) return look_up_with<NarrowBits, kWide / 2, false>(table, minutiae, next, hits);
  if (least_shared == 3) return look_up_with<WideBits, kWide, true>(table, minutiae, next, hits);
  return look_up_with<WideBits, kWide, false>(table, minutiae, next, hits);
}

int minutiae_near(const PackedMinutiae& shared, float x, float y, float radius, uint16_t* chosen) {
  const PackedMinutiae minutiae = shared;
  const float reach = radius / packed::kStep;
  int found = 0;
  for (int first = 0; first < minutiae.count; first += kWidth) {
    const Words some = load<Words>(minutiae.words + first);
    const Floats dx = to_floats((Ints)(some & packed::kMost)) - x / packed::kStep;
    const Floats dy = to_floats((Ints)(some >> 12 & packed::kMost)) - y / packed::kStep;
    const Ints near = dx * dx + dy * dy < reach * reach;
    if (lane_bits(near)) found += append_lanes(near, first, chosen + found);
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
    for (int k = 0; k < others.count; ++k, index += 1) {
      const Floats dx = x - others.x[k];
      const Floats dy = y - others.y[k];
      const Floats turn = to_floats((Ints)(direction - others.direction[k]));
      const Ints key = ((Ints)((dx * dx + dy * dy) * precision + turn * turn * per_turn) & ~255) | index;
      best = key < best ? key : best;
    }
    store(mates.misfit + first, best & ~255);
    store(mates.index + first, best & 255);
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
