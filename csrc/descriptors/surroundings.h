// What the network of the learned codes sees of the skin around a point.
#pragma once

#include "kernels/skin.h"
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

// Valid while the template is.
class Surroundings {
 public:
  explicit Surroundings(const Template& print);
  Surroundings(const Surroundings&) = delete;

  void describe(const Frame& frame, uint8_t* inputs) const;

 private:
  typedef int16_t Four __attribute__((vector_size(8)));

  typedef float Parts __attribute__((vector_size(16)));

  void smooth_ridges(const RidgeMap& map);
  void spread_minutiae(const Frame& frame, Parts* square) const;

  const Template& print_;
  const Grid grid_;
  std::vector<uint32_t> mask_;
  std::vector<Four> ridges_;
  SkinView view_;  // of those two
};

}  // namespace thenar
