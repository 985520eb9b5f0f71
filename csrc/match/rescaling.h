// A print as it would be at another resolution.
#pragma once

#include <list>
#include <memory>

#include "base/parameters.h"
#include "template/template.h"

namespace thenar {

// Keeps the latest few, since a probe is asked for at the same scales again and again.
class RescaledPrints {
 public:
  // With the minutiae in the same order, and with no ridges. Null if it would not fit in a template.
  std::shared_ptr<const Template> get(const Template& print, float scale, const Parameters& parameters);

  // Whether it is likely to be quicker to rescale `second`, by the inverse, than `first` by `scale`.
  bool second_is_quicker(const Template& first, const Template& second, float scale, const Parameters& parameters);

 private:
  struct Kept {
    uint64_t serial;  // of the original's cylinders
    float scale;
    std::shared_ptr<const Template> print;
  };

  std::list<Kept>::iterator find(uint64_t serial, float scale);

  std::list<Kept> kept_;  // the latest first
  uint64_t last_second_ = 0;
};

}  // namespace thenar
