#include "index/screen.h"

#include "match/gate.h"
#include "match/relaxation.h"
#include "match/scale.h"

namespace thenar {
namespace {

// These decide which prints are compared, and never a score. As Parameters they would void a calibration.
constexpr uint32_t kLeastEnrolled = 200;  // cylinders; with fewer, over 2% of mates would be lost
constexpr uint32_t kLeastWhole = 650;     // the same, for a print with no pose to count as a whole palm

// Between these, four in five of a probe's cylinders are its landmarks.
constexpr int kLeastLandmarks = 80;
constexpr int kMostLandmarks = 160;

constexpr int kRelaxed = 16;      // pairs
constexpr int kPivots = 2;        // of those, for measuring a scale
constexpr int kBackers = 5;       // of those, that must agree on it
constexpr size_t kLookAhead = 8;  // entries

// Votes agree within a shift, which grows with the landmarks' spread since skin stretches, and a turn.
constexpr float kVoteShift = 20;      // px
constexpr float kVoteStretch = 0.2f;  // px for each px
constexpr uint32_t kVoteTurn = 12;    // 17 degrees

static_assert(kSummarySize <= kMostLandmarks && kMostLandmarks % kLanes == 0);

struct Landmarks {
  const Landmark* first;
  int count;
};

bool whole_palm(Trust trust, uint32_t cylinders) { return trust == kFullPose || cylinders >= kLeastWhole; }

int slab_count(const Cylinders& cylinders) { return (cylinders.count + kSlabColumns - 1) / kSlabColumns; }

void slice(const Cylinders& cylinders, int number, Slab& slab) {
  const int first = number * kSlabBlocks;
  active_kernel().slice(cylinders.blocks + first, std::min(kSlabBlocks, cylinders.block_count() - first), slab);
}

// Fetches what the next entry needs a few lines at a time, while the processor is busy adding.
struct Fetcher {
  const uint8_t* at = nullptr;
  const uint8_t* end = nullptr;

  void step(size_t steps_left) {
    for (size_t lines = (end - at) / 64 / steps_left; lines; --lines, at += 64) __builtin_prefetch(at, 0, 2);
  }
};

template <class GetSlab>
void find_nearest(Landmarks rows, const Cylinders& columns, GetSlab get_slab, Fetcher next, Nearest* nearest) {
  const Kernel& kernel = active_kernel();
  int steps = slab_count(columns) * ((rows.count + kRowsAtOnce - 1) / kRowsAtOnce);
  for (int number = 0; number < slab_count(columns); ++number) {
    const Slab& slab = get_slab(number);
    for (int r = 0; r < rows.count; r += kRowsAtOnce) {
      next.step(steps--);
      kernel.nearest(slab, number * kSlabColumns, rows.first + r, std::min(kRowsAtOnce, rows.count - r), nearest + r);
    }
  }
}

const auto kRotations = [] {
  std::array<maths::Rotation, 256> rotations;
  for (int step = 0; step < 256; ++step) rotations[step] = maths::rotation(static_cast<maths::Angle>(step << 8 | 128));
  return rotations;
}();

// Where the landmarks' centre lies, and how they are turned, if this one is that minutia.
uint32_t ballot(const Landmark& row, const Minutia& column) {
  const maths::Rotation turn = kRotations[column.direction() >> 8];
  const auto step = [](float px) { return static_cast<uint32_t>(static_cast<int>(px) >> 3); };
  return place::pack(step(column.x + row.along * turn.cos - row.across * turn.sin),
                     step(column.y - row.along * turn.sin - row.across * turn.cos),
                     static_cast<maths::Angle>(column.direction() - row.minutia.direction()) >> 8);
}

Box agreement(Landmarks rows) {
  int64_t squares = 0;
  for (const Landmark* row = rows.first; row != rows.first + rows.count; ++row)
    squares += int64_t{row->along} * row->along + int64_t{row->across} * row->across;
  const float shift = kVoteShift + kVoteStretch * std::sqrt(static_cast<float>(squares) / rows.count);
  return Gate{kUnregistered, static_cast<uint32_t>(shift / place::kStep), kVoteTurn}.widen({});
}

float judge(Landmarks rows, const Nearest* nearest, const Cylinders& columns, Minutiae minutiae, Gate gate,
            const Parameters& parameters) {
  const Kernel& kernel = active_kernel();
  alignas(64) uint32_t ballots[kMostLandmarks] = {};
  alignas(64) int32_t tallies[kMostLandmarks] = {};
  alignas(64) int32_t votes[kMostLandmarks];
  alignas(64) int32_t ranks[kMostLandmarks];
  Minutia own[kMostLandmarks], other[kMostLandmarks];
  const Box allowed = gate.widen({});
  int count = 0;
  for (int r = 0; r < rows.count; ++r) {
    const Landmark& row = rows.first[r];
    const int column = nearest[r] & 0xFFFF;
    const int tally = nearest[r] >> 16;
    if (column >= columns.count) continue;
    own[count] = row.minutia;
    other[count] = minutiae.at(columns.minutia(column));
    ballots[count] = ballot(row, other[count]);
    tallies[count] = tally;
    count += tally && allowed.holds(columns.place(column), row.place);
  }
  if (count < 2) return 0;
  kernel.vote(ballots, tallies, count, agreement(rows), votes);

  uint64_t keys[kMostLandmarks];
  for (int t = 0; t < count; ++t) keys[t] = ranking_key(static_cast<float>(votes[t]), t);
  kernel.rank(keys, count, ranks);
  Pair ranked[kMostLandmarks];
  for (uint16_t t = 0; t < count; ++t) ranked[ranks[t]] = {t, t, static_cast<float>(tallies[t]) / kMostTally};
  thread_local std::vector<Pair> pairs;
  thread_local Relaxed relaxed;
  pairs.assign(ranked, ranked + std::min(count, kRelaxed));
  const Minutiae in_rows{own, kMostLandmarks};
  const Minutiae in_columns{other, kMostLandmarks};
  relax(in_rows, in_columns, pairs, 1, parameters, relaxed);
  const float as_stated = relaxed.support;

  const float scale = fit_scale(in_rows, in_columns, pairs, kPivots, kBackers, parameters).scale;
  if (std::max(scale, 1 / scale) <= parameters.min_fitted_scale) return as_stated;
  relax(in_rows, in_columns, pairs, scale, parameters, relaxed);
  return std::max(as_stated, relaxed.support - static_cast<float>(parameters.retry_margin));
}

}  // namespace

Screen::Screen(const Template& probe, const Parameters& parameters)
    : probe_(probe),
      parameters_(parameters),
      cylinders_(cylinders_of(probe, parameters)),
      slabs_(slab_count(*cylinders_)),
      landmarks_(summarise(probe, *cylinders_, std::clamp(cylinders_->count * 4 / 5, kLeastLandmarks, kMostLandmarks),
                           parameters)) {
  for (int number = 0; number < slab_count(*cylinders_); ++number) slice(*cylinders_, number, slabs_[number]);
}

Screen::Way Screen::way_for(const Slot& slot) const {
  if (slot.mark) return kPass;
  if (opposite_hands(probe_.pose(), slot.pose(), parameters_)) return kRefuse;
  const uint32_t own = cylinders_->count;
  const bool whole = whole_palm(probe_.pose().trust, own);
  // Two fragments may share only a corner, with few landmarks in it.
  if (slot.cylinders < kLeastEnrolled || !(whole || whole_palm(Trust{slot.trust}, slot.cylinders))) return kPass;
  // A fragment would meet few of a palm's landmarks, so its own are used.
  return whole && 2 * own >= slot.cylinders ? kByItsLandmarks : kByTheProbes;
}

float Screen::support(const std::vector<Packed>& entries, size_t i) const {
  const Packed& entry = entries[i];
  const Way way = way_for(entry.slot);
  if (way == kRefuse) return -1;
  if (way == kPass) return kAlwaysShortlisted;

  Fetcher next;
  for (size_t k = i + 1; !next.at && k < std::min(i + kLookAhead, entries.size()); ++k) {
    const auto* summary = reinterpret_cast<const uint8_t*>(entries[k].summary);
    const Way its_way = way_for(entries[k].slot);
    if (its_way == kByItsLandmarks) next = {summary, summary + sizeof(PackedSummary)};
    if (its_way == kByTheProbes)
      next = {entries[k].body, entries[k].body + entries[k].slot.body_size - entries[k].slot.ridges_size};
  }

  const Gate gate = choose_gate(probe_.pose(), entry.slot.pose(), parameters_);
  Nearest nearest[kMostLandmarks] = {};
  if (way == kByItsLandmarks) {
    const Landmarks rows{entry.landmarks(), static_cast<int>(entry.slot.summarised)};
    find_nearest(rows, *cylinders_, [&](int number) -> const Slab& { return slabs_[number]; }, next, nearest);
    return judge(rows, nearest, *cylinders_, probe_.minutiae(), gate, parameters_);
  }
  const Landmarks rows{landmarks_.data(), static_cast<int>(landmarks_.size())};
  const Packed::View whole = entry.whole_view();
  Slab slab;
  const auto sliced = [&](int number) -> const Slab& {
    slice(whole.cylinders, number, slab);
    return slab;
  };
  find_nearest(rows, whole.cylinders, sliced, next, nearest);
  return judge(rows, nearest, whole.cylinders, whole.minutiae, gate, parameters_);
}

}  // namespace thenar
