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

// Counts, for each lane of a panel, how many of eight rays it has. The rays are `kStride` apart.
template <class Bits, int kWords, int kStride, bool kThree>
class Ear {
 public:
  __attribute__((always_inline)) static bool hears(const Panel& panel, const uint16_t* rays) {
    Bits any = {};
#pragma GCC unroll 2
    for (int word = 0; word < kWords; word += kAtOnce) any |= Ear(panel, rays, word).enough();
    return any_bit(any);
  }

  // Few minutiae are heard, so it is quicker to add up again for those than to store the sums of all.
  __attribute__((always_inline)) static void write(const Panel& panel, const uint16_t* rays, int centre, Echo& echo) {
    echo.enough = {};
    echo.centre = centre;
    for (int word = 0; word < kWords; word += kAtOnce) {
      const Ear ear(panel, rays, word);
      store(echo.enough.words + word, ear.enough());
      store(echo.ones.words + word, ear.ones_);
      store(echo.twos.words + word, ear.twos_);
      store(echo.fours.words + word, ear.fours_);
    }
  }

 private:
  static constexpr int kAtOnce = sizeof(Bits) / 8;

  // Adds two bits to each lane's digit, and returns the carries.
  __attribute__((always_inline)) static Bits add(Bits& digit, Bits a, Bits b) {
    const Bits odd = a ^ b;
    const Bits carry = (a & b) | (odd & digit);
    digit ^= odd;
    return carry;
  }

  __attribute__((always_inline)) Ear(const Panel& panel, const uint16_t* rays, int word) {
    Bits lanes[kRays];
#pragma GCC unroll 8
    for (int k = 0; k < kRays; ++k) lanes[k] = load<Bits>(panel.words + word + rays[k * kStride]);
    ones_ = lanes[0];
    twos_ = add(ones_, lanes[1], lanes[2]);
    const Bits second = add(ones_, lanes[3], lanes[4]);
    fours_ = add(twos_, second, add(ones_, lanes[5], lanes[6]));
    fours_ |= add(twos_, add(ones_, lanes[7], Bits{}), Bits{});  // all eight count as four, which is enough
  }

  __attribute__((always_inline)) Bits enough() const { return kThree ? fours_ | (twos_ & ones_) : fours_; }

  Bits ones_, twos_, fours_;
};

int hear_stars(const Panel& panel, const Star* stars, const uint16_t* chosen, int count, Echo* echoes) {
  using StarEar = Ear<WideBits, ray::kWords, 1, false>;
  uint64_t heard = 0;
  for (int i = 0; i < count; ++i) heard |= uint64_t{StarEar::hears(panel, stars[chosen[i]].rays)} << chosen[i];
  int found = 0;
  for (; heard; heard &= heard - 1) {
    const int star = __builtin_ctzll(heard);
    StarEar::write(panel, stars[star].rays, star, echoes[found++]);
  }
  return found;
}

typedef int16_t Shorts __attribute__((vector_size(4 * kWidth)));
typedef uint16_t Codes __attribute__((vector_size(4 * kWidth)));
typedef int16_t HalfShorts __attribute__((vector_size(2 * kWidth)));

constexpr int kCastAtOnce = 64;                            // dots
constexpr int kCellScale = 256 * dot::kStep / ray::kCell;  // a dot's step, in 256ths of a cell

// A stretch of dots column by column, with a block more on each side.
struct alignas(64) Stretch {
  int16_t x[kCastAtOnce + 2 * kLanes], y[kCastAtOnce + 2 * kLanes], direction[kCastAtOnce + 2 * kLanes];

  Stretch(const Dots& dots, int first) {
    for (int i = 0; i < kCastAtOnce + 2 * kLanes; i += kWidth) {
      const int from = first - kLanes + i;
      const bool held = from >= 0 && from < dots.count;
      const Words some = held ? load<Words>(dots.packed + from) : Words{};
      store(x + i, __builtin_convertvector(some & dot::kMost, HalfShorts));
      store(y + i, __builtin_convertvector(some >> 12 & dot::kMost, HalfShorts));
      store(direction + i, __builtin_convertvector(some >> 24, HalfShorts));
    }
  }
};

// kCellScale times the sine of an angle in 256ths of a turn: a parabola, bent once more.
inline Shorts scaled_sine(Shorts direction) {
  const Shorts signed_steps = (Shorts)((Codes)direction << 8) >> 8;
  const Shorts parabola = signed_steps * (128 - (signed_steps < 0 ? -signed_steps : signed_steps)) >> 5;
  const Shorts sine = parabola * (99 + (29 * (parabola < 0 ? -parabola : parabola) >> 7)) >> 7;
  return (sine * kCellScale + 64) >> 7;
}

// An offset of over 900 px wraps round. That makes a stray ray, where there is no near neighbour to make a true one.
inline Codes cell(Codes offset) {
  const Codes counted = (offset + 256 * ray::kCells / 2) >> 8;
  return counted < ray::kCells - 1 ? counted : ray::kCells - 1;
}

// The rays of some dots go to the four before each, and to the four after it.
template <int kWords>
inline void cast_rays(const Stretch& dots, int lane, uint16_t (*rays)[kCastAtOnce]) {
  constexpr uint16_t kForAlong = kWords;
  constexpr uint16_t kForAcross = ray::kCells * kForAlong;
  constexpr uint16_t kForTurn = ray::kCells * kForAcross;
  static_assert(ray::kTurns == 16);
  const int own = kLanes + lane;
  const Codes x = load<Codes>(dots.x + own);
  const Codes y = load<Codes>(dots.y + own);
  const Codes direction = load<Codes>(dots.direction + own);
  const Codes cos = (Codes)scaled_sine((Shorts)direction + 64);
  const Codes sin = (Codes)scaled_sine((Shorts)direction);
#pragma GCC unroll 8
  for (int k = 0; k < kRays; ++k) {
    const int other = own + (k < kRays / 2 ? -1 - k : k + 1 - kRays / 2);
    const Codes dx = load<Codes>(dots.x + other) - x;
    const Codes dy = load<Codes>(dots.y + other) - y;
    const Codes turn = (load<Codes>(dots.direction + other) - direction) << 8 >> 12;
    const Codes along = cell(dx * cos + dy * sin);
    const Codes across = cell(dy * cos - dx * sin);
    store(rays[k] + lane, turn * kForTurn + across * kForAcross + along * kForAlong);
  }
}

template <class Bits, int kWords, bool kThree>
inline int hear_dots_with(const Panel& panel, const Dots dots, Echo* echoes) {
  using DotEar = Ear<Bits, kWords, kCastAtOnce, kThree>;
  int found = 0;
  for (int first = 0; first < dots.count; first += kCastAtOnce) {
    const int count = std::min(kCastAtOnce, dots.count - first);
    const Stretch stretch(dots, first);
    alignas(64) uint16_t rays[kRays][kCastAtOnce];
    for (int lane = 0; lane < count; lane += 2 * kWidth) cast_rays<kWords>(stretch, lane, rays);
    uint64_t heard = 0;
    for (int i = count - 1; i >= 0; --i) heard = 2 * heard + DotEar::hears(panel, &rays[0][i]);
    for (; heard; heard &= heard - 1) {
      const int i = __builtin_ctzll(heard);
      DotEar::write(panel, &rays[0][i], first + i, echoes[found++]);
    }
  }
  return found;
}

int hear_dots(const Panel& panel, const Dots& dots, int least_shared, Echo* echoes) {
  constexpr int kWide = ray::kWords;
  if (panel.narrow && least_shared == 3) return hear_dots_with<NarrowBits, kWide / 2, true>(panel, dots, echoes);
  if (panel.narrow) return hear_dots_with<NarrowBits, kWide / 2, false>(panel, dots, echoes);
  if (least_shared == 3) return hear_dots_with<WideBits, kWide, true>(panel, dots, echoes);
  return hear_dots_with<WideBits, kWide, false>(panel, dots, echoes);
}

int dots_near(const Dots& shared, float x, float y, float radius, uint16_t* chosen) {
  const Dots dots = shared;
  const float reach = radius / dot::kStep;
  int found = 0;
  for (int first = 0; first < dots.count; first += kWidth) {
    const Words some = load<Words>(dots.packed + first);
    const Floats dx = to_floats((Ints)(some & dot::kMost)) - x / dot::kStep;
    const Floats dy = to_floats((Ints)(some >> 12 & dot::kMost)) - y / dot::kStep;
    const Ints near = dx * dx + dy * dy < reach * reach;
    if (lane_bits(near)) found += append_lanes(near, first, chosen + found);
  }
  while (found && chosen[found - 1] >= dots.count) --found;
  return found;
}

void find_mates(const Neighbours& own, const Others& others, float turn_sharpness, Mates& mates) {
  const float per_turn = turn_sharpness / (1 << 24) / (1 << 24);
  for (int first = 0; first < own.count; first += kWidth) {
    const Floats x = load<Floats>(own.x + first);
    const Floats y = load<Floats>(own.y + first);
    const Floats sharpness = load<Floats>(own.sharpness + first);
    const Words direction = load<Words>(own.direction + first) << 24;
    Ints best = (Ints)splat(1e9f);  // a misfit, whose lowest bits give way to the index
    Ints index = {};
    for (int k = 0; k < others.count; ++k, index += 1) {
      const Floats dx = x - others.x[k];
      const Floats dy = y - others.y[k];
      const Floats turn = to_floats((Ints)(direction - others.direction[k]));
      const Ints key = ((Ints)((dx * dx + dy * dy) * sharpness + turn * turn * per_turn) & ~255) | index;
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
