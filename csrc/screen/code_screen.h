// The screen for a mark, a piece or a finger. The prefix of each enrolled code is scanned against the probe's. The
// pairs that are alike vote on where the probe lies, and the best places are fitted.
#pragma once

#include "match/voting.h"
#include "screen/local_fit.h"
#include "screen/prefix_scan.h"

namespace thenar {

// Where a large part of a palm may meet another part. The inner edge faces the palm's centre.
enum Edge { kNoEdge, kInnerEdge, kAnyEdge, kEdges };

constexpr size_t kLeastLargePiece = 90;  // minutiae
constexpr size_t kLeastLarge = 300;      // more than a finger has

inline bool is_large(const Template& print) { return print.minutiae().size() >= kLeastLarge; }

// Whether it lacks many of its skin's minutiae, as a record of only the best does. Its codes are then less sure.
bool is_sparse(const Template& print);

// Valid while the probe is.
class CodeScreen {
 public:
  // The probe's lengths are taken to be `scale` times their true ones. A mark is also sought in its other forms.
  CodeScreen(const Template& probe, float scale, Edge edge);

  float score(const CodedMinutiae& enrolled, Vote& vote) const;

  // Adds more pairs than `score` looks at, from the probe's minutiae to places in the summary.
  void propose(const CodedMinutiae& enrolled, Proposals& proposals) const;

 private:
  struct Effort {
    PrefixScan::Effort scan;
    int fits;
  };

  Effort effort_for(size_t enrolled) const;

  const Template& probe_;
  const Edge edge_;
  const bool sparse_;
  const std::vector<Sought> sought_;
  const PrefixScan scan_;
  std::vector<Neighbourhood> neighbourhoods_;  // for each of the sought that `score` can meet
};

}  // namespace thenar
