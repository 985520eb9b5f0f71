// Each enrolled minutia's neighbour codes are looked up in the probe's tables, which name the probe's minutiae that
// have such neighbours too. Those pairs vote on where the probe lies, and the peaks are fitted in full.
#include "screen/first_stage.h"

#include <map>

#include "match/gate.h"
#include "match/scale.h"
#include "screen/accumulator.h"
#include "screen/local_fit.h"

namespace thenar {
namespace {

// These decide which prints are compared, and never a score. As Parameters they would void a calibration.
constexpr size_t kLeastLargeProbe = 90;  // minutiae
constexpr size_t kFewestScreened = 12;   // minutiae of an enrolled print

// The matcher allows for a palm that is 15% too large or small, whatever its stated resolution. Neighbour codes do not.
// Mates share their ridge period, so where periods differ by this ratio, the probe is screened larger or smaller.
constexpr float kPeriodRatio = 1.1f;

constexpr size_t kLookAhead = 2;  // entries

constexpr float kNoPeak = -100;
constexpr float kCannotMatch = -200;

// How hard to look. The fewer minutiae two prints can share, the weaker the hits that must be followed up.
struct Effort {
  int least_shared;  // codes
  int fits;
  int least_votes;  // for a fit
  float stretch;    // px for each px, by which votes may differ
};

constexpr float kWholeStretch = 0.2f;  // enough for a palm that is an eighth too large
constexpr float kVoteWorth = 0.1f;     // nats, on top of a fit

Effort effort_for(const Template& probe, size_t tables, ScreeningMode mode) {
  const bool mark = probe.source().mark;
  if (mode == kInSmallPrint) return {3, mark ? 8 : 2, 1, 0.2f};
  if (mark) return {tables > 1 ? 4 : 3, 32, 1, 0.1f};
  if (is_small_probe(probe)) return {3, 14, 1, 0.1f};
  return {4, 3, 20, 0.1f};
}

// Whether some direction from `low` to `high` is within `turn` of this one.
bool within_turn(uint8_t direction, uint8_t low, uint8_t high, uint32_t turn) {
  return static_cast<uint8_t>(direction + turn - low) <= high - low + 2 * turn;
}

void keep_within_turn(const ProbeTables::ByDirection& turned_less, uint8_t direction, uint32_t turn, Bitset& hits) {
  if (2 * turn >= place::kTurnMax) return;
  const uint8_t low = static_cast<uint8_t>(direction - turn);
  const uint8_t end = static_cast<uint8_t>(direction + turn + 1);
  const uint64_t wraps = end < low ? ~uint64_t{0} : 0;
  for (int word = 0; word < kBitsetSize / 64; ++word)
    hits.words[word] &= turned_less[low].words[word] ^ turned_less[end].words[word] ^ wraps;
}

void prefetch_all(const void* bytes, size_t size) {
  for (size_t at = 0; at < size; at += 64) __builtin_prefetch(static_cast<const char*>(bytes) + at, 0, 2);
}

// The first stage at one scale of the probe.
class Screen {
 public:
  Screen(const Template& probe, float scale, const Parameters& parameters)
      : probe_(probe), parameters_(parameters), tabulated_(tabulate(probe, scale)) {}

  // None for a damaged summary.
  std::optional<float> score(const Packed& entry, ScreeningMode mode) const {
    if (cannot_match(entry.slot)) return kCannotMatch;
    if (mode == kUnscreened) return kAlwaysShortlisted;
    if (mode == kWholePalms) {
      if (!entry.structures_are_sound()) return std::nullopt;
      return by_structures(entry.slot, entry.structures->data());
    }
    if (!entry.minutiae_are_sound()) return std::nullopt;
    return by_minutiae({reinterpret_cast<const uint32_t*>(entry.body), entry.slot.packed_minutiae}, mode);
  }

  void prefetch(const Packed& entry, ScreeningMode mode) const {
    if (cannot_match(entry.slot)) return;
    if (mode == kWholePalms) return prefetch_all(entry.structures, sizeof *entry.structures);
    const size_t size = entry.slot.packed_minutiae * sizeof(uint32_t);
    prefetch_all(entry.body, std::min<size_t>(size, 1024));  // the processor does the rest
  }

 private:
  // The matcher's own rule. A stated position may be wrong, so it rules nothing out.
  bool cannot_match(const Slot& slot) const {
    return !probe_.source().mark && !slot.mark && opposite_hands(probe_.pose(), slot.pose(), parameters_);
  }

  float by_structures(const Slot& slot, const LocalStructure* structures) const {
    const uint32_t turn = choose_gate(probe_.pose(), slot.pose(), parameters_).turn;
    const auto upright = [&](int i) {
      return static_cast<uint8_t>(packed::direction(structures[i].centre) - slot.rotation);
    };
    const std::vector<ProbeMinutia>& own = tabulated_.minutiae;
    Accumulator accumulator(tabulated_);
    for (size_t table = 0; table < tabulated_.tables.size(); ++table) {
      const uint8_t low = own[table * kBitsetSize].upright;
      const uint8_t high = own[std::min((table + 1) * kBitsetSize, own.size()) - 1].upright;
      uint16_t chosen[kStructures];
      int count = 0;
      for (uint16_t i = 0; i < slot.structures; ++i) {
        chosen[count] = i;
        count += within_turn(upright(i), low, high, turn);
      }
      LookupHit hits[kStructures];
      const int found = active_kernel().look_up_structures(*tabulated_.tables[table], structures, chosen, count, hits);
      for (LookupHit* hit = hits; hit != hits + found; ++hit) {
        keep_within_turn(tabulated_.turned_less[table], upright(hit->centre), turn, hit->enough);
        accumulator.add(*hit, table, structures[hit->centre].centre);
      }
    }
    accumulator.count(kWholeStretch);
    return static_cast<float>(accumulator.take_peak().votes);
  }

  float by_minutiae(const PackedMinutiae& enrolled, ScreeningMode mode) const {
    const Effort effort = effort_for(probe_, tabulated_.tables.size(), mode);
    Accumulator accumulator(tabulated_);
    for (size_t table = 0; table < tabulated_.tables.size(); ++table)
      for (int next = 0; next < enrolled.count;) {
        LookupHit hits[kMostHits];
        const int found =
            active_kernel().look_up_minutiae(*tabulated_.tables[table], enrolled, next, effort.least_shared, hits);
        for (const LookupHit* hit = hits; hit != hits + found; ++hit)
          accumulator.add(*hit, table, enrolled.words[hit->centre]);
      }
    accumulator.count(effort.stretch);
    float best = kNoPeak;
    for (int fit = 0; fit < effort.fits; ++fit) {
      const Accumulator::Peak peak = accumulator.take_peak();
      if (peak.votes < effort.least_votes) break;
      best =
          std::max(best, local_fit(tabulated_.minutiae[peak.own], enrolled, peak.enrolled) + kVoteWorth * peak.votes);
    }
    return best;
  }

  const Template& probe_;
  const Parameters& parameters_;
  const ProbeTables tabulated_;
};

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
