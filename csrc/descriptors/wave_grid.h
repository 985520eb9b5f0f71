// A print's ridges, laid out so that the kernels can read the wave at any point in one step.
#pragma once

#include "kernels/overlay.h"
#include "template/template.h"

namespace thenar {

struct WaveGrid {
  std::vector<uint32_t> cells;
  WaveView view;
};

// Kept with the template, which must have ridges. It has none outside the mask.
std::shared_ptr<const WaveGrid> wave_grid_of(const Template& print);

}  // namespace thenar
