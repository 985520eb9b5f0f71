#include "screen/summary.h"

#include "match/evidence.h"
#include "template/grid.h"

namespace thenar {
namespace {

constexpr float kPoorest = 0.2f;  // the share of a whole palm's minutiae that is left out
constexpr int kStrip = 140;       // px
constexpr size_t kTried = 4 * kStructures;
constexpr float kSpacing = 170;  // px; a chosen structure lowers the merit of those this near
constexpr float kNear = 70;      // px; a neighbour this far counts half, since its place is less certain

const auto kRotations = [] {
  std::array<maths::Rotation, 256> rotations;
  for (int step = 0; step < 256; ++step) rotations[step] = maths::rotation(static_cast<maths::Angle>(step << 8));
  return rotations;
}();

// Packed minutiae are measured from the print's bottom left.
uint32_t pack_minutia(const Minutia& m, const Bounds& box) {
  return packed::pack((m.x - box.left) / packed::kStep, (box.bottom - m.y) / packed::kStep, coarse(m.direction()));
}

int least_quality_kept(const std::vector<Minutia>& minutiae) {
  if (minutiae.size() <= kPalmMinutiae) return 0;
  size_t counts[101] = {};
  for (const Minutia& m : minutiae) ++counts[m.quality];
  int quality = 0;
  for (size_t poorer = counts[0]; poorer <= kPoorest * minutiae.size(); poorer += counts[quality]) ++quality;
  return quality;
}

std::vector<uint32_t> pack_in_strips(const Template& print, const Bounds& box) {
  const int least_quality = least_quality_kept(print.minutiae());
  std::vector<uint64_t> keyed;
  for (const Minutia& m : print.minutiae()) {
    if (m.quality < least_quality || m.crowding == kUnpairable) continue;
    const uint32_t word = pack_minutia(m, box);
    const uint64_t strip = static_cast<int>(packed::y(word)) / kStrip;
    const uint64_t along = (strip % 2 ? ~word : word) & packed::kMost;  // each strip starts where the last one ended
    keyed.push_back(strip << 44 | along << 32 | word);
  }
  std::sort(keyed.begin(), keyed.end());
  return {keyed.begin(), keyed.end()};
}

uint16_t neighbour_code(const Minutia& centre, const Minutia& neighbour) {
  const maths::Rotation turn = maths::rotation(centre.direction());
  const int right = neighbour.x - centre.x;
  const int up = centre.y - neighbour.y;
  const auto cell = [](float px) { return static_cast<int>(px / code::kCell + code::kCells / 2); };
  const maths::Angle turned = neighbour.direction() - centre.direction();
  return code::pack(cell(right * turn.cos + up * turn.sin), cell(up * turn.cos - right * turn.sin),
                    coarse(turned) / (256 / code::kTurns));
}

// The centre of a possible local structure. Its merit grows with the neighbours that another impression should show.
struct Centre {
  const Minutia* minutia;
  float merit = 0;
  int count = 0;
  std::pair<float, const Minutia*> neighbours[kCodedNeighbours + 1];  // the most useful first

  void offer(const Minutia& neighbour, float worth) {
    int place = count;
    for (; place && neighbours[place - 1].first < worth; --place) neighbours[place] = neighbours[place - 1];
    neighbours[place] = {worth, &neighbour};
    count = std::min(count + 1, kCodedNeighbours);
  }
};

Centre rate_centre(const Template& print, const Grid& grid, uint16_t index) {
  const Minutia& m = print.minutiae()[index];
  Centre centre{&m, 0, 0, {}};
  grid.around(m.x, m.y, code::kReach, [&](const Grid::Entry& e) {
    const float dx = e.x - m.x;
    const float dy = e.y - m.y;
    const float square = dx * dx + dy * dy;
    const Minutia& neighbour = print.minutiae()[e.index];
    if (square < code::kReach * code::kReach && e.index != index)
      centre.offer(neighbour, repeats(print, neighbour) / (1 + square / (kNear * kNear)));
    return true;
  });
  for (int k = 0; k < centre.count; ++k) centre.merit += repeats(print, *centre.neighbours[k].second);
  centre.merit *= centre.merit * repeats(print, m);
  return centre;
}

std::vector<LocalStructure> choose_structures(const Template& print, const Bounds& box) {
  const Grid grid(print.minutiae());
  std::vector<Centre> centres;
  std::vector<float> merits, x, y;
  for (uint16_t index : most_reliable(print, kTried)) {
    centres.push_back(rate_centre(print, grid, index));
    merits.push_back(centres.back().merit);
    x.push_back(print.minutiae()[index].x);
    y.push_back(print.minutiae()[index].y);
  }
  std::vector<LocalStructure> structures(std::min<size_t>(kStructures, centres.size()));
  for (LocalStructure& structure : structures) {
    const size_t best = std::max_element(merits.begin(), merits.end()) - merits.begin();
    const Centre& chosen = centres[best];
    structure.centre = pack_minutia(*chosen.minutia, box);
    for (int k = 0; k < kCodedNeighbours; ++k)
      structure.codes[k] =
          k < chosen.count ? neighbour_code(*chosen.minutia, *chosen.neighbours[k].second) : code::kNone;
    const float best_x = x[best];
    const float best_y = y[best];
    for (size_t i = 0; i < merits.size(); ++i) {
      const float dx = x[i] - best_x;
      const float dy = y[i] - best_y;
      merits[i] *= std::min(0.8f + 0.2f * (dx * dx + dy * dy) / (kSpacing * kSpacing), 1.f);
    }
    merits[best] = -1;
  }
  return structures;
}

}  // namespace

const maths::Rotation& coarse_rotation(uint8_t direction) { return kRotations[direction]; }

Summary summarise(const Template& print) {
  Bounds box;
  for (const Minutia& m : print.minutiae()) box.add(m.x, m.y);
  Summary summary{pack_in_strips(print, box), {}};
  if (print.minutiae().size() >= kFewestForStructures) summary.structures = choose_structures(print, box);
  return summary;
}

}  // namespace thenar
