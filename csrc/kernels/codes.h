// Learned codes, and the network that makes them, as the kernels read them.
#pragma once

#include <cstdint>

#include "kernels/block.h"

namespace thenar {

constexpr int kCodeWords = 4;  // 128 bits, of which the first 64 are a code by themselves

struct Code {
  uint32_t words[kCodeWords];
};

// Sixteen codes, word by word.
struct alignas(64) CodeBlock {
  uint32_t planes[kCodeWords][kLanes];
};

// The number of bits in which two codes differ, and below it the index of one of them.
constexpr int kDistanceShift = 16;

constexpr int kHiddenShift = 8;  // bits that a hidden layer's sums lose, on their way to a byte
constexpr int kSamplesAtOnce = 4;
constexpr int kOutputsAtOnce = 64;

// Weights are small, where the products of the first two inputs of each four in a patch add up within 16 bits, and
// those of the other two likewise. AVX2 then widens a quarter as often.
constexpr int kPatch = 16;  // inputs, and outputs

// A fully connected layer. Its inputs are from 0 to 127, so that two products never overflow 16 bits.
struct Layer {
  int inputs, outputs;    // multiples of 4 and of kOutputsAtOnce
  const int8_t* weights;  // [outputs / kOutputsAtOnce][inputs / 4][kOutputsAtOnce][4]
  const int32_t* biases;
  const uint8_t* narrow;  // [outputs / kPatch][inputs / kPatch]; whether that patch's weights are small
};

}  // namespace thenar
