#include "match/voting.h"

namespace thenar {

void Vote::start(size_t pairs) {
  pairs_.clear();
  blocks_.resize((pairs + kLanes - 1) / kLanes);
  if (pairs % kLanes) blocks_.back() = {};
  votes_.resize(blocks_.size() * kLanes);
  for_peak_.assign(votes_.size(), 0);
  voters_.resize(votes_.size() + kLanes);
}

void Vote::count(const Parameters& p) {
  const auto squared = [](double value) { return static_cast<float>(value * value); };
  const uint32_t turn = std::min(maths::steps_in(p.survey_turn), INT16_MAX);
  tolerance_ = {squared(p.survey_shift), squared(p.survey_stretch), squared(p.survey_reach), turn << 16};
  kept_share_ = static_cast<float>(p.votes_kept);
  active_kernel().count_votes(blocks_.data(), static_cast<int>(pairs_.size()), tolerance_, votes_.data());
}

std::optional<Vote::Peak> Vote::take_peak() {
  const int count = static_cast<int>(pairs_.size());
  const int index = static_cast<int>(std::max_element(votes_.begin(), votes_.begin() + count) - votes_.begin());
  if (!count || votes_[index] == 0) return std::nullopt;
  const Peak peak{index, votes_[index]};
  const Kernel& kernel = active_kernel();
  kernel.votes_for(blocks_.data(), count, index, tolerance_, for_peak_.data());
  const int voting =
      kernel.within(for_peak_.data(), static_cast<int>(for_peak_.size()), 1e-6f, HUGE_VALF, voters_.data());
  const auto end = voters_.begin() + voting;
  std::sort(voters_.begin(), end,
            [&](uint16_t x, uint16_t y) { return ranking_key(for_peak_[x], x) > ranking_key(for_peak_[y], y); });

  taken_.assign(1, pairs_[index]);
  for (auto voter = voters_.begin(); voter != end; ++voter) {
    const Pair pair = pairs_[*voter];
    const auto shares = [&](const Pair& taken) { return taken.a == pair.a || taken.b == pair.b; };
    if (std::none_of(taken_.begin(), taken_.end(), shares)) taken_.push_back({pair.a, pair.b, for_peak_[*voter]});
    votes_[*voter] *= kept_share_;
  }
  votes_[index] = 0;
  return peak;
}

}  // namespace thenar
