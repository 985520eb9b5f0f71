#include "index/scaled_screens.h"

#include "match/scale.h"

namespace thenar {

ScaledScreens::ScaledScreens(const Template& probe, const Entries& entries, const Parameters& p)
    : probe_(probe), parameters_(p), as_stated_(probe, 1, p) {
  if (!probe.source().period || probe.source().mark) return;
  for (size_t i = 0; i < entries.size(); ++i)
    if (const int steps = steps_to(entries[i])) by_steps_.try_emplace(steps, probe, scale_of_steps(steps, p), p);
}

int ScaledScreens::steps_to(const Packed& entry) const {
  return steps_between(probe_.source(), entry.slot.source(), parameters_.min_period_ratio, parameters_);
}

float ScaledScreens::support(const Packed& entry) const {
  const float as_stated = as_stated_.support(entry);
  const int steps = by_steps_.empty() ? 0 : steps_to(entry);
  return steps ? std::max(as_stated, by_steps_.at(steps).support(entry)) : as_stated;
}

}  // namespace thenar
