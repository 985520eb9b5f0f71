// Small fully connected networks in integers, which give the same bits on every kernel.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/kernel.h"

namespace thenar {

inline std::vector<uint8_t> narrow_patches(const Layer& layer) {
  constexpr int kMostTotal = INT16_MAX / 127;
  const int across = layer.inputs / kPatch;
  std::vector<uint8_t> narrow(layer.outputs / kPatch * across, true);
  for (int output = 0; output < layer.outputs; ++output) {
    const int within = output % kOutputsAtOnce;
    const int8_t* const weights = layer.weights + (output - within) * layer.inputs + 4 * within;
    for (int patch = 0; patch < across; ++patch)
      for (int half : {0, 2}) {
        int positive = 0;
        int negative = 0;
        for (int input = patch * kPatch; input < (patch + 1) * kPatch; input += 4)
          for (int k : {half, half + 1}) {
            positive += std::max<int>(weights[input * kOutputsAtOnce + k], 0);
            negative -= std::min<int>(weights[input * kOutputsAtOnce + k], 0);
          }
        narrow[output / kPatch * across + patch] &= std::max(positive, negative) <= kMostTotal;
      }
  }
  return narrow;
}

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
  explicit Network(const uint32_t (&fitted)[kWords]) : fitted_(fitted) {
    static_assert(kWords == words_before(kDepth), "the file is of another network");
    for (int depth = 0; depth < kDepth; ++depth) narrow_[depth] = narrow_patches(layer_at(depth));
  }

  // Calls describe(i, inputs) and then take(i, outputs), for each i below `count`. Only the first `wanted` outputs are
  // computed, which is a multiple of kOutputsAtOnce.
  template <class Describe, class Take>
  void apply(size_t count, Describe describe, Take take, int wanted = kOutputs) const {
    const Kernel& kernel = active_kernel();
    alignas(64) uint8_t inputs[kBatch * std::max({kSizes...})] = {};
    alignas(64) int32_t sums[kBatch * widest_layer()];
    for (size_t first = 0; first < count; first += kBatch) {
      const int samples = static_cast<int>(std::min<size_t>(kBatch, count - first));
      for (int i = 0; i < samples; ++i) describe(first + i, inputs + i * kInputs);
      for (int depth = 0; depth < kDepth; ++depth) {
        if (depth) kernel.activate(sums, samples * kLayerSizes[depth], inputs);
        Layer layer = layer_at(depth);
        if (depth + 1 == kDepth) layer.outputs = wanted;
        kernel.apply_layer(layer, inputs, samples, sums);
      }
      for (int i = 0; i < samples; ++i) take(first + i, sums + i * wanted);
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
            reinterpret_cast<const int32_t*>(fitted_ + words_before(depth + 1) - outputs), narrow_[depth].data()};
  }

  const uint32_t* fitted_;
  std::vector<uint8_t> narrow_[kDepth];
};

}  // namespace thenar
