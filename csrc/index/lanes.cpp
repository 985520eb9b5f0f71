#include "index/lanes.h"

#include "match/evidence.h"
#include "template/grid.h"

namespace thenar {
namespace {

constexpr size_t kMostLanes = 2 * kPanelLanes;
constexpr int kNeighbourhood = 250;  // px
constexpr float kMarkStep = 1.14f;   // between the scales of a mark
constexpr int kMostHeard = 16;       // neighbours; a lane with more would answer to every minutia

// How far a ray may end from its mate. Skin stretches, and directions are noisy, so that grows with its length.
constexpr float kSlack = 8;  // px
constexpr float kRadialSlack = 0.09f;
constexpr float kBearingSlack = 0.2f;
constexpr int kTurnSlack = 16;  // 22 degrees

// The chance that a lane has some ray: of its mate, or of a stranger, for each of its own neighbours.
constexpr float kMateHas = 0.3f;
constexpr float kStrangerHas = 0.01f;
constexpr float kForEachNeighbour = 0.005f;
constexpr float kHalvedAt = 100;   // px, since few rays are that long
constexpr float kTollOnVotes = 2;  // nats; faint pairs come in droves, and must not outvote a few good ones

struct Form {
  float scale;
  bool mirrored;
};

std::vector<Form> forms_of(const Template& probe, float scale) {
  if (!probe.source().mark) return {{scale, false}};
  std::vector<Form> forms;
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

// In half nats. A lane in a crowd shares rays with many a stranger.
void weigh(Lane& lane) {
  const Neighbours& around = lane.around;
  float by_chance = kStrangerHas;
  for (int k = 1; k < std::min(around.count, kMostHeard + 1); ++k) {
    const float square = around.x[k] * around.x[k] + around.y[k] * around.y[k];
    if (square < ray::kReach * ray::kReach) by_chance += kForEachNeighbour / (1 + square / (kHalvedAt * kHalvedAt));
  }
  const float for_shared = maths::log(kMateHas / by_chance);
  const float for_missed = maths::log((1 - kMateHas) / (1 - by_chance));
  for (int shared = 0; shared < kRays; ++shared) {
    const float evidence = shared * for_shared + (kRays - shared) * for_missed + maths::log(lane.repeats[0]);
    lane.weights[shared] = std::max(static_cast<int>(2 * (evidence - kTollOnVotes)), 1);
  }
}

Lane lane_of(const Template& probe, const Minutia& m, const std::vector<uint16_t>& nearest, Extent extent, Form form) {
  const maths::Rotation turn = maths::rotation(m.direction());
  const int sense = form.mirrored ? -1 : 1;
  const auto along = [&](float x, float y) { return form.scale * ((x - m.x) * turn.cos + (m.y - y) * turn.sin); };
  const auto across = [&](float x, float y) {
    return sense * form.scale * ((m.y - y) * turn.cos - (x - m.x) * turn.sin);
  };
  Lane lane{};
  lane.direction = static_cast<uint8_t>(sense * coarse(m.direction()));
  lane.upright = coarse(m.direction() - maths::to_angle(probe.pose().rotation));
  lane.centre_x = along(extent.x, extent.y);
  lane.centre_y = across(extent.x, extent.y);
  Neighbours& around = lane.around;
  for (uint16_t index : nearest) {
    const Minutia& neighbour = probe.minutiae()[index];
    const int k = around.count++;
    around.x[k] = along(neighbour.x, neighbour.y);
    around.y[k] = across(neighbour.x, neighbour.y);
    around.direction[k] = sense * coarse(neighbour.direction() - m.direction()) & 255;
    lane.repeats[k] = repeats(probe, neighbour);
    lane.middle_x += around.x[k] / nearest.size();
    lane.middle_y += around.y[k] / nearest.size();
  }
  for (int k = 0; k < around.count; ++k) {
    const float dx = around.x[k] - lane.middle_x;
    const float dy = around.y[k] - lane.middle_y;
    lane.radius = std::max(lane.radius, std::sqrt(dx * dx + dy * dy));
  }
  weigh(lane);
  return lane;
}

// Marks the cells within an ellipse around one neighbour.
void enter(Panel& panel, int lane, float x, float y, int direction) {
  const float length = std::sqrt(x * x + y * y);
  if (length < 1) return;
  const float radial = std::sqrt(kSlack * kSlack + kRadialSlack * kRadialSlack * length * length);
  const float sideways = std::sqrt(kSlack * kSlack + kBearingSlack * kBearingSlack * length * length);
  const auto cell = [](float px) {
    return static_cast<int>(std::clamp(px / ray::kCell + ray::kCells / 2, 1.f, ray::kCells - 2.f));
  };
  const auto middle = [](int of) { return (of + 0.5f - ray::kCells / 2) * ray::kCell; };
  constexpr int kTurnStep = 256 / ray::kTurns;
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
        panel.add(ray::pack(along, across, turn % ray::kTurns), lane);
    }
}

}  // namespace

Lanes lay_out(const Template& probe, float scale, bool may_be_narrow) {
  const std::vector<Form> forms = forms_of(probe, scale);
  const Extent extent(probe.minutiae());
  Grid grid;
  grid.build(probe.minutiae());
  Lanes lanes;
  lanes.spread = scale * extent.spread;
  for (uint16_t index : surest(probe, kMostLanes / forms.size())) {
    const Minutia& m = probe.minutiae()[index];
    const std::vector<uint16_t> nearest = nearest_to(m, grid);
    for (Form form : forms) lanes.all.push_back(lane_of(probe, m, nearest, extent, form));
  }
  std::stable_sort(lanes.all.begin(), lanes.all.end(),
                   [](const Lane& a, const Lane& b) { return a.upright < b.upright; });

  for (size_t i = 0; i < lanes.all.size(); ++i) {
    if (i % kPanelLanes == 0) {
      lanes.panels.push_back(std::make_unique<Panel>());
      lanes.panels.back()->narrow = may_be_narrow && 2 * lanes.all.size() <= kPanelLanes;
      lanes.turned_less.emplace_back();
    }
    for (int direction = lanes.all[i].upright + 1; direction < 256; ++direction)
      lanes.turned_less.back()[direction].add(i % kPanelLanes);
    const Neighbours& around = lanes.all[i].around;
    for (int k = 1; k < std::min(around.count, kMostHeard + 1); ++k)
      enter(*lanes.panels.back(), i % kPanelLanes, around.x[k], around.y[k], around.direction[k]);
  }
  return lanes;
}

}  // namespace thenar
