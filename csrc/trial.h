// One try at laying a print over another.
#pragma once

#include <vector>

#include "gate.h"
#include "relaxation.h"

namespace thenar {

// Keeps its storage from one try to the next. The templates must outlive the try.
class Trial {
 public:
  // Shortlists and relaxes. `a` is the smaller template.
  void start(const Template& a, const Template& b, Gate gate, const Parameters& parameters, int threads);

  // Relaxes again at the scale that the shortlist suggests, and keeps to it if its support is higher.
  // A scale within `least_ratio` of 1 is not worth the work.
  bool refit(double least_ratio);

  // Whether its support earns it a consolidation, as a further try.
  bool promising() const;

  // Consolidates. Returns what the calibration turns into a score, and writes the pairs behind it.
  float weigh(std::vector<Pair>& pairs) const;

  const Template& a() const { return *a_; }
  const Template& b() const { return *b_; }
  const Relaxed& relaxed() const { return relaxed_; }
  float scale() const { return scale_; }  // lengths in `b` over lengths in `a`

 private:
  float support_needed() const;

  const Template* a_ = nullptr;
  const Template* b_ = nullptr;
  const Parameters* parameters_ = nullptr;
  Gate gate_{};
  float scale_ = 1;
  std::vector<Pair> shortlist_;
  Relaxed relaxed_;
  Relaxed refitted_;
};

// The statistic of the paper's matcher: its similarity in decibels.
inline float similarity_statistic(float similarity) { return maths::decibels(std::max(similarity, 1e-9f)); }

}  // namespace thenar
