// A Hough transform without bins. Each proposed pair of minutiae says where one print lies on the other, and collects
// the votes of the pairs near it that agree.
#pragma once

#include <vector>

#include "base/parameters.h"
#include "kernels/votes.h"
#include "template/template.h"

namespace thenar {

// Its pair's similarity is the weight of its vote.
struct Proposal {
  Pair pair;
  float scale = 1;  // lengths in `b` over lengths in `a`
};

// It keeps its storage from one use to the next.
class Vote {
 public:
  // The proposals are of `a` or else of its mirror image, and must outlive this use.
  void count(const Template& a, const Template& b, const std::vector<Proposal>& proposals, bool mirrored,
             const Parameters& parameters);

  // The proposal with most votes, or null if none is left. `pairs` become its own and its voters', one to one and
  // each with its vote. Those voters then lose some of their own votes, so that other places are tried too.
  const Proposal* take_peak(std::vector<Pair>& pairs);

 private:
  const std::vector<Proposal>* proposals_ = nullptr;
  Tolerance tolerance_{};
  float kept_share_ = 0;
  std::vector<VoteBlock> blocks_;
  std::vector<float> votes_, for_peak_;
  std::vector<uint16_t> voters_;
};

}  // namespace thenar
