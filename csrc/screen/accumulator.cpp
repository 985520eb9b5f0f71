#include "screen/accumulator.h"

namespace thenar {
namespace {

constexpr uint32_t kTurn = 10;  // 14 degrees, by which votes may differ

}  // namespace

void Accumulator::add(const Voter& own, uint32_t enrolled, int weight) {
  const maths::Rotation turn = coarse_rotation(packed::direction(enrolled));
  const auto step = [](float px) { return static_cast<uint32_t>(static_cast<int>(px) >> 3); };
  while (size_ == kMostPairs) drop_the_weakest();
  weights_[size_] = weight;
  places_[size_] = place::pack(step(packed::x(enrolled) + own.centre_x * turn.cos - own.centre_y * turn.sin),
                               step(packed::y(enrolled) + own.centre_x * turn.sin + own.centre_y * turn.cos),
                               packed::direction(enrolled) - own.direction);
  size_ += weight >= least_weight_;
}

// A stranger's pairs are weak, and a mate has strong ones to spare.
void Accumulator::drop_the_weakest() {
  least_weight_ += 2;
  int kept = 0;
  for (int i = 0; i < size_ && kept < kMostPairs * 3 / 4; ++i) {
    weights_[kept] = weights_[i];
    places_[kept] = places_[i];
    kept += weights_[i] >= least_weight_;
  }
  size_ = kept;
}

int Accumulator::most_votes(float shift) {
  for (int i = size_; i % kLanes; ++i) places_[i] = 0;
  const Box agreement = Gate{kUnregistered, static_cast<uint32_t>(shift / place::kStep), kTurn}.widen({});
  alignas(64) int32_t votes[kMostPairs];
  active_kernel().vote(places_, weights_, size_, agreement, votes);
  int32_t most = 0;
  for (int i = 0; i < size_; ++i) most = std::max(most, votes[i] + weights_[i]);
  return most;
}

}  // namespace thenar
