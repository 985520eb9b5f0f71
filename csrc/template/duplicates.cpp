#include "template/duplicates.h"

#include <cstdlib>

#include "kernels/crowd.h"

// A template is merged once, whatever matcher it meets, so these are no Parameters.
namespace thenar {
namespace {

constexpr int kTwinRadius = 6;           // px; less than from one ridge to the next
constexpr int kLooseRadius = kTouching;  // px; for copies that are scattered more widely
constexpr int kLooseHeapRadius = 16;     // px
constexpr int kTwinTurn = 65536 / 8;     // 45 degrees
constexpr int kAnyTurn = 65536;
constexpr int kMostVisits = 1024;  // bounds the work on a print that is one great heap

// Each is a little above the most that real prints and their extractors gave.
constexpr int kFewestSuspect = 6;
constexpr float kMostTwinned = 0.28f;  // shares of the minutiae
constexpr float kMostLoose = 0.55f;
constexpr float kMostStacked = 0.33f;
constexpr float kMostHeaped = 0.02f;
constexpr int kChanceHeaped = 10;  // minutiae, on top of that share

constexpr int kMostTwins = 3;  // of one minutia; a single larger heap lifts strangers' scores, whoever made it

// Visits the index of each minutia that is near `m`, its own included.
template <class Visit>
void each_near(const Grid& grid, const Minutia& m, int radius, int turn, Visit visit) {
  int visits = 0;
  grid.around(m.x, m.y, radius, [&](const Grid::Entry& e) {
    const int64_t dx = e.x - m.x;
    const int64_t dy = e.y - m.y;
    const bool near = dx * dx + dy * dy <= radius * radius;
    if (near && std::abs(maths::difference(e.direction, m.direction())) <= turn) visit(e.index);
    return ++visits < kMostVisits;
  });
}

// A minutia's twins are the others in nearly the same place and direction.
struct Census {
  std::vector<bool> has_twin;
  int twins = 0;  // summed over the minutiae
  int loose_twins = 0;
  int most_twins = 0;
  int twinned = 0;  // minutiae with a twin
  int heaped = 0;   // with two or more
  int loose = 0;    // with a twin at the looser radius
  int stacked = 0;  // with two others in nearly the same place, in any direction
};

Census take_census(const std::vector<Minutia>& minutiae, const Grid& grid, const std::vector<uint16_t>& touching) {
  Census census{std::vector<bool>(minutiae.size())};
  for (uint16_t own : touching) {
    const Minutia& m = minutiae[own];
    int twins = -1;  // it will count itself
    int loose_twins = -1;
    int neighbours = -1;
    each_near(grid, m, kLooseRadius, kAnyTurn, [&](int i) {
      const int dx = minutiae[i].x - m.x;
      const int dy = minutiae[i].y - m.y;
      const bool close = dx * dx + dy * dy <= kTwinRadius * kTwinRadius;
      const bool alike = std::abs(maths::difference(minutiae[i].direction(), m.direction())) <= kTwinTurn;
      twins += close && alike;
      loose_twins += alike;
      neighbours += close;
    });
    census.has_twin[own] = twins > 0;
    census.twins += twins;
    census.loose_twins += loose_twins;
    census.most_twins = std::max(census.most_twins, twins);
    census.twinned += twins > 0;
    census.heaped += twins >= 2;
    census.loose += loose_twins > 0;
    census.stacked += neighbours >= 2;
  }
  return census;
}

Minutia mean_of(const std::vector<Minutia>& minutiae, const std::vector<int>& heap) {
  Minutia mean = minutiae[heap[0]];
  int right = 0;
  int down = 0;
  int turn = 0;
  for (int i : heap) {
    right += minutiae[i].x - mean.x;
    down += minutiae[i].y - mean.y;
    const int turned = maths::difference(minutiae[i].direction(), mean.direction());
    turn += std::abs(turned) <= kTwinTurn ? turned : 0;
  }
  const int count = static_cast<int>(heap.size());
  mean.x += right / count;
  mean.y += down / count;
  mean.direction_and_kind += turn / count & ~3;
  return mean;
}

}  // namespace

Merged merge_duplicates(const std::vector<Minutia>& minutiae, const Grid& grid, const std::vector<uint16_t>& touching) {
  const Census census = take_census(minutiae, grid, touching);
  const auto over = [&](int count, float share) { return count >= kFewestSuspect && count > share * minutiae.size(); };
  const bool stacked = over(census.stacked, kMostStacked);
  const bool throughout = stacked || over(census.twinned, kMostTwinned) || over(census.loose, kMostLoose);
  const bool in_places =
      census.most_twins > kMostTwins || census.heaped > kChanceHeaped + kMostHeaped * minutiae.size();
  if (!throughout && !in_places) return {};

  const bool scattered = 3 * census.twins < 2 * census.loose_twins;
  const int radius = scattered ? kLooseHeapRadius : kLooseRadius;
  const int turn = stacked && !over(census.heaped, kMostStacked) ? kAnyTurn : kTwinTurn;

  Merged merged;
  std::vector<bool> taken(minutiae.size());
  std::vector<int> heap;
  const auto take = [&](int i) {
    if (!taken[i]) heap.push_back(i);
    taken[i] = true;
  };
  for (int first = 0; first < static_cast<int>(minutiae.size()); ++first) {
    if (taken[first]) continue;
    heap.clear();
    take(first);
    if (throughout || census.has_twin[first]) {
      each_near(grid, minutiae[first], radius, turn, take);
      each_near(grid, mean_of(minutiae, heap), radius, turn, take);  // the first may have lain at the heap's edge
    }
    merged.minutiae.push_back(mean_of(minutiae, heap));
    merged.origins.push_back(static_cast<uint16_t>(first));
  }
  return merged;
}

}  // namespace thenar
