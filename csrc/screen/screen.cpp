#include "screen/screen.h"

#include "match/gate.h"
#include "screen/accumulator.h"
#include "screen/local_fit.h"

namespace thenar {
namespace {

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

}  // namespace

// The matcher's own rule. A stated position may be wrong, so it rules nothing out.
bool Screen::cannot_match(const Slot& slot) const {
  return !probe_.source().mark && !slot.mark && opposite_hands(probe_.pose(), slot.pose(), parameters_);
}

std::optional<float> Screen::score(const Packed& entry, ScreeningMode mode) const {
  if (cannot_match(entry.slot)) return kCannotMatch;
  if (mode == kUnscreened) return kAlwaysShortlisted;
  if (mode == kWholePalms) {
    if (!entry.structures_are_sound()) return std::nullopt;
    return by_structures(entry.slot, entry.structures->data());
  }
  if (!entry.minutiae_are_sound()) return std::nullopt;
  return by_minutiae({reinterpret_cast<const uint32_t*>(entry.body), entry.slot.packed_minutiae}, mode);
}

void Screen::prefetch(const Packed& entry, ScreeningMode mode) const {
  if (cannot_match(entry.slot)) return;
  if (mode == kWholePalms) return prefetch_all(entry.structures, sizeof *entry.structures);
  const size_t size = entry.slot.packed_minutiae * sizeof(uint32_t);
  prefetch_all(entry.body, std::min<size_t>(size, 1024));  // the processor does the rest
}

float Screen::by_structures(const Slot& slot, const LocalStructure* structures) const {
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

float Screen::by_minutiae(const PackedMinutiae& enrolled, ScreeningMode mode) const {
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
    best = std::max(best, local_fit(tabulated_.minutiae[peak.own], enrolled, peak.enrolled) + kVoteWorth * peak.votes);
  }
  return best;
}

}  // namespace thenar
