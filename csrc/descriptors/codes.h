// Learned codes: 128 bits for the skin around a minutia, which propose where a mark or a piece may lie.
// docs/codes.md is the network's model card.
#pragma once

#include "base/parameters.h"
#include "descriptors/surroundings.h"
#include "kernels/codes.h"
#include "kernels/screen.h"

namespace thenar {

// One code for each frame.
std::vector<Code> encode(const Surroundings& surroundings, const std::vector<Frame>& frames);

// Only the first bits of each.
std::vector<uint64_t> encode_prefixes(const Surroundings& surroundings, const std::vector<Frame>& frames);

// The network's outputs behind the first bits of each code. The farther from 0, the surer the bit.
using SoftPrefix = std::array<float, kPrefixBits>;
std::vector<SoftPrefix> soft_prefixes(const Surroundings& surroundings, const std::vector<Frame>& frames);

// A way in which a mark may differ from the skin that left it.
struct Form {
  float scale = 1;  // its lengths over the true ones
  bool mirrored = false;
};

inline Frame frame_of(const Minutia& m, Form form) {
  return {1.f * m.x, 1.f * m.y, m.direction(), form.scale, form.mirrored};
}

// The stated form comes first, and the mirrored ones last. Any print but a mark has only the first.
std::vector<Form> forms_of(const Template& print, const Parameters& parameters);

// The indices of at most `count` minutiae, most reliable first. Equals are taken evenly from all over the list.
std::vector<uint16_t> most_reliable(const Template& print, size_t count);

constexpr size_t kMostSought = 192;  // minutiae of a mark or a piece, which are looked for in the other print

struct Codes {
  std::vector<Form> forms;
  std::vector<uint16_t> minutiae;    // most reliable first
  std::vector<CodeBlock> blocks;     // of them all, in the stated form
  std::vector<Code> in_other_forms;  // [row][form]

  Code at(size_t row, size_t form) const;  // any row in the stated form, and the first kMostSought in any
  size_t memory() const;
};

// Kept with the template: built on first use, and again when its forms change.
std::shared_ptr<const Codes> codes_of(const Template& print, const Parameters& parameters);

}  // namespace thenar
