// Small fully connected networks in integers, which give the same bits on every kernel.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/kernel.h"

namespace thenar {

// `fitted` is a file of csrc/fitted, which src/thenar/training/integers.py writes: each layer's weights and then its
// biases. `kSizes` are those of the input and of each layer.
template <int... kSizes>
class Network {
 public:
  static constexpr int kBatch = 8 * kSamplesAtOnce;
  static constexpr int kLayerSizes[] = {kSizes...};
  static constexpr int kDepth = sizeof...(kSizes) - 1;
  static constexpr int kInputs = kLayerSizes[0];
  static constexpr int kOutputs = kLayerSizes[kDepth];

  template <size_t kWords>
  explicit constexpr Network(const uint32_t (&fitted)[kWords]) : fitted_(fitted) {
    static_assert(kWords == words_before(kDepth), "the file is of another network");
  }

  // Calls describe(i, inputs) and then take(i, outputs), for each i below `count`.
  template <class Describe, class Take>
  void apply(size_t count, Describe describe, Take take) const {
    const Kernel& kernel = active_kernel();
    alignas(64) uint8_t inputs[kBatch * std::max({kSizes...})] = {};
    alignas(64) int32_t sums[kBatch * widest_layer()];
    for (size_t first = 0; first < count; first += kBatch) {
      const int samples = static_cast<int>(std::min<size_t>(kBatch, count - first));
      for (int i = 0; i < samples; ++i) describe(first + i, inputs + i * kInputs);
      for (int depth = 0; depth < kDepth; ++depth) {
        if (depth) kernel.activate(sums, samples * kLayerSizes[depth], inputs);
        kernel.apply_layer(layer_at(depth), inputs, samples, sums);
      }
      for (int i = 0; i < samples; ++i) take(first + i, sums + i * kOutputs);
    }
  }

 private:
  static constexpr size_t words_before(int depth) {
    return depth ? words_before(depth - 1) + (kLayerSizes[depth - 1] / 4 + 1) * kLayerSizes[depth] : 0;
  }
  static constexpr int widest_layer() { return *std::max_element(kLayerSizes + 1, kLayerSizes + kDepth + 1); }

  Layer layer_at(int depth) const {
    const int outputs = kLayerSizes[depth + 1];
    return {kLayerSizes[depth], outputs, reinterpret_cast<const int8_t*>(fitted_ + words_before(depth)),
            reinterpret_cast<const int32_t*>(fitted_ + words_before(depth + 1) - outputs)};
  }

  const uint32_t* fitted_;
};

// An input of a network, from a value that may lie outside its range.
inline uint8_t to_input(float value) {
  return static_cast<uint8_t>(std::clamp(static_cast<int>(value + 0.5f), 0, 127));
}

}  // namespace thenar
