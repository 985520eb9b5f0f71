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
constexpr int kContextSize = 23;
using Context = std::array<float, kContextSize>;

constexpr size_t kFingerMinutiae = 150;

// From 0 for a print the size of a finger to 1 for a palm.
inline float palm_likeness(const Template& print) {
  const float excess = static_cast<float>(print.minutiae().size()) - kFingerMinutiae;
  return std::clamp(excess / (kPalmMinutiae - kFingerMinutiae), 0.f, 1.f);
}

// `a` is the smaller template.
Context describe(const Template& a, const Template& b, Trust gate);

// The matcher looks harder for a small piece of a print, and harder still for a mark, so strangers reach more there.
enum Case : uint8_t { kPrints, kFingers, kPiece, kMark, kCaseCount };
enum Stage : uint8_t { kByMinutiae, kWithRidges, kStageCount };

// The mapping for one case and stage.
struct Table {
  // Strangers reach `weights . context` with the chance that `score` stands for.
  struct Knot {
    float score;
    Context weights;
  };

  std::vector<Knot> knots;  // two or more, by rising score; the last segment is extrapolated

  explicit operator bool() const { return !knots.empty(); }
  float score(float statistic, const Context& context) const;
};

struct Calibration {
  Parameters parameters;              // those that it was fitted for
  std::vector<Extractor> extractors;  // whose minutiae it was fitted on

  // The first is always there. The matcher does no work that it has no table for, since it could not calibrate the
  // result.
  Table tables[kCaseCount][kStageCount];

  // It had tables for stages that have changed since its format, and those are left out.
  bool outdated = false;

  bool fitted_for(const Parameters& other) const;

  // Minutiae of unknown origin count as fitted on, since every fit covers bare minutiae.
  bool fitted_on(const Extractor& extractor) const;

  // Whether it saw minutiae extracted with these changed parameters. True where there are none.
  bool fitted_with(const std::string& changes) const;
};

// The text form that docs/scores.md lays out.
Calibration parse_calibration(const std::string& text);

}  // namespace thenar
