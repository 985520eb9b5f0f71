// Minutia Cylinder-Codes: 8 x 8 cells x 5 layers, 320 bits.
#pragma once

#include <array>
#include <vector>

#include "gate.h"
#include "template.h"

namespace thenar {

constexpr int kLayers = 5;
constexpr int kLanes = 16;
constexpr int kPlanes = 8;

// Sixteen cylinders that lie close in place, word by word. The 60 corner bits of a cylinder are always
// zero and are not kept; 256 of the others fill the planes, and the last four ride in the tail.
struct alignas(64) Block {
  uint32_t planes[kPlanes][kLanes];
  uint32_t tails[kLanes];  // 4 cylinder bits, then the minutia's index, then the number of set bits
  uint32_t places[kLanes];
};

constexpr uint32_t kTailBits = 15;
constexpr int kIndexShift = 4, kCountShift = 20;

using CylinderSettings = std::array<double, 5>;

inline CylinderSettings cylinder_settings(const Parameters& p) {
  return {p.radius, p.sigma_s, p.sigma_d, p.mu_psi, p.min_cover};
}

constexpr int whole_blocks(int cylinders) { return (cylinders + kLanes - 1) / kLanes; }

// Points into its own storage, or into an index.
struct Cylinders {
  CylinderSettings settings{};
  int count = 0;
  const Block* blocks = nullptr;  // spare lanes of the last are zero
  const Box* boxes = nullptr;     // the places in each block
  uint64_t serial = 0;            // unique to those that own their storage
  std::unique_ptr<Block[]> own_blocks{};
  std::unique_ptr<Box[]> own_boxes{};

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

}  // namespace thenar
