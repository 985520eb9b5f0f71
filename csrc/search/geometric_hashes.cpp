#include "search/geometric_hashes.h"

#include "screen/summary.h"
#include "template/grid.h"

namespace thenar {
namespace {

constexpr size_t kAllKept = 400;  // minutiae; of more, the poorest are left out
constexpr float kKept = 0.8f;
constexpr size_t kMostKept = 1500;
constexpr int kFewestNear = 5;  // neighbours, from which each four are taken
constexpr int kMostNear = 8;
constexpr int kFarthest = 160;  // px

constexpr float kRing = 18;  // px
constexpr int kSectors = 10;
constexpr int kTurns = 8;
constexpr float kRegion = 384;   // px of the palm frame
constexpr int kUsualSlope = 25;  // degrees, by which a palm's ridges rise towards the thumb

uint32_t scrambled(uint32_t cell) {
  cell = (cell + 1) * 0x9E3779B1u;
  cell = (cell ^ cell >> 15) * 0x85EBCA6Bu;
  return cell ^ cell >> 13;
}

int nearest_step(maths::Angle angle, int steps) { return (angle * steps + 32768) / 65536 % steps; }

uint32_t cell_of(const Minutia& centre, const Minutia& neighbour) {
  const float right = neighbour.x - centre.x;
  const float up = centre.y - neighbour.y;
  std::pair<float, int> sector{0.f, 0};
  for (int k = 0; k < kSectors; ++k) {
    const maths::Rotation& axis =
        coarse_rotation(static_cast<uint8_t>(coarse(centre.direction()) + k * 256 / kSectors));
    sector = std::max(sector, {right * axis.cos + up * axis.sin, k});
  }
  const int ring = static_cast<int>(std::sqrt(right * right + up * up) / kRing);
  const int turn = nearest_step(neighbour.direction() - centre.direction(), kTurns);
  return scrambled((ring * kSectors + sector.second) * kTurns + turn);
}

// What is added to each of a minutia's hashes. A probe has one for each region that it may lie in.
std::vector<uint32_t> places_of(const Minutia& m, const Pose& pose, Role role) {
  if (pose.trust != kFullPose) return {0};
  const maths::Angle rotation = maths::to_angle(pose.rotation);
  const maths::Rotation turn = maths::rotation(rotation);
  const float x = ((m.x + pose.shift_x) * turn.cos - (m.y + pose.shift_y) * turn.sin) / kRegion;
  const float y = ((m.x + pose.shift_x) * turn.sin + (m.y + pose.shift_y) * turn.cos) / kRegion;
  const int slope = maths::steps_in(pose.hand == kRight ? -kUsualSlope : kUsualSlope);
  const uint32_t half_turn = nearest_step(m.direction() - rotation - slope, 2);
  const auto place = [&](float across, float down) {
    const auto region = [](float at) { return static_cast<uint32_t>(std::clamp(at + 16, 0.f, 31.f)); };
    return scrambled(~(((region(across) * 32 + region(down)) * 2 + half_turn) * 4 + pose.hand));
  };
  if (role == kEnrolled) return {place(x, y)};
  return {0, place(x - 0.5f, y - 0.5f), place(x - 0.5f, y + 0.5f), place(x + 0.5f, y - 0.5f),
          place(x + 0.5f, y + 0.5f)};
}

// The fewer minutiae a print has, the more ways it can afford of choosing their neighbours.
size_t neighbours_for(size_t minutiae) {
  constexpr size_t kWaysToChoose[kMostNear + 1] = {0, 0, 0, 0, 1, 5, 15, 35, 70};
  int near = kMostNear;
  while (near > kFewestNear && minutiae * kWaysToChoose[near] > kUsualHashes) --near;
  return near;
}

std::vector<Minutia> reliable_minutiae(const Template& print) {
  const size_t all = print.minutiae().size();
  std::vector<Minutia> reliable;
  for (uint16_t i : most_reliable(print, std::clamp(static_cast<size_t>(kKept * all), kAllKept, kMostKept)))
    reliable.push_back(print.minutiae()[i]);
  return reliable;
}

}  // namespace

std::vector<uint32_t> geometric_hashes(const Template& print, Role role) {
  const std::vector<Minutia> minutiae = reliable_minutiae(print);
  const Grid grid(minutiae);
  std::vector<uint32_t> found;
  std::vector<std::pair<float, int>> near;
  for (const Minutia& m : minutiae) {
    near.clear();
    grid.around(m.x, m.y, kFarthest, [&](const Grid::Entry& e) {
      const float square = (e.x - m.x) * (e.x - m.x) + (e.y - m.y) * (e.y - m.y);
      if (square && square < kFarthest * kFarthest) near.emplace_back(square, e.index);
      return true;
    });
    const size_t count = std::min(neighbours_for(minutiae.size()), near.size());
    std::partial_sort(near.begin(), near.begin() + count, near.end());
    uint32_t cells[kMostNear];
    for (size_t k = 0; k < count; ++k) cells[k] = cell_of(m, minutiae[near[k].second]);
    // The cells are added, so that their order does not count.
    for (uint32_t place : places_of(m, print.pose(), role))
      for (size_t a = 0; a < count; ++a)
        for (size_t b = 0; b < a; ++b)
          for (size_t c = 0; c < b; ++c)
            for (size_t d = 0; d < c; ++d) found.push_back(place + cells[a] + cells[b] + cells[c] + cells[d]);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace thenar
