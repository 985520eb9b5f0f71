#include "index/scaled_screens.h"

#include "match/scale.h"

namespace thenar {
namespace {

// The matcher allows for a palm that is 15% too large or small, whatever its resolution is said to be. Rays do not.
// Mates share their ridge period, so where periods differ by this ratio, the probe is screened larger or smaller.
constexpr float kNudge = 1.1f;

}  // namespace

ScaledScreens::ScaledScreens(const Template& probe, const Entries& entries, const Parameters& p)
    : probe_(probe), parameters_(p), as_stated_(probe, 1, p) {
  if (!probe.source().period || probe.source().mark) return;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (const int steps = steps_to(entries[i])) by_steps_.try_emplace(steps, probe, scale_of_steps(steps, p), p);
    if (const float nudge = nudge_to(entries[i]); nudge != 1) nudged_.try_emplace(nudge, probe, nudge, p);
  }
}

float ScaledScreens::nudge_to(const Packed& entry) const {
  const float own = probe_.source().period;
  const float other = entry.slot.period;
  if (!other || !is_whole_palm(probe_.pose().trust, probe_.minutiae().size()) || steps_to(entry)) return 1;
  return other > own * kNudge ? kNudge : own > other * kNudge ? 1 / kNudge : 1;
}

int ScaledScreens::steps_to(const Packed& entry) const {
  return steps_between(probe_.source(), entry.slot.source(), parameters_.min_period_ratio, parameters_);
}

float ScaledScreens::support(const Packed& entry) const {
  if (const float nudge = nudged_.empty() ? 1 : nudge_to(entry); nudge != 1) return nudged_.at(nudge).support(entry);
  const float as_stated = as_stated_.support(entry);
  const int steps = by_steps_.empty() ? 0 : steps_to(entry);
  return steps ? std::max(as_stated, by_steps_.at(steps).support(entry)) : as_stated;
}

}  // namespace thenar
