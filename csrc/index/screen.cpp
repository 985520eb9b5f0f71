#include "index/screen.h"

#include "index/local_fit.h"
#include "index/poll.h"
#include "match/gate.h"

namespace thenar {
namespace {

// These decide which prints are compared, and never a score. As Parameters they would void a calibration.
constexpr size_t kLeastWhole = 650;      // minutiae, for a print with no pose to count as a whole palm
constexpr size_t kLeastLargeProbe = 90;  // minutiae
constexpr size_t kFewestJudged = 12;     // of an enrolled print

// How hard to look. The fewer minutiae two prints can share, the fainter the echoes that must be followed up.
struct Effort {
  int least_shared;  // rays
  int fits;
  int least_votes;  // for a fit
  float stretch;    // px for each px, by which votes may differ
};

constexpr float kWholeStretch = 0.2f;  // enough for a palm that is an eighth too large
constexpr float kVoteWorth = 0.1f;     // nats, on top of a fit

Effort effort_for(const Template& probe, size_t panels, Way way) {
  const bool mark = probe.source().mark;
  if (way == kInSmallPrint) return {3, mark ? 8 : 2, 1, 0.2f};
  if (mark) return {panels > 1 ? 4 : 3, 32, 1, 0.1f};
  if (is_small_probe(probe)) return {3, 14, 1, 0.1f};
  return {4, 3, 20, 0.1f};
}

// Whether some direction from `low` to `high` is within `turn` of this one.
bool within_turn(uint8_t direction, uint8_t low, uint8_t high, uint32_t turn) {
  return static_cast<uint8_t>(direction + turn - low) <= high - low + 2 * turn;
}

void keep_within_turn(const Lanes::ByDirection& turned_less, uint8_t direction, uint32_t turn, LaneSet& lanes) {
  if (2 * turn >= place::kTurnMax) return;
  const uint8_t low = static_cast<uint8_t>(direction - turn);
  const uint8_t end = static_cast<uint8_t>(direction + turn + 1);
  const uint64_t wraps = end < low ? ~uint64_t{0} : 0;
  for (int word = 0; word < kPanelLanes / 64; ++word)
    lanes.words[word] &= turned_less[low].words[word] ^ turned_less[end].words[word] ^ wraps;
}

void prefetch_all(const void* bytes, size_t size) {
  for (size_t at = 0; at < size; at += 64) __builtin_prefetch(static_cast<const char*>(bytes) + at, 0, 2);
}

}  // namespace

bool is_whole_palm(Trust trust, size_t minutiae) { return trust == kFullPose || minutiae >= kLeastWhole; }

bool is_small_probe(const Template& probe) { return probe.minutiae().size() < kLeastLargeProbe; }

Way way_for(const Template& probe, const Slot& slot) {
  if (slot.mark || slot.minutiae < kFewestJudged) return kUnjudged;
  const size_t own = probe.minutiae().size();
  // A palm's many lanes drown the few echoes of a small piece. A whole finger has enough, if it is there at all.
  if (!slot.stars) return own > kPanelLanes && !slot.finger ? kUnjudged : kInSmallPrint;
  // A fragment would meet few of a palm's stars.
  const bool whole = !probe.source().mark && is_whole_palm(probe.pose().trust, own) && 2 * own >= slot.minutiae;
  return whole ? kByStars : kInLargePrint;
}

Screen::Screen(const Template& probe, float scale, const Parameters& parameters)
    : probe_(probe),
      parameters_(parameters),
      lanes_(lay_out(probe, scale, !is_whole_palm(probe.pose().trust, probe.minutiae().size()))) {}

// The matcher's own rule. A stated position may be wrong, so it rules nothing out.
bool Screen::cannot_match(const Slot& slot) const {
  return !probe_.source().mark && !slot.mark && opposite_hands(probe_.pose(), slot.pose(), parameters_);
}

float Screen::support(const Packed& entry) const {
  if (cannot_match(entry.slot)) return kCannotMatch;
  const Way way = way_for(probe_, entry.slot);
  if (way == kUnjudged) return kAlwaysShortlisted;
  return way == kByStars ? by_stars(entry) : by_dots(entry, way);
}

void Screen::prefetch(const Packed& entry) const {
  if (cannot_match(entry.slot)) return;
  if (way_for(probe_, entry.slot) == kByStars) return prefetch_all(entry.stars, sizeof *entry.stars);
  prefetch_all(entry.body, std::min<size_t>(entry.slot.dots * sizeof(uint32_t), 1024));  // the processor does the rest
}

float Screen::by_stars(const Packed& entry) const {
  const Star* stars = entry.checked_stars();
  const uint32_t turn = choose_gate(probe_.pose(), entry.slot.pose(), parameters_).turn;
  const auto upright = [&](int star) {
    return static_cast<uint8_t>(dot::direction(stars[star].dot) - entry.slot.rotation);
  };
  Poll poll(lanes_);
  for (size_t panel = 0; panel < lanes_.panels.size(); ++panel) {
    const int first = static_cast<int>(panel) * kPanelLanes;
    const uint8_t low = lanes_.all[first].upright;
    const uint8_t high = lanes_.all[std::min<size_t>(first + kPanelLanes, lanes_.all.size()) - 1].upright;
    uint16_t chosen[kStars];
    int count = 0;
    for (uint16_t star = 0; star < entry.slot.stars; ++star) {
      chosen[count] = star;
      count += within_turn(upright(star), low, high, turn);
    }
    Echo echoes[kStars];
    const int heard = active_kernel().hear_stars(*lanes_.panels[panel], stars, chosen, count, echoes);
    for (Echo* echo = echoes; echo != echoes + heard; ++echo) {
      keep_within_turn(lanes_.turned_less[panel], upright(echo->centre), turn, echo->enough);
      poll.add(*echo, first, stars[echo->centre].dot);
    }
  }
  poll.count(kWholeStretch);
  return static_cast<float>(poll.next().votes);
}

float Screen::by_dots(const Packed& entry, Way way) const {
  const Dots dots{entry.checked_dots(), entry.slot.dots};
  thread_local std::vector<Echo> room;
  room.resize(std::max<size_t>(room.size(), dots.count));
  Echo* const echoes = room.data();
  const Effort effort = effort_for(probe_, lanes_.panels.size(), way);
  Poll poll(lanes_);
  for (size_t panel = 0; panel < lanes_.panels.size(); ++panel) {
    const int heard = active_kernel().hear_dots(*lanes_.panels[panel], dots, effort.least_shared, echoes);
    for (const Echo* echo = echoes; echo != echoes + heard; ++echo)
      poll.add(*echo, static_cast<int>(panel) * kPanelLanes, dots.packed[echo->centre]);
  }
  poll.count(effort.stretch);
  float best = kNoSupport;
  for (int fit = 0; fit < effort.fits; ++fit) {
    const Poll::Winner winner = poll.next();
    if (winner.votes < effort.least_votes) break;
    best = std::max(best, local_fit(lanes_.all[winner.lane], dots, winner.dot) + kVoteWorth * winner.votes);
  }
  return best;
}

}  // namespace thenar
