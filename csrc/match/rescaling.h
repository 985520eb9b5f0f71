// A print as it would be at another resolution.
#pragma once

#include <memory>

#include "base/parameters.h"
#include "template/template.h"

namespace thenar {

// With the minutiae in the same order, and with no ridges. A negative scale also mirrors it, and drops its pose.
// Null if it would not fit in a template. Each thread keeps its latest few,
// since a probe is asked for at the same scales again and again.
std::shared_ptr<const Template> rescaled(const Template& print, float scale, const Parameters& parameters);

// Whether it is likely to be quicker to rescale `second`, by the inverse, than `first` by `scale`.
bool second_is_quicker_to_rescale(const Template& first, const Template& second, float scale,
                                  const Parameters& parameters);

}  // namespace thenar
