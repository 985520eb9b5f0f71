// What the network of the learned codes sees of the skin around a point.
#pragma once

#include <array>

#include "template/grid.h"
#include "template/template.h"

namespace thenar {

// A point with a direction, from which the skin is looked at.
struct Frame {
  float x, y;  // px, y down
  maths::Angle direction;
  float scale = 1;  // the print's lengths over their true ones
  bool mirrored = false;
};

// The skin is sampled at the cells of a disc, which widen from 11 px at the centre to 30 px at the edge, where a mate's
// place is less certain. Each gives eight bytes from 0 to 127. Three are the minutiae near it: their weight, and the
// cosine and sine of their turn. Then come the mask, the ridges' clarity, their flow (two) and their period.
constexpr int kSampledCells = 112;
constexpr int kCodeInputs = 8 * kSampledCells;

// Valid while the template is.
class Surroundings {
 public:
  explicit Surroundings(const Template& print);

  void describe(const Frame& frame, uint8_t* inputs) const;

 private:
  typedef int16_t Four __attribute__((vector_size(8)));

  void describe_minutiae(const Frame& frame, uint8_t* inputs) const;
  void describe_ridges(const Frame& frame, uint8_t* inputs) const;

  const Template& print_;
  const Grid grid_;
  int columns_ = 0;
  int rows_ = 0;
  float cells_per_px_ = 0;
  std::vector<Four> ridges_;  // for each cell, smoothed: the clarity, and times it the flow's two parts and the period
};

}  // namespace thenar
