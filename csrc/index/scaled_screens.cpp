#include "index/scaled_screens.h"

#include "match/rescaling.h"
#include "match/scale.h"

namespace thenar {

ScaledScreens::ScaledScreens(const Template& probe, const std::vector<Packed>& entries, const Parameters& p)
    : probe_(probe), parameters_(p), as_stated_(probe, p) {
  if (!probe.source().period) return;
  for (const Packed& entry : entries) {
    const int steps = steps_between(probe.source(), entry.slot.source(), p.min_period_ratio, p);
    if (!steps || by_steps_.count(steps)) continue;
    Rescaled& form = by_steps_[steps];
    form.probe = rescaled(probe, scale_of_steps(steps, p), p);
    if (form.probe && cylinders_of(*form.probe, p)->count) form.screen = std::make_unique<const Screen>(*form.probe, p);
  }
}

float ScaledScreens::support(const std::vector<Packed>& entries, size_t i) const {
  const float as_stated = as_stated_.support(entries, i);
  if (by_steps_.empty()) return as_stated;
  // Even between whole palms: the screen's few pairs fit a scale less surely than the matcher's.
  const int steps = steps_between(probe_.source(), entries[i].slot.source(), parameters_.min_period_ratio, parameters_);
  const auto form = by_steps_.find(steps);
  if (form == by_steps_.end() || !form->second.screen) return as_stated;
  return std::max(as_stated, form->second.screen->support(entries, i) - static_cast<float>(parameters_.retry_margin));
}

}  // namespace thenar
