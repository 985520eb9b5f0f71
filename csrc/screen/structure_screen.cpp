#include "screen/structure_screen.h"

#include "match/warp.h"

namespace thenar {
namespace {

constexpr size_t kMostMinutiae = 2 * kBitsetSize;

// Votes agree within a shift, which grows with the probe's spread by enough for a palm that is an eighth too large.
constexpr float kShift = 12;  // px
constexpr float kStretch = 0.2f;

constexpr int kNeighbourhood = 250;  // px
constexpr int kMostTabulated = 16;   // neighbours; with more, a minutia would hit nearly every enrolled one

// How far a neighbour may lie from its mate. Skin stretches and directions are noisy, so that grows with its distance.
constexpr float kSlack = 8;  // px
constexpr float kRadialSlack = 0.09f;
constexpr float kBearingSlack = 0.2f;
constexpr int kTurnSlack = 16;  // 22 degrees

// The chance that a minutia has a given code of its mate's, or of a stranger's, which grows with each of its
// neighbours.
constexpr float kMateHas = 0.3f;
constexpr float kStrangerHas = 0.01f;
constexpr float kForEachNeighbour = 0.005f;
constexpr float kHalvedAt = 100;   // px, since few coded neighbours are that far
constexpr float kVotePenalty = 2;  // nats; weak pairs are many, and must not outvote a few strong ones

// A neighbour in a minutia's own frame, in true px.
struct Offset {
  float along, across;
  int direction;  // in 256ths of a turn
};

Offset offset_of(Point at, const Minutia& from, float scale) {
  const maths::Rotation turn = maths::rotation(from.direction());
  const float right = (at.x - position(from).x) / scale;
  const float up = (at.y - position(from).y) / scale;
  return {right * turn.cos + up * turn.sin, up * turn.cos - right * turn.sin, 0};
}

std::vector<Offset> nearest_to(const Template& probe, uint16_t index, const Grid& grid, float scale) {
  const Minutia& m = probe.minutiae()[index];
  std::vector<uint64_t> keys;
  grid.around(m.x, m.y, kNeighbourhood, [&](const Grid::Entry& e) {
    const int64_t square = (e.x - m.x) * (e.x - m.x) + (e.y - m.y) * (e.y - m.y);
    if (square <= kNeighbourhood * kNeighbourhood && e.index != index) keys.push_back(square << 16 | e.index);
    return true;
  });
  const auto end = keys.begin() + std::min<size_t>(kMostTabulated, keys.size());
  std::nth_element(keys.begin(), end, keys.end());
  std::sort(keys.begin(), end);
  std::vector<Offset> offsets;
  for (auto key = keys.begin(); key != end; ++key) {
    const Minutia& neighbour = probe.minutiae()[static_cast<uint16_t>(*key)];
    offsets.push_back(offset_of(position(neighbour), m, scale));
    offsets.back().direction = coarse(neighbour.direction() - m.direction());
  }
  return offsets;
}

// In half nats. A minutia with many near neighbours shares more codes by chance.
std::array<int32_t, kCodedNeighbours> vote_weights(const std::vector<Offset>& neighbours, float repeats) {
  float by_chance = kStrangerHas;
  for (const Offset& offset : neighbours) {
    const float square = offset.along * offset.along + offset.across * offset.across;
    if (square < code::kReach * code::kReach) by_chance += kForEachNeighbour / (1 + square / (kHalvedAt * kHalvedAt));
  }
  const float for_shared = maths::log(kMateHas / by_chance);
  const float for_missed = maths::log((1 - kMateHas) / (1 - by_chance));
  std::array<int32_t, kCodedNeighbours> weights;
  for (int shared = 0; shared < kCodedNeighbours; ++shared) {
    const float evidence = shared * for_shared + (kCodedNeighbours - shared) * for_missed + maths::log(repeats);
    weights[shared] = std::max(static_cast<int>(2 * (evidence - kVotePenalty)), 1);
  }
  return weights;
}

// Marks the cells within an ellipse around one neighbour.
void enter(BitsetTable& table, int bit, float x, float y, int direction) {
  const float length = std::sqrt(x * x + y * y);
  if (length < 1) return;
  const float radial = std::sqrt(kSlack * kSlack + kRadialSlack * kRadialSlack * length * length);
  const float sideways = std::sqrt(kSlack * kSlack + kBearingSlack * kBearingSlack * length * length);
  const auto cell = [](float px) {
    return static_cast<int>(std::clamp(px / code::kCell + code::kCells / 2, 1.f, code::kCells - 2.f));
  };
  const auto middle = [](int of) { return (of + 0.5f - code::kCells / 2) * code::kCell; };
  constexpr int kTurnStep = 256 / code::kTurns;
  const int first_turn = (direction - kTurnSlack + kTurnStep / 2 + 256) / kTurnStep;
  const int end_turn = (direction + kTurnSlack + kTurnStep / 2 + 256) / kTurnStep;
  const float per_radial = 1 / (length * radial);
  const float per_sideways = 1 / (length * sideways);
  for (int across = cell(y - sideways); across <= cell(y + sideways); ++across)
    for (int along = cell(x - sideways); along <= cell(x + sideways); ++along) {
      const float outwards = ((middle(along) - x) * x + (middle(across) - y) * y) * per_radial;
      const float aside = ((middle(across) - y) * x - (middle(along) - x) * y) * per_sideways;
      if (outwards * outwards + aside * aside > 1) continue;
      for (int turn = first_turn; turn < end_turn; ++turn)
        table.add(code::pack(along, across, turn % code::kTurns), bit);
    }
}

// Whether some direction from `low` to `high` is within `turn` of this one.
bool within_turn(uint8_t direction, uint8_t low, uint8_t high, uint32_t turn) {
  return static_cast<uint8_t>(direction + turn - low) <= high - low + 2 * turn;
}

void keep_within_turn(const std::array<Bitset, 256>& turned_less, uint8_t direction, uint32_t turn, Bitset& hits) {
  if (2 * turn >= place::kTurnMax) return;
  const uint8_t low = static_cast<uint8_t>(direction - turn);
  const uint8_t end = static_cast<uint8_t>(direction + turn + 1);
  const uint64_t wraps = end < low ? ~uint64_t{0} : 0;
  for (int word = 0; word < kBitsetSize / 64; ++word)
    hits.words[word] &= turned_less[low].words[word] ^ turned_less[end].words[word] ^ wraps;
}

}  // namespace

StructureScreen::StructureScreen(const Template& probe, float scale) {
  const maths::Angle rotation = maths::to_angle(probe.pose().rotation);
  const auto upright = [&](uint16_t index) { return coarse(probe.minutiae()[index].direction() - rotation); };
  std::vector<uint16_t> sought = most_reliable(probe, kMostMinutiae);
  if (sought.empty()) return;
  std::stable_sort(sought.begin(), sought.end(), [&](uint16_t a, uint16_t b) { return upright(a) < upright(b); });
  const Scatter scatter = scatter_of(probe);
  shift_ = kShift + kStretch * scatter.spread() / scale;
  const Grid grid(probe.minutiae());
  tables_.resize((sought.size() + kBitsetSize - 1) / kBitsetSize);
  for (size_t i = 0; i < sought.size(); ++i) {
    Table& table = tables_[i / kBitsetSize];
    const int bit = i % kBitsetSize;
    table.high = upright(sought[i]);
    if (!bit) table.low = table.high;
    for (int direction = table.high + 1; direction < 256; ++direction) table.turned_less[direction].add(bit);
    const Minutia& m = probe.minutiae()[sought[i]];
    const std::vector<Offset> neighbours = nearest_to(probe, sought[i], grid, scale);
    for (const Offset& offset : neighbours) enter(table.by_code, bit, offset.along, offset.across, offset.direction);
    weights_.push_back(vote_weights(neighbours, repeats(probe, m)));
    const Offset centre = offset_of(scatter.middle(), m, scale);
    voters_.push_back({centre.along, centre.across, coarse(m.direction())});
  }
}

float StructureScreen::score(const LocalStructure* structures, int count, uint8_t rotation, uint32_t turn) const {
  const auto upright = [&](int i) { return static_cast<uint8_t>(packed::direction(structures[i].centre) - rotation); };
  Accumulator accumulator;
  for (size_t number = 0; number < tables_.size(); ++number) {
    const Table& table = tables_[number];
    uint16_t chosen[kStructures];
    int within = 0;
    for (uint16_t i = 0; i < count; ++i) {
      chosen[within] = i;
      within += within_turn(upright(i), table.low, table.high, turn);
    }
    LookupHit hits[kStructures];
    const int found = active_kernel().look_up_structures(table.by_code, structures, chosen, within, hits);
    for (LookupHit* hit = hits; hit != hits + found; ++hit) {
      keep_within_turn(table.turned_less, upright(hit->centre), turn, hit->fours);
      for (int word = 0; word < kBitsetSize / 64; ++word)
        for (uint64_t bits = hit->fours.words[word]; bits; bits &= bits - 1) {
          const int bit = 64 * word + __builtin_ctzll(bits);
          const int own = static_cast<int>(number * kBitsetSize + bit);
          accumulator.add(voters_[own], structures[hit->centre].centre, weights_[own][hit->shared(bit)]);
        }
    }
  }
  return static_cast<float>(accumulator.most_votes(shift_));
}

}  // namespace thenar
