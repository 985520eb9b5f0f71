// A print as an index holds it, the same in memory and in a file: its summary, and perhaps its template's bytes.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "screen/summary.h"

namespace thenar {

// Every part carries a checksum that is tested on each use, which costs little beside fetching it.
struct Slot {
  uint64_t id;
  uint64_t body_offset;  // in a file; 0 where a slot is unused
  uint64_t structures_sum, minutiae_sum;
  uint32_t body_size;
  uint32_t template_size;  // 0 where the template is kept elsewhere
  float period;
  uint16_t minutiae, packed_minutiae;
  uint8_t structures, erased;
  uint8_t trust, hand, rotation;  // the last in 256ths of a turn
  uint8_t ppi_source;
  Generation generation;
  uint8_t mark : 1;
  uint8_t part : 7;
  uint64_t own_sum;

  void set_checksum();
  bool sound() const;

  // As much of each as the screen needs.
  Source source() const { return {0, 0, 500, 0, 0, PpiSource{ppi_source}, period, mark != 0}; }
  Pose pose() const { return {Trust{trust}, Hand{hand}}; }
};
static_assert(sizeof(Slot) == 64);

using PackedStructures = std::array<LocalStructure, kStructures>;
static_assert(sizeof(PackedStructures) % 64 == 0);

struct Packed {
  Slot slot;
  const PackedStructures* structures;  // only where `slot.structures` is not 0
  const uint8_t* body;                 // the packed minutiae, their prefixes, and then any template
  std::shared_ptr<const void> storage;

  CodedMinutiae minutiae() const;
  bool structures_are_sound() const;
  bool minutiae_are_sound() const;

  // These throw StaleIndex where the bytes are not as packed.
  Template unpack() const;  // only where `slot.template_size` is not 0
  void verify() const;
};

[[noreturn]] void throw_damaged();

enum Keeping { kSummaryAlone, kWithTemplate };
Packed pack(uint64_t id, const Template& print, Keeping keeping);

}  // namespace thenar
