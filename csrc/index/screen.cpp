#include "screen.h"

#include "../evidence.h"
#include "../grid.h"
#include "../relaxation.h"
#include "../shortlist.h"

namespace thenar {
namespace {

constexpr int kRelaxedOpen = 32, kRelaxedGated = 16;  // pairs
constexpr float kSpacing = 170;                       // px; a choice discourages others this near

// A cylinder repeats when its minutia does, and several good neighbours, and no poor ones.
float merit(const Template& print, const Grid& grid, const Minutia& m, int radius) {
  float total = 0, count = 0;
  grid.around(m.x, m.y, radius, [&](const Grid::Entry& e) {
    const int dx = e.x - m.x, dy = e.y - m.y;
    if (dx * dx + dy * dy < radius * radius) total += repeats(print, print.minutiae()[e.index]), ++count;
    return true;
  });
  const float around = total / (count + 1.5f);
  return repeats(print, m) * around * around;
}

}  // namespace

Summary summarise(const Template& print, std::vector<Cylinder> cylinders, int size, const Parameters& parameters) {
  Grid grid;
  grid.build(print.minutiae());
  std::vector<float> merits, x, y;
  for (const Cylinder& cylinder : cylinders) {
    const Minutia& m = print.minutiae()[cylinder.minutia];
    merits.push_back(merit(print, grid, m, static_cast<int>(parameters.radius))), x.push_back(m.x), y.push_back(m.y);
  }
  Summary summary;
  std::vector<Cylinder> chosen;
  while (chosen.size() < std::min<size_t>(size, cylinders.size())) {
    const size_t best = std::max_element(merits.begin(), merits.end()) - merits.begin();
    summary.minutiae.push_back(print.minutiae()[cylinders[best].minutia]);
    chosen.push_back({cylinders[best].layers, static_cast<uint16_t>(chosen.size())});
    const float best_x = x[best], best_y = y[best];
    for (size_t i = 0; i < merits.size(); ++i) {
      const float dx = x[i] - best_x, dy = y[i] - best_y;
      merits[i] *= std::min(0.8f + 0.2f * (dx * dx + dy * dy) / (kSpacing * kSpacing), 1.f);
    }
    merits[best] = -1;
  }
  summary.cylinders = lay_out(chosen, summary.minutiae.data(), print.pose(), parameters);
  return summary;
}

float screen(const Cylinders& summary, Minutiae summarised, const Cylinders& whole, Minutiae minutiae, Gate gate,
             const Parameters& parameters) {
  thread_local std::vector<Pair> pairs;
  thread_local Relaxed relaxed;
  // Either side can be the rows, which must be unpacked. A probe's are unpacked once for the whole search, and a
  // gate wastes few lanes only on compact blocks, which a summary's are not.
  const int count = gate.open() ? kRelaxedOpen : kRelaxedGated;
  if (gate.open() && whole.serial) {
    shortlist(whole, summary, gate, false, count, 1, pairs);
    relax(minutiae, summarised, pairs, parameters, relaxed);
  } else {
    shortlist(summary, whole, gate, false, count, 1, pairs);
    relax(summarised, minutiae, pairs, parameters, relaxed);
  }
  return relaxed.support;
}

}  // namespace thenar
