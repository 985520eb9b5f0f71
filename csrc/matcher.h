// The matcher: every caller, in any language, scores through this class.
#pragma once

#include <vector>

#include "calibration.h"
#include "template.h"
#include "threads.h"

namespace thenar {

constexpr float kDefaultThreshold = 60;

struct Comparison {
  float score = 0;
  float similarity = 0;  // the raw value of the paper's equations
  float statistic = 0;   // what the calibration turns into the score
  float support = 0;
  Trust gate = kUnregistered;
  bool skipped = false;  // opposite hands
  std::vector<Pair> pairs;
};

// Immutable, and safe to share between threads.
class Matcher {
 public:
  // With no calibration, the shipped one.
  explicit Matcher(const Parameters& parameters, const Calibration* calibration = nullptr);

  // Reuses the storage of `result`. The order of `a` and `b` changes only the order within each pair.
  void compare(const Template& a, const Template& b, int threads, Comparison& result) const;

  // Calls take(i, comparison) for each i below `count`, where pick(i) gives the two templates.
  template <class Pick, class Take>
  void compare_each(int64_t count, int threads, Pick pick, Take take) const {
    parallel_for(count, threads, [&](int64_t i, int) {
      thread_local Comparison result;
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
  bool calibrated() const { return calibrated_; }

 private:
  Parameters parameters_;
  Calibration calibration_;
  bool calibrated_;
};

}  // namespace thenar
