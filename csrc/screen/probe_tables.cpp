#include "screen/probe_tables.h"

#include "match/evidence.h"
#include "template/grid.h"

namespace thenar {
namespace {

constexpr size_t kMostMinutiae = 2 * kBitsetSize;
constexpr int kNeighbourhood = 250;  // px
constexpr float kMarkStep = 1.14f;   // between the scales of a mark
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

struct ProbeForm {
  float scale;
  bool mirrored;
};

std::vector<ProbeForm> probe_forms(const Template& probe, float scale) {
  if (!probe.source().mark) return {{scale, false}};
  std::vector<ProbeForm> forms;
  for (bool mirrored : {false, true})
    for (float step : {1.f, kMarkStep, 1 / kMarkStep}) forms.push_back({scale * step, mirrored});
  return forms;
}

std::vector<uint16_t> nearest_to(const Minutia& m, const Grid& grid) {
  std::vector<uint64_t> keys;
  grid.around(m.x, m.y, kNeighbourhood, [&](const Grid::Entry& e) {
    const int64_t dx = e.x - m.x;
    const int64_t dy = e.y - m.y;
    if (dx * dx + dy * dy <= kNeighbourhood * kNeighbourhood) keys.push_back((dx * dx + dy * dy) << 16 | e.index);
    return true;
  });
  const auto end = keys.begin() + std::min<size_t>(kNeighbours, keys.size());
  std::nth_element(keys.begin(), end, keys.end());
  std::sort(keys.begin(), end);
  return {keys.begin(), end};
}

struct Extent {
  float x = 0;
  float y = 0;  // down, as a minutia's
  float spread = 0;

  explicit Extent(const std::vector<Minutia>& minutiae) {
    const float share = 1.f / std::max<size_t>(minutiae.size(), 1);
    for (const Minutia& m : minutiae) {
      x += share * m.x;
      y += share * m.y;
    }
    for (const Minutia& m : minutiae) spread += share * ((m.x - x) * (m.x - x) + (m.y - y) * (m.y - y));
    spread = std::sqrt(spread);
  }
};

// In half nats. A minutia with many near neighbours shares more codes by chance.
void weigh(ProbeMinutia& own) {
  const Neighbours& around = own.around;
  float by_chance = kStrangerHas;
  for (int k = 1; k < std::min(around.count, kMostTabulated + 1); ++k) {
    const float square = around.x[k] * around.x[k] + around.y[k] * around.y[k];
    if (square < code::kReach * code::kReach) by_chance += kForEachNeighbour / (1 + square / (kHalvedAt * kHalvedAt));
  }
  const float for_shared = maths::log(kMateHas / by_chance);
  const float for_missed = maths::log((1 - kMateHas) / (1 - by_chance));
  for (int shared = 0; shared < kCodedNeighbours; ++shared) {
    const float evidence = shared * for_shared + (kCodedNeighbours - shared) * for_missed + maths::log(own.repeats[0]);
    own.weights[shared] = std::max(static_cast<int>(2 * (evidence - kVotePenalty)), 1);
  }
}

ProbeMinutia describe(const Template& probe, const Minutia& m, const std::vector<uint16_t>& nearest, Extent extent,
                      ProbeForm form) {
  const maths::Rotation turn = maths::rotation(m.direction());
  const int sense = form.mirrored ? -1 : 1;
  const auto along = [&](float x, float y) { return form.scale * ((x - m.x) * turn.cos + (m.y - y) * turn.sin); };
  const auto across = [&](float x, float y) {
    return sense * form.scale * ((m.y - y) * turn.cos - (x - m.x) * turn.sin);
  };
  ProbeMinutia own{};
  own.direction = static_cast<uint8_t>(sense * coarse(m.direction()));
  own.upright = coarse(m.direction() - maths::to_angle(probe.pose().rotation));
  own.centre_x = along(extent.x, extent.y);
  own.centre_y = across(extent.x, extent.y);
  Neighbours& around = own.around;
  for (uint16_t index : nearest) {
    const Minutia& neighbour = probe.minutiae()[index];
    const int k = around.count++;
    around.x[k] = along(neighbour.x, neighbour.y);
    around.y[k] = across(neighbour.x, neighbour.y);
    around.direction[k] = sense * coarse(neighbour.direction() - m.direction()) & 255;
    own.repeats[k] = repeats(probe, neighbour);
    own.middle_x += around.x[k] / nearest.size();
    own.middle_y += around.y[k] / nearest.size();
  }
  for (int k = 0; k < around.count; ++k) {
    const float dx = around.x[k] - own.middle_x;
    const float dy = around.y[k] - own.middle_y;
    own.radius = std::max(own.radius, std::sqrt(dx * dx + dy * dy));
  }
  weigh(own);
  return own;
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

}  // namespace

ProbeTables tabulate(const Template& probe, float scale) {
  const std::vector<ProbeForm> forms = probe_forms(probe, scale);
  const Extent extent(probe.minutiae());
  const Grid grid(probe.minutiae());
  ProbeTables tabulated;
  tabulated.spread = scale * extent.spread;
  for (uint16_t index : most_reliable(probe, kMostMinutiae / forms.size())) {
    const Minutia& m = probe.minutiae()[index];
    const std::vector<uint16_t> nearest = nearest_to(m, grid);
    for (ProbeForm form : forms) tabulated.minutiae.push_back(describe(probe, m, nearest, extent, form));
  }
  std::stable_sort(tabulated.minutiae.begin(), tabulated.minutiae.end(),
                   [](const ProbeMinutia& a, const ProbeMinutia& b) { return a.upright < b.upright; });

  for (size_t i = 0; i < tabulated.minutiae.size(); ++i) {
    if (i % kBitsetSize == 0) {
      tabulated.tables.push_back(std::make_unique<BitsetTable>());
      tabulated.tables.back()->narrow = !is_whole_palm(probe) && 2 * tabulated.minutiae.size() <= kBitsetSize;
      tabulated.turned_less.emplace_back();
    }
    for (int direction = tabulated.minutiae[i].upright + 1; direction < 256; ++direction)
      tabulated.turned_less.back()[direction].add(i % kBitsetSize);
    const Neighbours& around = tabulated.minutiae[i].around;
    for (int k = 1; k < std::min(around.count, kMostTabulated + 1); ++k)
      enter(*tabulated.tables.back(), i % kBitsetSize, around.x[k], around.y[k], around.direction[k]);
  }
  return tabulated;
}

}  // namespace thenar
