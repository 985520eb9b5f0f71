// Cylinders as the kernels read them.
#pragma once

#include <cstdint>

namespace thenar {

constexpr int kLayers = 5;
constexpr int kLanes = 16;  // of the widest SIMD vector
constexpr int kPlanes = 8;

// Sixteen cylinders that lie close in place, word by word. The 60 corner bits of a cylinder are always
// zero and are not kept; 256 of the others fill the planes, and the last four are kept in the tail.
struct alignas(64) Block {
  uint32_t planes[kPlanes][kLanes];
  uint32_t tails[kLanes];  // 4 cylinder bits, then the minutia's index, then the number of set bits
  uint32_t places[kLanes];
};

constexpr uint32_t kTailBits = 15;
constexpr int kIndexShift = 4;
constexpr int kCountShift = 20;

}  // namespace thenar
