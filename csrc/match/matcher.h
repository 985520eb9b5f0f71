// The matcher: every caller, in any language, scores through this class.
#pragma once

#include <vector>

#include "base/threads.h"
#include "match/calibrations.h"
#include "match/score_policy.h"
#include "match/voting.h"
#include "template/template.h"

namespace thenar {

constexpr float kDefaultThreshold = 60;

// It starts as that of prints in which nothing pairs up.
struct Comparison {
  float score = 0;
  float similarity = 0;  // the raw value of the paper's equations
  float scale = 1;       // of the try that gave the score: lengths in the second print over lengths in the first
  bool mirrored = false;
  Trust gate = kUnregistered;
  bool skipped = false;  // opposite hands
  std::vector<Pair> pairs;

  // What fitting a calibration needs.
  Case kind = kPrints;
  float statistic = similarity_statistic(0);  // of the minutiae, before any further try
  float support = 0;
  float ridge_statistic = kUnchecked;
  size_t placing = 0;  // the one in the workspace that gave the score, if it has any

  bool checked() const { return ridge_statistic != kUnchecked; }
  void take(const Placing& placing);
};

// Two prints as they are matched: the smaller first, so that the caller's order cannot change a score, and with
// their duplicate minutiae merged.
struct InOrder {
  const bool swapped;
  const Template& smaller;
  const Template& larger;

  InOrder(const Template& first, const Template& second)
      : swapped(second.distinct().precedes(first.distinct())),
        smaller(swapped ? second : first),
        larger(swapped ? first : second) {}

  const Template& a() const { return smaller.distinct(); }
  const Template& b() const { return larger.distinct(); }

  // To the caller's order and indices.
  Pair restored(Pair pair) const {
    const uint16_t in_a = smaller.origin(pair.a);
    const uint16_t in_b = larger.origin(pair.b);
    return {swapped ? in_b : in_a, swapped ? in_a : in_b, pair.similarity};
  }
  float restored(float scale) const { return swapped ? 1 / scale : scale; }
};

// Immutable, and safe to share between threads.
class Matcher {
 public:
  // With no calibration, the shipped ones. `extraction` is the changed parameters that the caller extracts with.
  explicit Matcher(const Parameters& parameters, const Calibration* calibration = nullptr,
                   const std::string& extraction = {})
      : parameters_(parameters), calibrations_(parameters, calibration, extraction) {}

  // The order of `a` and `b` only swaps each pair, and inverts the scale.
  void compare(const Template& a, const Template& b, int threads, Comparison& result) const;

  // The same, and leaves in `work` what each stage made.
  void compare(const Template& a, const Template& b, int threads, Workspace& work, Comparison& result) const;

  // A quicker score, from pairs that were proposed elsewhere and with no further try. They are of distinct() minutiae.
  float score_proposals(const Template& a, const Template& b, const Proposals& proposals) const;

  // Calls take(i, comparison) for each i below `count`, where pick(i) gives the two templates.
  template <class Pick, class Take>
  void compare_each(int64_t count, int threads, Pick pick, Take take) const {
    parallel_for(count, threads, [&](int64_t i, int) {
      Comparison result;
      const auto [a, b] = pick(i);
      compare(*a, *b, count == 1 ? threads : 1, result);
      take(i, result);
    });
  }

  // scores[p * references.size() + r]
  void score_matrix(const std::vector<const Template*>& probes, const std::vector<const Template*>& references,
                    int threads, float* scores) const;

  // Whether a perfect mate of the smaller print, within the larger, would reach the threshold.
  bool sufficient(const Template& a, const Template& b, float threshold) const;

  const Parameters& parameters() const { return parameters_; }
  const Calibrations& calibrations() const { return calibrations_; }

 private:
  Case case_of(const Template& a, const Template& b) const;
  Gate gate_for(const Template& a, const Template& b, Case kind) const;
  void find_pairs(Trial& trial, int threads, Workspace& work) const;          // cylinders, shortlist, relaxation
  void score_trial(Trial& trial, Workspace& work, Comparison& result) const;  // consolidation, calibration
  void score_partial(Trial& trial, int threads, Workspace& work, Comparison& result) const;
  void take_best(const Template& a, const Template& b, Stage stage, const Workspace& work, Comparison& result) const;
  void check_ridges(const Template& a, const Template& b, Workspace& work, Comparison& result) const;

  // In retries.cpp. `swapped` says that the smaller template came second, which bears on speed alone.
  void try_narrow_overlap(Workspace& work, Comparison& result) const;
  void try_other_scales(bool swapped, int threads, Workspace& work, Comparison& result) const;
  void try_by_periods(bool swapped, int threads, Workspace& work, Comparison& result) const;
  void try_at_scale(Trial& trial, float scale, Workspace& work, Comparison& result) const;
  bool keep_if_better(Placing placing, float score, Workspace& work, Comparison& result) const;

  Parameters parameters_;
  Calibrations calibrations_;
};

}  // namespace thenar
