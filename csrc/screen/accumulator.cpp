#include "screen/accumulator.h"

namespace thenar {
namespace {

// Votes agree within a shift, which grows with the probe's spread, and a turn.
constexpr float kShift = 12;    // px
constexpr uint32_t kTurn = 10;  // 14 degrees

}  // namespace

void Accumulator::add(const LookupHit& hit, size_t table, uint32_t enrolled) {
  const maths::Rotation turn = coarse_rotation(packed::direction(enrolled));
  const auto step = [](float px) { return static_cast<uint32_t>(static_cast<int>(px) >> 3); };
  for (int word = 0; word < kBitsetSize / 64; ++word)
    for (uint64_t bits = hit.enough.words[word]; bits; bits &= bits - 1) {
      const int bit = 64 * word + __builtin_ctzll(bits);
      const ProbeMinutia& own = probe_.minutiae[table * kBitsetSize + bit];
      while (size_ == kMostPairs) drop_the_weakest();
      own_[size_] = static_cast<uint16_t>(table * kBitsetSize + bit);
      enrolled_[size_] = enrolled;
      weights_[size_] = own.weights[hit.shared(bit)];
      places_[size_] = place::pack(step(packed::x(enrolled) + own.centre_x * turn.cos - own.centre_y * turn.sin),
                                   step(packed::y(enrolled) + own.centre_x * turn.sin + own.centre_y * turn.cos),
                                   packed::direction(enrolled) - own.direction);
      size_ += weights_[size_] >= least_weight_;
    }
}

// A stranger's pairs are weak, and a mate has strong ones to spare.
void Accumulator::drop_the_weakest() {
  least_weight_ += 2;
  int kept = 0;
  for (int i = 0; i < size_ && kept < kMostPairs * 3 / 4; ++i) {
    own_[kept] = own_[i];
    enrolled_[kept] = enrolled_[i];
    weights_[kept] = weights_[i];
    places_[kept] = places_[i];
    kept += weights_[i] >= least_weight_;
  }
  size_ = kept;
}

void Accumulator::count(float stretch) {
  for (int i = size_; i % kLanes; ++i) places_[i] = 0;
  hough_.emplace(places_, weights_, size_, kShift + stretch * probe_.spread, kTurn, votes_);
}

Accumulator::Peak Accumulator::take_peak() {
  int32_t best = 0;
  for (int i = 0; i < size_; ++i) best = std::max(best, votes_[i] * kMostPairs + i);
  if (best < kMostPairs) return {0, 0, 0};
  const int peak = best % kMostPairs;
  hough_->suppress(peak);
  return {own_[peak], enrolled_[peak], best / kMostPairs};
}

}  // namespace thenar
