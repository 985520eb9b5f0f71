#include "screen/first_stage.h"

#include <map>

#include "match/scale.h"
#include "screen/screen.h"

namespace thenar {
namespace {

// These decide which prints are compared, and never a score. As Parameters they would void a calibration.
constexpr size_t kLeastLargeProbe = 90;  // minutiae
constexpr size_t kFewestScreened = 12;   // minutiae of an enrolled print

// The matcher allows for a palm that is 15% too large or small, whatever its stated resolution. Neighbour codes do not.
// Mates share their ridge period, so where periods differ by this ratio, the probe is screened larger or smaller.
constexpr float kPeriodRatio = 1.1f;

constexpr size_t kLookAhead = 2;  // entries

}  // namespace

bool is_small_probe(const Template& probe) { return probe.minutiae().size() < kLeastLargeProbe; }

ScreeningMode screening_mode(const Template& probe, const Slot& slot) {
  if (slot.mark || slot.minutiae < kFewestScreened) return kUnscreened;
  const size_t own = probe.minutiae().size();
  // A large probe gives so many chance hits that a small piece's true ones are lost. A whole finger has enough.
  if (!slot.structures) return own > kBitsetSize && !slot.finger ? kUnscreened : kInSmallPrint;
  // A piece would overlap few of a palm's local structures.
  const bool whole = !probe.source().mark && is_whole_palm(probe) && 2 * own >= slot.minutiae;
  return whole ? kWholePalms : kInLargePrint;
}

// The probe's screen at its stated scale, and at each scale that the entries' ridge periods suggest.
class FirstStage::Screens {
 public:
  Screens(const Template& probe, const Entries& entries, const Parameters& p)
      : probe_(probe), parameters_(p), as_stated_(probe, 1, p) {
    if (!probe.source().period || probe.source().mark) return;
    for (size_t i = 0; i < entries.size(); ++i) {
      const Slot& slot = entries[i].slot;
      if (const int steps = steps_to(slot)) by_steps_.try_emplace(steps, probe, scale_of_steps(steps, p), p);
      if (const float ratio = ratio_to(slot); ratio != 1) by_ratio_.try_emplace(ratio, probe, ratio, p);
    }
  }

  ScreeningMode mode(const Packed& entry) const { return screening_mode(probe_, entry.slot); }
  void prefetch(const Packed& entry) const { as_stated_.prefetch(entry, mode(entry)); }

  std::optional<float> score(const Packed& entry, ScreeningMode mode) const {
    const float ratio = by_ratio_.empty() ? 1 : ratio_to(entry.slot);
    if (ratio != 1) return by_ratio_.at(ratio).score(entry, mode);
    const std::optional<float> as_stated = as_stated_.score(entry, mode);
    const int steps = by_steps_.empty() ? 0 : steps_to(entry.slot);
    return steps ? std::max(as_stated, by_steps_.at(steps).score(entry, mode)) : as_stated;
  }

 private:
  int steps_to(const Slot& slot) const {
    return steps_between(probe_.source(), slot.source(), parameters_.min_period_ratio, parameters_);
  }

  float ratio_to(const Slot& slot) const {
    const float own = probe_.source().period;
    if (!slot.period || !is_whole_palm(probe_) || steps_to(slot)) return 1;
    if (slot.period > own * kPeriodRatio) return kPeriodRatio;
    return own > slot.period * kPeriodRatio ? 1 / kPeriodRatio : 1;
  }

  const Template& probe_;
  const Parameters& parameters_;
  const Screen as_stated_;
  std::map<int, Screen> by_steps_;
  std::map<float, Screen> by_ratio_;
};

FirstStage::FirstStage(const Template& probe, const Entries& entries, const Parameters& parameters)
    : screens_(std::make_unique<Screens>(probe.distinct(), entries, parameters)) {}

FirstStage::~FirstStage() = default;

void FirstStage::rank(const Entries& entries, Candidate* block, size_t count) const {
  for (size_t i = 0; i < count; ++i) {
    if (i + kLookAhead < count) screens_->prefetch(entries[block[i + kLookAhead].entry]);
    Candidate& candidate = block[i];
    const Packed& entry = entries[candidate.entry];
    const ScreeningMode mode = screens_->mode(entry);
    const std::optional<float> score = screens_->score(entry, mode);
    if (!score && entry.slot.template_size) throw_damaged();
    candidate.damaged = !score;
    candidate.mode = score ? mode : kUnscreened;
    candidate.first_stage_score = score.value_or(kAlwaysShortlisted);
  }
}

}  // namespace thenar
