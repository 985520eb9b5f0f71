// Turns the matcher's raw statistic into a score: -10 log10 of the chance that a stranger does as well.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/parameters.h"
#include "template/template.h"

namespace thenar {

// What strangers can reach depends on the sizes of the prints, on the gate, and on what is known of them.
constexpr int kContextSize = 20;
using Context = std::array<float, kContextSize>;

constexpr size_t kFingerMinutiae = 150;
constexpr size_t kPalmMinutiae = 600;

// From 0 for a print the size of a finger to 1 for a palm.
inline float palm_likeness(const Template& print) {
  const float excess = static_cast<float>(print.minutiae().size()) - kFingerMinutiae;
  return std::clamp(excess / (kPalmMinutiae - kFingerMinutiae), 0.f, 1.f);
}

// `a` is the smaller template.
Context describe(const Template& a, const Template& b, Trust gate);

struct Calibration {
  // Strangers reach `weights . context` with the chance that `score` stands for.
  struct Knot {
    float score;
    Context weights;
  };

  Parameters parameters;              // those that it was fitted for
  std::vector<Extractor> extractors;  // whose minutiae it was fitted on
  std::vector<Knot> knots;            // two or more, by rising score; the last stretch carries on for ever

  float score(float statistic, const Context& context) const;
  bool fitted_for(const Parameters& other) const;

  // Minutiae of unknown origin count as fitted on, since every fit covers bare minutiae.
  bool fitted_on(const Extractor& extractor) const;

  // Whether it saw minutiae extracted with these changed parameters. True where there are none.
  bool fitted_with(const std::string& changes) const;

  // Throws if the knots are too few, out of order or not finite.
  void check() const;
};

// The text form that docs/scores.md lays out.
Calibration parse_calibration(const std::string& text);

}  // namespace thenar
