// A print as an index holds it, the same in memory and in a file: its summary, and perhaps its template's bytes.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "index/summary.h"

namespace thenar {

// Every part carries a checksum that is tested on each use, which costs little beside fetching it.
struct Slot {
  uint64_t id;
  uint64_t body_offset;  // in a file; 0 where a slot is unused
  uint64_t stars_sum, dots_sum;
  uint32_t body_size;
  uint32_t template_size;  // 0 where the template is kept elsewhere
  float period;
  uint16_t minutiae, dots;
  uint8_t stars, erased;
  uint8_t trust, hand, rotation;  // the last in 256ths of a turn
  uint8_t ppi_source;
  Generation generation;
  uint8_t mark : 1, finger : 1, unused : 6;  // `finger`: its position says that it is one
  uint64_t own_sum;

  void seal();
  bool sound() const;

  // As much of each as the screen needs.
  Source source() const { return {0, 0, 500, 0, 0, PpiSource{ppi_source}, period, mark != 0}; }
  Pose pose() const { return {Trust{trust}, Hand{hand}}; }
};
static_assert(sizeof(Slot) == 64);

using PackedStars = std::array<Star, kStars>;
static_assert(sizeof(PackedStars) % 64 == 0);

// Its members throw StaleIndex where the bytes are not as packed.
struct Packed {
  Slot slot;
  const PackedStars* stars;  // only where `slot.stars` is not 0
  const uint8_t* body;       // the dots, and then any template
  std::shared_ptr<const void> storage;

  const Star* checked_stars() const;
  const uint32_t* checked_dots() const;
  Template unpack() const;  // only where `slot.template_size` is not 0
  void verify() const;
};

enum Keeping { kSummaryAlone, kWithTemplate };
Packed pack(uint64_t id, const Template& print, Keeping keeping);

}  // namespace thenar
