#include "match/voting.h"

#include "match/warp.h"

namespace thenar {

void Vote::count(const Template& a, const Template& b, const std::vector<Proposal>& proposals, bool is_mirrored,
                 const Parameters& p) {
  proposals_ = &proposals;
  tolerance_ = {static_cast<float>(p.survey_shift * p.survey_shift),
                static_cast<float>(p.survey_stretch * p.survey_stretch),
                static_cast<float>(p.survey_reach * p.survey_reach),
                static_cast<uint32_t>(std::min(maths::steps_in(p.survey_turn), INT16_MAX)) << 16};
  kept_share_ = static_cast<float>(p.votes_kept);
  blocks_.assign((proposals.size() + kLanes - 1) / kLanes, {});
  for (size_t t = 0; t < proposals.size(); ++t) {
    const auto [pair, scale] = proposals[t];
    const Minutia& in_a = a.minutiae()[pair.a];
    const Alignment alignment = Alignment::of(is_mirrored ? mirrored(in_a) : in_a, b.minutiae()[pair.b], scale);
    VoteBlock& block = blocks_[t / kLanes];
    const size_t lane = t % kLanes;
    block.ax[lane] = alignment.in_a.x;
    block.ay[lane] = alignment.in_a.y;
    block.bx[lane] = alignment.in_b.x;
    block.by[lane] = alignment.in_b.y;
    block.cos[lane] = alignment.turn.cos;
    block.sin[lane] = alignment.turn.sin;
    block.turn[lane] = uint32_t{alignment.angle} << 16;
    block.weight[lane] = pair.similarity;
  }
  votes_.assign(blocks_.size() * kLanes, 0);
  for_peak_.assign(votes_.size(), 0);
  voters_.resize(votes_.size() + kLanes);
  active_kernel().count_votes(blocks_.data(), static_cast<int>(proposals.size()), tolerance_, votes_.data());
}

const Proposal* Vote::take_peak(std::vector<Pair>& pairs) {
  const std::vector<Proposal>& proposals = *proposals_;
  const int count = static_cast<int>(proposals.size());
  const int peak = static_cast<int>(std::max_element(votes_.begin(), votes_.begin() + count) - votes_.begin());
  if (!count || votes_[peak] == 0) return nullptr;
  const Kernel& kernel = active_kernel();
  kernel.votes_for(blocks_.data(), count, peak, tolerance_, for_peak_.data());
  const auto end = voters_.begin() + kernel.within(for_peak_.data(), static_cast<int>(for_peak_.size()), 1e-6f,
                                                   HUGE_VALF, voters_.data());
  std::sort(voters_.begin(), end,
            [&](uint16_t x, uint16_t y) { return ranking_key(for_peak_[x], x) > ranking_key(for_peak_[y], y); });

  pairs.assign(1, proposals[peak].pair);
  for (auto voter = voters_.begin(); voter != end; ++voter) {
    const Pair pair = proposals[*voter].pair;
    const auto shares = [&](const Pair& taken) { return taken.a == pair.a || taken.b == pair.b; };
    if (std::none_of(pairs.begin(), pairs.end(), shares)) pairs.push_back({pair.a, pair.b, for_peak_[*voter]});
    votes_[*voter] *= kept_share_;
  }
  votes_[peak] = 0;
  return &proposals[peak];
}

}  // namespace thenar
