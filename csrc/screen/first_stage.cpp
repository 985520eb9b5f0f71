#include "screen/first_stage.h"

#include <map>

#include "match/gate.h"
#include "match/scale.h"
#include "screen/code_screen.h"
#include "screen/structure_screen.h"

namespace thenar {
namespace {

// The screens' constants decide which prints are compared, and never a score. As Parameters they would void a
// calibration.
constexpr size_t kFewestScreened = 12;  // minutiae of an enrolled print

// The matcher allows for a palm that is 15% too large or small, whatever its stated resolution. The screens do not.
// Mates share their ridge period, so where periods differ by this ratio, the probe is screened larger or smaller.
constexpr float kPeriodRatio = 1.1f;

constexpr size_t kLookAhead = 2;  // entries
constexpr float kCannotMatch = -200;

void prefetch_all(const void* bytes, size_t size) {
  for (size_t at = 0; at < size; at += 64) __builtin_prefetch(static_cast<const char*>(bytes) + at, 0, 2);
}

// The most minutiae that a print may have for this probe to show enough of its local structures.
size_t most_by_structures(const Template& probe, Part part) {
  const size_t own = probe.minutiae().size();
  if (probe.source().mark || !is_whole_palm(probe)) return 0;
  if (is_sparse(probe)) return own + own / 2;
  return part == kWholePalm && own >= kPalmMinutiae ? kMaxMinutiae : 2 * own;
}

// A screen of the probe at one scale, which is built when an entry first needs it.
template <class Screen>
class OnDemand {
 public:
  template <class... Arguments>
  const Screen& get(const Arguments&... arguments) const {
    std::call_once(built_, [&] { screen_.emplace(arguments...); });
    return *screen_;
  }

 private:
  mutable std::once_flag built_;
  mutable std::optional<Screen> screen_;
};

}  // namespace

bool is_screened(bool mark, size_t minutiae) { return !mark && minutiae >= kFewestScreened; }

// The probe's screens at its stated scale, and at each scale that the entries' ridge periods suggest.
class FirstStage::Screens {
 public:
  Screens(const Template& probe, const Entries& entries, const Parameters& p)
      : probe_(probe),
        parameters_(p),
        part_(part_of_palm(probe)),
        most_by_structures_(most_by_structures(probe, part_)) {
    by_scale_.try_emplace(1);
    if (!probe.source().period || probe.source().mark) return;
    for (size_t i = 0; i < entries.size(); ++i)
      each_scale(entries[i].slot, [&](float scale) { by_scale_.try_emplace(scale); });
  }

  ScreeningMode mode(const Slot& slot) const {
    if (!is_screened(slot.mark, slot.minutiae)) return kUnscreened;
    if (slot.structures && slot.minutiae <= most_by_structures_ && edge_towards(slot) == kNoEdge) return kByStructures;
    return slot.minutiae < kLeastLarge ? kSmallByCodes : kLargeByCodes;
  }

  void prefetch(const Packed& entry) const {
    if (cannot_match(entry.slot)) return;
    if (mode(entry.slot) == kByStructures) return prefetch_all(entry.structures, sizeof *entry.structures);
    prefetch_all(entry.body, std::min<size_t>(entry.slot.body_size, 1024));  // the processor does the rest
  }

  // None for a damaged summary.
  std::optional<float> score(const Packed& entry, ScreeningMode mode, Vote& vote) const {
    const Slot& slot = entry.slot;
    if (cannot_match(slot)) return kCannotMatch;
    if (mode == kUnscreened) return kAlwaysShortlisted;
    if (!(is_by_codes(mode) ? entry.minutiae_are_sound() : entry.structures_are_sound())) return std::nullopt;
    float best = kCannotMatch;
    each_scale(slot, [&](float scale) {
      if (is_by_codes(mode)) {
        best = std::max(best, by_codes(slot, scale).score(entry.minutiae(), vote));
      } else {
        const uint32_t turn = choose_gate(probe_.pose(), slot.pose(), parameters_).turn;
        best =
            std::max(best, by_structures(scale).score(entry.structures->data(), slot.structures, slot.rotation, turn));
      }
    });
    return best;
  }

  Proposals propose(const Packed& entry) const {
    Proposals proposals;
    each_scale(entry.slot, [&](float scale) { by_codes(entry.slot, scale).propose(entry.minutiae(), proposals); });
    return proposals;
  }

 private:
  struct AtScale {
    OnDemand<CodeScreen> by_codes[kEdges];
    OnDemand<StructureScreen> by_structures;
  };

  Edge edge_towards(const Slot& slot) const {
    const Part other{slot.part};
    if (part_ == kWholePalm || other == kWholePalm || probe_.source().mark || !is_large(probe_)) return kNoEdge;
    if (are_opposite(part_, other)) return kInnerEdge;
    return part_ == other && part_ != kUnplacedPart ? kNoEdge : kAnyEdge;
  }

  const CodeScreen& by_codes(const Slot& slot, float scale) const {
    const Edge edge = edge_towards(slot);
    return by_scale_.at(scale).by_codes[edge].get(probe_, scale, edge);
  }
  const StructureScreen& by_structures(float scale) const {
    return by_scale_.at(scale).by_structures.get(probe_, scale);
  }

  // The matcher's own rule. A stated position may be wrong, so it rules nothing out.
  bool cannot_match(const Slot& slot) const {
    return !probe_.source().mark && !slot.mark && opposite_hands(probe_.pose(), slot.pose(), parameters_);
  }

  // Calls visit(scale) with each likely ratio of the probe's lengths to the entry's.
  template <class Visit>
  void each_scale(const Slot& slot, Visit visit) const {
    const float own = probe_.source().period;
    if (!own || !slot.period || probe_.source().mark) return visit(1.f);
    const int steps = steps_between(probe_.source(), slot.source(), parameters_.min_period_ratio, parameters_);
    if (!steps && is_whole_palm(probe_)) {
      if (slot.period > own * kPeriodRatio) return visit(1 / kPeriodRatio);
      if (own > slot.period * kPeriodRatio) return visit(kPeriodRatio);
    }
    visit(1.f);
    if (steps) visit(scale_of_steps(-steps, parameters_));
  }

  const Template& probe_;
  const Parameters& parameters_;
  const Part part_;
  const size_t most_by_structures_;
  std::map<float, AtScale> by_scale_;
};

FirstStage::FirstStage(const Template& probe, const Entries& entries, const Parameters& parameters)
    : screens_(std::make_unique<Screens>(probe.distinct(), entries, parameters)) {}

FirstStage::~FirstStage() = default;

void FirstStage::rank(const Entries& entries, Candidate* block, size_t count) const {
  Vote vote;
  for (size_t i = 0; i < count; ++i) {
    if (i + kLookAhead < count) screens_->prefetch(entries[block[i + kLookAhead].entry]);
    Candidate& candidate = block[i];
    const Packed& entry = entries[candidate.entry];
    const ScreeningMode mode = screens_->mode(entry.slot);
    const std::optional<float> score = screens_->score(entry, mode, vote);
    if (!score && entry.slot.template_size) throw_damaged();
    candidate.damaged = !score;
    candidate.mode = score ? mode : kUnscreened;
    candidate.first_stage_score = score.value_or(kAlwaysShortlisted);
  }
}

Proposals FirstStage::propose(const Packed& entry) const { return screens_->propose(entry); }

}  // namespace thenar
