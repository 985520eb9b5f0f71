#include "template/crowding.h"

#include "kernels/kernel.h"

namespace thenar {
namespace {

constexpr int kMostRows = 2 * kCrowdRadius / Grid::kLeastCell + 2;

// A mistyped THENAR_KERNEL must not make a stored template seem damaged. Matching will report it.
const Kernel& any_kernel() {
  try {
    return active_kernel();
  } catch (const Error&) {
    return *available_kernels().back();
  }
}

}  // namespace

Crowding measure_crowding(std::vector<Minutia>& minutiae, const Grid& grid) {
  const std::vector<Grid::Entry>& entries = grid.entries();
  const size_t padded = entries.size() + kLanes;
  std::vector<int32_t> columns(3 * padded);
  for (size_t i = 0; i < entries.size(); ++i) {
    columns[i] = entries[i].x;
    columns[padded + i] = entries[i].y;
    columns[2 * padded + i] = entries[i].direction;
  }
  const Crowd crowd{&columns[0], &columns[padded], &columns[2 * padded]};
  const Kernel& kernel = any_kernel();
  Crowding found;
  int64_t crowding = 0;
  int64_t bend = 0;
  int64_t neighbours = 0;
  for (int own = 0; own < static_cast<int>(entries.size()); ++own) {
    constexpr int kSquare = kCrowdRadius * kCrowdRadius;
    Minutia& m = minutiae[entries[own].index];
    Span spans[kMostRows];
    int rows = 0;
    grid.rows_around(m.x, m.y, kCrowdRadius, [&](int first, int end) {
      spans[rows++] = {first, end};
      return true;
    });
    const NeighbourSums near = kernel.count_neighbours(crowd, own, spans, rows);
    const bool heaped = near.count >= kMaxNearby;
    m.crowding = heaped ? kUnpairable : std::min<int>(16 * (near.alike - kSquare) / kSquare, kUnpairable);
    crowding += m.crowding;
    if (heaped || near.touching > 1) found.touching.push_back(entries[own].index);
    if (heaped) continue;
    bend += near.bend;
    neighbours += near.count - 1;
  }
  found.texture = {crowding / (16.f * std::max<size_t>(minutiae.size(), 1)),
                   bend * (90.f / 32768) / std::max<int64_t>(neighbours, 1)};
  return found;
}

bool is_lattice(const std::vector<Minutia>& minutiae, const Grid& grid) {
  constexpr size_t kSamples = 24;
  if (minutiae.size() < kSamples) return false;
  // The squared distance and the index of the nearest minutia whose squared distance is over `beyond`.
  const auto nearest = [&](int x, int y, int64_t beyond) {
    std::pair<int64_t, int> best{INT64_MAX, 0};
    for (int64_t reach = kCrowdRadius; best.first > reach * reach / 4 && reach < 16 * kMaxCoordinate; reach *= 2)
      grid.around(x, y, static_cast<int>(reach), [&](const Grid::Entry& e) {
        const int64_t square = int64_t{e.x - x} * (e.x - x) + int64_t{e.y - y} * (e.y - y);
        if (square > beyond) best = std::min(best, {square, e.index});
        return true;
      });
    return best;
  };
  size_t regular = 0;
  for (size_t k = 0; k < kSamples && regular + kSamples - k >= kSamples / 2; ++k) {
    const Minutia& m = minutiae[(k * 7919 + 11) % minutiae.size()];
    const auto [step, index] = nearest(m.x, m.y, 0);
    regular += nearest(2 * m.x - minutiae[index].x, 2 * m.y - minutiae[index].y, -1).first < step / 16;
  }
  return regular >= kSamples / 2;
}

}  // namespace thenar
