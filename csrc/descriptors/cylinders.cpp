#include "descriptors/cylinders.h"

#include <map>

#include "base/threads.h"
#include "kernels/kernel.h"
#include "template/grid.h"

namespace thenar {
namespace {

constexpr uint64_t kInsideCircle = 0x3C7EFFFFFFFF7E3C;  // 52 cells
constexpr int kMinNeighbours = 2;
constexpr int kDirectionSteps = 1024;

using LayerWeights = std::vector<std::array<float, kLayers>>;

// For each direction difference, the mass of a wrapped normal around it that falls in each layer.
const LayerWeights& layer_weights(double sigma_d) {
  static std::map<double, LayerWeights> tables;
  const CacheLock lock(&tables);
  LayerWeights& table = tables[sigma_d];
  if (!table.empty()) return table;
  table.resize(kDirectionSteps);
  for (int step = 0; step < kDirectionSteps; ++step)
    for (int layer = 0; layer < kLayers; ++layer) {
      const double half = 180.0 / kLayers;
      double offset = -180 + (2 * layer + 1) * half - (step + 0.5) * 360 / kDirectionSteps;
      offset -= 360 * std::floor(offset / 360 + 0.5);
      table[step][layer] = static_cast<float>(maths::normal_mass((offset + half) / sigma_d) -
                                              maths::normal_mass((offset - half) / sigma_d));
    }
  return table;
}

// Judged on sixteen points spread evenly over the disc.
float share_on_print(const Mask& area, const Minutia& m, maths::Rotation turn, float radius) {
  int covered = 0;
  for (float along : {-0.66f, -0.22f, 0.22f, 0.66f})
    for (float across : {-0.66f, -0.22f, 0.22f, 0.66f})
      covered += area.covers(m.x + static_cast<int>(radius * (along * turn.cos - across * turn.sin)),
                             m.y - static_cast<int>(radius * (along * turn.sin + across * turn.cos)));
  return covered / 16.f;
}

}  // namespace

std::vector<Cylinder> encode_cylinders(const Template& print, const Parameters& p) {
  const LayerWeights& weights = layer_weights(p.sigma_d);
  const CylinderShape shape{static_cast<float>(p.radius / 4), static_cast<float>(p.sigma_s),
                            static_cast<float>(p.mu_psi * p.sigma_s * std::sqrt(2 * maths::kPi))};
  const int reach = static_cast<int>(p.radius + 3 * p.sigma_s);
  const Kernel& kernel = active_kernel();
  const Grid grid(print.minutiae());

  // A match takes time with the square of the cylinders, and a palm has enough without its doubtful minutiae.
  // Those still pair in consolidation.
  const bool selective = print.extracted() && print.generation() > 1 && print.minutiae().size() > kPalmMinutiae;
  const double least_quality = selective ? p.min_centre_quality : 0;
  // From its third revision the extractor reads on into creases and smudges, where false minutiae would spoil the
  // cylinders of the true ones beside them. A mark has too few to spare any.
  const bool reads_on = print.extracted() && print.generation() > 2 && !print.source().mark;
  const double least_used = reads_on && !p.is_paper_matcher() ? p.min_cylinder_quality : 0;
  const auto is_used = [&](const Minutia& m) { return !m.quality || m.quality >= least_used; };

  std::vector<Cylinder> cylinders;
  cylinders.reserve(print.minutiae().size());
  Neighbour neighbours[kMostEncoded];
  for (size_t i = 0; i < print.minutiae().size(); ++i) {
    const Minutia& m = print.minutiae()[i];
    if (m.quality < least_quality || !is_used(m)) continue;
    const maths::Rotation turn = maths::rotation(m.direction());
    if (m.crowding == kUnpairable || share_on_print(print.area(), m, turn, static_cast<float>(p.radius)) < p.min_cover)
      continue;
    int count = 0;
    grid.around(m.x, m.y, reach, [&](const Grid::Entry& e) {
      const int dx = e.x - m.x;
      const int dy = m.y - e.y;
      const maths::Angle difference = m.direction() - e.direction;
      neighbours[count] = {dx * turn.cos + dy * turn.sin, dy * turn.cos - dx * turn.sin,
                           weights[difference / (65536 / kDirectionSteps)].data()};
      count += (dx * dx + dy * dy <= reach * reach) & (e.index != i) & is_used(print.minutiae()[e.index]);
      return count < kMostEncoded;
    });
    if (count < kMinNeighbours || count == kMostEncoded) continue;
    Cylinder cylinder{{}, static_cast<uint16_t>(i)};
    kernel.encode(neighbours, count, shape, cylinder.layers.data());
    uint64_t any = 0;
    for (uint64_t& layer : cylinder.layers) any |= layer &= kInsideCircle;
    if (any) cylinders.push_back(cylinder);
  }
  return cylinders;
}

}  // namespace thenar
