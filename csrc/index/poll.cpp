#include "index/poll.h"

namespace thenar {
namespace {

// Votes agree within a shift, which grows with the probe's spread, and a turn.
constexpr float kShift = 12;    // px
constexpr uint32_t kTurn = 10;  // 14 degrees

}  // namespace

void Poll::add(const Echo& echo, int first_lane, uint32_t dot) {
  const maths::Rotation turn = coarse_rotation(dot::direction(dot));
  const auto step = [](float px) { return static_cast<uint32_t>(static_cast<int>(px) >> 3); };
  for (int word = 0; word < kPanelLanes / 64; ++word)
    for (uint64_t bits = echo.enough.words[word]; bits; bits &= bits - 1) {
      const int in_panel = 64 * word + __builtin_ctzll(bits);
      const Lane& lane = lanes_.all[first_lane + in_panel];
      while (size_ == kMostPairs) drop_the_faintest();
      lane_[size_] = static_cast<uint16_t>(first_lane + in_panel);
      dot_[size_] = dot;
      weights_[size_] = lane.weights[echo.shared(in_panel)];
      ballots_[size_] = place::pack(step(dot::x(dot) + lane.centre_x * turn.cos - lane.centre_y * turn.sin),
                                    step(dot::y(dot) + lane.centre_x * turn.sin + lane.centre_y * turn.cos),
                                    dot::direction(dot) - lane.direction);
      size_ += weights_[size_] >= least_weight_;
    }
}

// A stranger's pairs are faint, and of a mate's any will do.
void Poll::drop_the_faintest() {
  least_weight_ += 2;
  int kept = 0;
  for (int i = 0; i < size_ && kept < kMostPairs * 3 / 4; ++i) {
    lane_[kept] = lane_[i];
    dot_[kept] = dot_[i];
    weights_[kept] = weights_[i];
    ballots_[kept] = ballots_[i];
    kept += weights_[i] >= least_weight_;
  }
  size_ = kept;
}

void Poll::count(float stretch) {
  const float shift = kShift + stretch * lanes_.spread;
  agreement_ = Gate{kUnregistered, static_cast<uint32_t>(shift / place::kStep), kTurn}.widen({});
  for (int i = size_; i % kLanes; ++i) ballots_[i] = 0;
  active_kernel().vote(ballots_, weights_, size_, agreement_, votes_);
  for (int i = 0; i < size_; ++i) votes_[i] += weights_[i];  // of the pairs that back a place, the likest goes first
}

Poll::Winner Poll::next() {
  int32_t best = 0;
  for (int i = 0; i < size_; ++i) best = std::max(best, votes_[i] * kMostPairs + i);
  if (best < kMostPairs) return {0, 0, 0};
  const int winner = best % kMostPairs;
  const uint32_t ballot = ballots_[winner];
  const Box agreement = agreement_;
  for (int i = 0; i < size_; ++i) votes_[i] = agreement.holds(ballots_[i], ballot) ? votes_[i] / 2 : votes_[i];
  votes_[winner] = 0;
  return {lane_[winner], dot_[winner], best / kMostPairs};
}

}  // namespace thenar
