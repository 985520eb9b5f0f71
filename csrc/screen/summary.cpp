#include "screen/summary.h"

#include <numeric>

#include "match/warp.h"
#include "template/grid.h"
#include "template/positions.h"

namespace thenar {
namespace {

constexpr float kKept = 0.8f;     // the share of a whole palm's minutiae
constexpr int kRivalReach = 110;  // px
constexpr uint64_t kMostRivals = 100;
constexpr uint16_t kInterleave = 16;
constexpr size_t kTried = 4 * kStructures;
constexpr float kSpacing = 170;  // px; a chosen structure lowers the merit of those this near
constexpr float kNear = 70;      // px; a neighbour this far counts half, since its place is less certain

constexpr float kOffCentre = 200;  // px; the middle of a whole palm's minutiae is seldom this far from its centre
constexpr float kSpreadOfWholePalm = 330;  // px; few have less, in any direction

const auto kRotations = [] {
  std::array<maths::Rotation, 256> rotations;
  for (int step = 0; step < 256; ++step) rotations[step] = maths::rotation(static_cast<maths::Angle>(step << 8));
  return rotations;
}();

Bounds bounds_of(const Template& print) {
  Bounds box;
  for (const Minutia& m : print.minutiae()) box.add(m.x, m.y);
  return box;
}

// Packed minutiae are measured from the print's bottom left.
uint32_t pack_minutia(const Minutia& m, const Bounds& box) {
  return packed::pack((m.x - box.left) / packed::kStep, (box.bottom - m.y) / packed::kStep, coarse(m.direction()));
}

// Best first, with equals taken from all over the list. It is a counting sort, since a search does it for thousands.
std::vector<uint16_t> by_quality(const Template& print) {
  const std::vector<Minutia>& minutiae = print.minutiae();
  std::array<uint16_t, 102> starts{};
  for (const Minutia& m : minutiae) ++starts[101 - m.quality];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint16_t> order(minutiae.size());
  for (uint16_t first = 0; first < kInterleave; ++first)
    for (uint16_t i = first; i < minutiae.size(); i += kInterleave) order[starts[100 - minutiae[i].quality]++] = i;
  return order;
}

// A palm can spare those that have most better ones near them. A mark from poor skin needs the poor ones there.
std::vector<bool> spare_minutiae(const Template& print, const Grid& grid) {
  const std::vector<Minutia>& minutiae = print.minutiae();
  std::vector<bool> spare(minutiae.size());
  const size_t kept = std::max(static_cast<size_t>(kKept * minutiae.size()), kPalmMinutiae);
  if (minutiae.size() <= kept) return spare;
  std::vector<uint64_t> keys;
  for (uint32_t i = 0; i < minutiae.size(); ++i) {
    const Minutia& m = minutiae[i];
    if (m.crowding == kUnpairable) continue;
    uint64_t rivals = 0;
    grid.around(m.x, m.y, kRivalReach, [&](const Grid::Entry& e) {
      const bool near = (e.x - m.x) * (e.x - m.x) + (e.y - m.y) * (e.y - m.y) < kRivalReach * kRivalReach;
      rivals += near & (minutiae[e.index].quality >= m.quality);
      return rivals < kMostRivals;
    });
    keys.push_back(rivals << 32 | (100 - m.quality) << 16 | i);
  }
  const auto end = keys.begin() + std::min(kept, keys.size());
  std::nth_element(keys.begin(), end, keys.end());
  for (auto key = end; key != keys.end(); ++key) spare[static_cast<uint16_t>(*key)] = true;
  return spare;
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

std::vector<LocalStructure> choose_structures(const Template& print, const Grid& grid, const Bounds& box) {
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

std::vector<uint16_t> indices_in(const Template& print, const CodedMinutiae& summarised) {
  const Bounds box = bounds_of(print);
  std::vector<uint16_t> indices;
  for (uint16_t i : by_quality(print))
    if (static_cast<int>(indices.size()) < summarised.count &&
        pack_minutia(print.minutiae()[i], box) == summarised.words[indices.size()])
      indices.push_back(i);
  return indices;
}

Summary summarise(const Template& print) {
  const Bounds box = bounds_of(print);
  Summary summary;
  std::vector<Frame> frames;
  const Grid grid(print.minutiae());
  const std::vector<bool> spare = spare_minutiae(print, grid);
  for (uint16_t index : by_quality(print)) {
    if (spare[index] || print.minutiae()[index].crowding == kUnpairable) continue;
    summary.minutiae.push_back(pack_minutia(print.minutiae()[index], box));
    frames.push_back(frame_of(print.minutiae()[index], {}));
  }
  summary.prefixes = encode_prefixes(Surroundings(print), frames);
  if (print.minutiae().size() >= kFewestForStructures) summary.structures = choose_structures(print, grid, box);
  return summary;
}

Part part_of_palm(const Template& print) {
  if (print.minutiae().empty()) return kUnplacedPart;
  const Scatter scatter = scatter_of(print);
  if (print.pose().trust == kFullPose) {
    const auto [x, y] = in_palm(Point{scatter.middle().x, -scatter.middle().y}, print.pose());
    if (x * x + y * y < kOffCentre * kOffCentre) return kWholePalm;
    if (std::abs(x) > std::abs(y)) return x < 0 ? kLeftPart : kRightPart;
    return y < 0 ? kUpperPart : kLowerPart;
  }
  if (const int height = height_of(print.source().position)) return height > 0 ? kUpperPart : kLowerPart;
  return scatter.narrowest_spread() < kSpreadOfWholePalm ? kUnplacedPart : kWholePalm;
}

}  // namespace thenar
