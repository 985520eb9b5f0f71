// A geometric hash stands for a minutia and four of its neighbours, each placed coarsely. Mates have several in
// common. Two strangers' palms have a few too, so where there is a pose the hash also says where on the palm it lies.
#pragma once

#include "template/template.h"

namespace thenar {

constexpr size_t kUsualHashes = 4000;  // of an enrolled print

// A probe's hashes allow for an error in its pose, and for a mate that has none.
enum Role { kEnrolled, kProbe };

// Sorted, and each once.
std::vector<uint32_t> geometric_hashes(const Template& print, Role role);

}  // namespace thenar
