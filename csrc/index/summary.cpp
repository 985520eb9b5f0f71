#include "index/summary.h"

#include "match/evidence.h"
#include "template/grid.h"

namespace thenar {
namespace {

constexpr float kSpacing = 170;  // px; a choice discourages others this near

// A cylinder repeats when its minutia does, and several good neighbours, and no poor ones.
float merit(const Template& print, const Grid& grid, const Minutia& m, int radius) {
  float total = 0;
  float count = 0;
  grid.around(m.x, m.y, radius, [&](const Grid::Entry& e) {
    const int dx = e.x - m.x;
    const int dy = e.y - m.y;
    if (dx * dx + dy * dy < radius * radius) {
      total += repeats(print, print.minutiae()[e.index]);
      ++count;
    }
    return true;
  });
  const float around = total / (count + 1.5f);
  return repeats(print, m) * around * around;
}

std::vector<int> choose(const Template& print, const Cylinders& cylinders, int size, const Parameters& parameters) {
  Grid grid;
  grid.build(print.minutiae());
  std::vector<float> merits, x, y;
  for (int i = 0; i < cylinders.count; ++i) {
    const Minutia& m = print.minutiae()[cylinders.minutia(i)];
    merits.push_back(merit(print, grid, m, static_cast<int>(parameters.radius)));
    x.push_back(m.x);
    y.push_back(m.y);
  }
  std::vector<int> chosen(std::min(size, cylinders.count));
  for (int& best : chosen) {
    best = static_cast<int>(std::max_element(merits.begin(), merits.end()) - merits.begin());
    const float best_x = x[best];
    const float best_y = y[best];
    for (size_t i = 0; i < merits.size(); ++i) {
      const float dx = x[i] - best_x;
      const float dy = y[i] - best_y;
      merits[i] *= std::min(0.8f + 0.2f * (dx * dx + dy * dy) / (kSpacing * kSpacing), 1.f);
    }
    merits[best] = -1;
  }
  return chosen;
}

// False if it has no bits to sample.
bool sample_bits(const Block& block, int lane, Landmark& landmark) {
  uint8_t set[32 * kPlanes];
  int count = 0;
  for (int bit = 0; bit < 32 * kPlanes; ++bit) {
    set[count] = static_cast<uint8_t>(bit);
    count += block.planes[bit / 32][lane] >> bit % 32 & 1;
  }
  for (int k = 0; count && k < kSampledBits; ++k) landmark.bits[k] = set[(2 * k + 1) * count / (2 * kSampledBits)];
  return count;
}

void point_to_centre(std::vector<Landmark>& landmarks) {
  float x = 0;
  float y = 0;
  for (const Landmark& landmark : landmarks) {
    x += landmark.minutia.x;
    y += landmark.minutia.y;
  }
  const auto whole = [](float px) { return static_cast<int16_t>(std::clamp(px, -32000.f, 32000.f)); };
  for (Landmark& landmark : landmarks) {
    const Minutia& m = landmark.minutia;
    const float right = x / landmarks.size() - m.x;
    const float up = m.y - y / landmarks.size();
    const maths::Rotation turn = maths::rotation(m.direction());
    landmark.along = whole(right * turn.cos + up * turn.sin);
    landmark.across = whole(up * turn.cos - right * turn.sin);
  }
}

}  // namespace

std::vector<Landmark> summarise(const Template& print, const Cylinders& cylinders, int size,
                                const Parameters& parameters) {
  std::vector<Landmark> landmarks;
  for (int i : choose(print, cylinders, size, parameters)) {
    Landmark landmark{{}, print.minutiae()[cylinders.minutia(i)], cylinders.place(i), 0, 0};
    if (sample_bits(cylinders.blocks[i / kLanes], i % kLanes, landmark)) landmarks.push_back(landmark);
  }
  point_to_centre(landmarks);
  return landmarks;
}

}  // namespace thenar
