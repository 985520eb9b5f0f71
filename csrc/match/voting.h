// A Hough transform without bins. Each proposed pair of minutiae says where one print lies on the other, and collects
// the votes of the pairs near it that agree.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kernels/votes.h"
#include "match/warp.h"

namespace thenar {

// Its pair's similarity is the weight of its vote.
struct Proposal {
  Pair pair;
  float scale = 1;  // lengths in `b` over lengths in `a`
};

using Proposals = std::array<std::vector<Proposal>, 2>;  // for the plain print, and for its mirror image

// It keeps its storage from one use to the next.
class Vote {
 public:
  struct Peak {
    int index;  // of the pair, in the order of adding
    float votes;
  };

  void start(size_t pairs);  // all of which must then be added

  void add(Pair pair, const Alignment& alignment) {
    VoteBlock& block = blocks_[pairs_.size() / kLanes];
    const size_t lane = pairs_.size() % kLanes;
    block.ax[lane] = alignment.in_a.x;
    block.ay[lane] = alignment.in_a.y;
    block.bx[lane] = alignment.in_b.x;
    block.by[lane] = alignment.in_b.y;
    block.cos[lane] = alignment.turn.cos;
    block.sin[lane] = alignment.turn.sin;
    block.turn[lane] = uint32_t{alignment.angle} << 16;
    block.weight[lane] = pair.similarity;
    pairs_.push_back(pair);
  }

  void count(const Parameters& parameters);

  // The pair with most votes, if any is left. Its voters then lose some of their own, so that other places are tried
  // too.
  std::optional<Peak> take_peak();

  // That pair and then its voters, one to one and each with its vote.
  const std::vector<Pair>& voters() const { return taken_; }

 private:
  Tolerance tolerance_{};
  float kept_share_ = 0;
  std::vector<Pair> pairs_, taken_;
  std::vector<VoteBlock> blocks_;
  std::vector<float> votes_, for_peak_;
  std::vector<uint16_t> voters_;
};

}  // namespace thenar
