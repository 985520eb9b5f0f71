// A template laid out ready to match, the same in memory and in an index file.
#pragma once

#include <memory>

#include "index/summary.h"

namespace thenar {

// Every part carries a checksum that is tested on each use, which costs little beside fetching it.
struct alignas(64) Slot {
  uint64_t id;
  uint64_t body_offset;  // in a file; 0 where a slot is unused
  uint64_t summary_sum, body_sum;
  uint32_t body_size, erased;
  uint32_t minutiae, cylinders, summarised;
  uint32_t ridges_size;  // of the last part of the body, which starts with its own checksum
  int32_t mask_left, mask_top, mask_shift;
  uint16_t mask_columns, mask_rows;
  uint32_t width, height;
  float ppi, rotation, shift_x, shift_y, confidence, crowding, bend;
  uint8_t position, quality, generation, has_mask, trust, hand, ppi_source, mark;
  float period;
  uint64_t own_sum;

  void seal();
  bool sound() const;
  Source source() const { return {width, height, ppi, position, quality, PpiSource{ppi_source}, period, mark != 0}; }
  Pose pose() const { return {Trust{trust}, Hand{hand}, rotation, shift_x, shift_y, confidence}; }
};
static_assert(sizeof(Slot) == 128);

using PackedSummary = std::array<Landmark, kSummarySize>;
static_assert(sizeof(PackedSummary) % 64 == 0);

// What an index holds of one template. Its members throw StaleIndex where the bytes are not as packed.
struct Packed {
  Slot slot;
  const PackedSummary* summary;
  const uint8_t* body;  // blocks, boxes, minutiae, mask and ridges
  std::shared_ptr<const void> storage;

  struct View {
    Cylinders cylinders;
    Minutiae minutiae;
  };
  const Landmark* landmarks() const;  // `slot.summarised` of them
  View whole_view() const;
  Ridges ridges() const;  // only where `slot.ridges_size` is not 0
  void verify() const;
  Template unpack(const Parameters& parameters) const;  // valid while this is
};

Packed pack(uint64_t id, const Template& print, const Parameters& parameters);

// `size` is a multiple of 64.
uint64_t checksum(const void* bytes, size_t size);

}  // namespace thenar
