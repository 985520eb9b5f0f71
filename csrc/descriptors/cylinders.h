// Minutia Cylinder-Codes: 8 x 8 cells x 5 layers, 320 bits.
#pragma once

#include <array>
#include <vector>

#include "base/parameters.h"
#include "kernels/block.h"
#include "kernels/places.h"
#include "template/template.h"

namespace thenar {

using CylinderSettings = std::array<double, 7>;

inline CylinderSettings cylinder_settings(const Parameters& p) {
  return {p.radius,
          p.sigma_s,
          p.sigma_d,
          p.mu_psi,
          p.min_cover,
          p.min_centre_quality,
          p.is_paper_matcher() ? 0 : p.min_cylinder_quality};
}

constexpr int whole_blocks(int cylinders) { return (cylinders + kLanes - 1) / kLanes; }

struct Cylinders {
  CylinderSettings settings{};
  int count = 0;
  uint64_t serial = 0;        // unique to these
  std::vector<Block> blocks;  // spare lanes of the last are zero
  std::vector<Box> boxes;     // the places in each block

  int most_bits = 0;   // that any one has set
  Bounds bounds = {};  // px, in the palm frame

  int block_count() const { return whole_blocks(count); }
  uint16_t minutia(int i) const { return static_cast<uint16_t>(blocks[i / kLanes].tails[i % kLanes] >> kIndexShift); }
  uint32_t place(int i) const { return blocks[i / kLanes].places[i % kLanes]; }
  size_t memory() const { return sizeof(*this) + block_count() * (sizeof(Block) + sizeof(Box)); }
};

// One word a layer, and bit 8 * row + column for a cell. Columns run along the minutia's direction.
struct Cylinder {
  std::array<uint64_t, kLayers> layers;
  uint16_t minutia;
};

// The valid cylinders, in the order of their minutiae.
std::vector<Cylinder> encode_cylinders(const Template& print, const Parameters& parameters);

// The same, laid out for the kernels.
Cylinders build_cylinders(const Template& print, const Parameters& parameters);

// The same, kept with the template: built on first use, and again when the cylinder parameters change.
std::shared_ptr<const Cylinders> cylinders_of(const Template& print, const Parameters& parameters);

}  // namespace thenar
