#include "index/summary.h"

#include "match/evidence.h"
#include "template/grid.h"

namespace thenar {
namespace {

constexpr size_t kAllKept = 600;  // minutiae; of more, the poorest are left out
constexpr float kPoorest = 0.2f;  // their share
constexpr int kStrip = 140;       // px
constexpr size_t kTried = 4 * kStars;
constexpr float kSpacing = 170;  // px; a star discourages others this near
constexpr float kNear = 70;      // px; a ray this long is worth half a short one, since its end is less sure

const auto kRotations = [] {
  std::array<maths::Rotation, 256> rotations;
  for (int step = 0; step < 256; ++step) rotations[step] = maths::rotation(static_cast<maths::Angle>(step << 8));
  return rotations;
}();

// Dots are measured from the print's bottom left.
struct Corner {
  int left = kMaxCoordinate;
  int bottom = -kMaxCoordinate;

  explicit Corner(const Template& print) {
    for (const Minutia& m : print.minutiae()) {
      left = std::min<int>(left, m.x);
      bottom = std::max<int>(bottom, m.y);
    }
  }

  uint32_t dot_of(const Minutia& m) const {
    return dot::pack((m.x - left) / dot::kStep, (bottom - m.y) / dot::kStep, coarse(m.direction()));
  }
};

int least_quality_kept(const std::vector<Minutia>& minutiae) {
  if (minutiae.size() <= kAllKept) return 0;
  size_t counts[101] = {};
  for (const Minutia& m : minutiae) ++counts[m.quality];
  int quality = 0;
  for (size_t poorer = counts[0]; poorer <= kPoorest * minutiae.size(); poorer += counts[quality]) ++quality;
  return quality;
}

std::vector<uint32_t> dots_in_strips(const Template& print, const Corner& corner) {
  const int least_quality = least_quality_kept(print.minutiae());
  std::vector<uint64_t> keyed;
  for (const Minutia& m : print.minutiae()) {
    if (m.quality < least_quality || m.crowding == kOvercrowded) continue;
    const uint32_t packed = corner.dot_of(m);
    const uint64_t strip = static_cast<int>(dot::y(packed)) / kStrip;
    const uint64_t along = (strip % 2 ? ~packed : packed) & dot::kMost;  // each strip starts where the last one ended
    keyed.push_back(strip << 44 | along << 32 | packed);
  }
  std::sort(keyed.begin(), keyed.end());
  return {keyed.begin(), keyed.end()};
}

uint16_t ray_between(const Minutia& centre, const Minutia& neighbour) {
  const maths::Rotation turn = maths::rotation(centre.direction());
  const int right = neighbour.x - centre.x;
  const int up = centre.y - neighbour.y;
  const auto cell = [](float px) { return static_cast<int>(px / ray::kCell + ray::kCells / 2); };
  const maths::Angle turned = neighbour.direction() - centre.direction();
  return ray::pack(cell(right * turn.cos + up * turn.sin), cell(up * turn.cos - right * turn.sin),
                   coarse(turned) / (256 / ray::kTurns));
}

// A minutia that may become a star. Its merit is how many of its rays another impression should show.
struct Hopeful {
  const Minutia* centre;
  float merit = 0;
  int count = 0;
  std::pair<float, const Minutia*> neighbours[kRays + 1];  // the worthiest first

  void offer(const Minutia& neighbour, float worth) {
    int place = count;
    for (; place && neighbours[place - 1].first < worth; --place) neighbours[place] = neighbours[place - 1];
    neighbours[place] = {worth, &neighbour};
    count = std::min(count + 1, kRays);
  }
};

Hopeful look_around(const Template& print, const Grid& grid, uint16_t index) {
  const Minutia& m = print.minutiae()[index];
  Hopeful hopeful{&m, 0, 0, {}};
  grid.around(m.x, m.y, ray::kReach, [&](const Grid::Entry& e) {
    const float dx = e.x - m.x;
    const float dy = e.y - m.y;
    const float square = dx * dx + dy * dy;
    const Minutia& neighbour = print.minutiae()[e.index];
    if (square < ray::kReach * ray::kReach && e.index != index)
      hopeful.offer(neighbour, repeats(print, neighbour) / (1 + square / (kNear * kNear)));
    return true;
  });
  for (int k = 0; k < hopeful.count; ++k) hopeful.merit += repeats(print, *hopeful.neighbours[k].second);
  hopeful.merit *= hopeful.merit * repeats(print, m);
  return hopeful;
}

std::vector<Star> choose_stars(const Template& print, const Corner& corner) {
  Grid grid;
  grid.build(print.minutiae());
  std::vector<Hopeful> hopefuls;
  std::vector<float> merits, x, y;
  for (uint16_t index : surest(print, kTried)) {
    hopefuls.push_back(look_around(print, grid, index));
    merits.push_back(hopefuls.back().merit);
    x.push_back(print.minutiae()[index].x);
    y.push_back(print.minutiae()[index].y);
  }
  std::vector<Star> stars(std::min<size_t>(kStars, hopefuls.size()));
  for (Star& star : stars) {
    const size_t best = std::max_element(merits.begin(), merits.end()) - merits.begin();
    const Hopeful& chosen = hopefuls[best];
    star.dot = corner.dot_of(*chosen.centre);
    for (int k = 0; k < kRays; ++k)
      star.rays[k] = k < chosen.count ? ray_between(*chosen.centre, *chosen.neighbours[k].second) : ray::kNone;
    const float best_x = x[best];
    const float best_y = y[best];
    for (size_t i = 0; i < merits.size(); ++i) {
      const float dx = x[i] - best_x;
      const float dy = y[i] - best_y;
      merits[i] *= std::min(0.8f + 0.2f * (dx * dx + dy * dy) / (kSpacing * kSpacing), 1.f);
    }
    merits[best] = -1;
  }
  return stars;
}

}  // namespace

const maths::Rotation& coarse_rotation(uint8_t direction) { return kRotations[direction]; }

std::vector<uint16_t> surest(const Template& print, size_t count) {
  std::vector<uint64_t> keys;
  for (uint32_t i = 0; i < print.minutiae().size(); ++i) {
    const Minutia& m = print.minutiae()[i];
    const uint64_t doubt = 100 - m.quality;
    const uint64_t shuffled = static_cast<uint16_t>(i * 40503);  // by the golden ratio
    if (m.crowding != kOvercrowded) keys.push_back(doubt << 32 | shuffled << 16 | i);
  }
  const auto end = keys.begin() + std::min(count, keys.size());
  std::nth_element(keys.begin(), end, keys.end());
  std::sort(keys.begin(), end);
  return {keys.begin(), end};
}

Summary summarise(const Template& print) {
  const Corner corner(print);
  Summary summary{dots_in_strips(print, corner), {}};
  if (print.minutiae().size() >= kFewestForStars) summary.stars = choose_stars(print, corner);
  return summary;
}

}  // namespace thenar
