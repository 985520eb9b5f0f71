#include "screen/packed.h"

namespace thenar {
namespace {

struct alignas(64) Line {
  uint8_t bytes[64];
};

size_t whole_lines(size_t bytes) { return (bytes + sizeof(Line) - 1) / sizeof(Line) * sizeof(Line); }
size_t prefixes_offset(const Slot& slot) {
  return whole_lines(std::max<size_t>(slot.packed_minutiae, 1) * sizeof(uint32_t));
}
size_t minutiae_size(const Slot& slot) {
  return prefixes_offset(slot) + whole_lines(slot.packed_minutiae * sizeof(uint64_t));
}

// Fletcher's sums, eight of 64 bits side by side. A search checks every summary that it reads, so this must keep up
// with memory. The standard library has no checksum, and xxHash would be the core's only dependency.
uint64_t checksum(const void* bytes, size_t size) {
  typedef uint64_t Two __attribute__((vector_size(16)));
  Two sums[4] = {};
  Two weighted[4] = {};
  for (const uint8_t *at = static_cast<const uint8_t*>(bytes), *end = at + size; at != end; at += 64)
    for (int i = 0; i < 4; ++i) {
      Two words;
      std::memcpy(&words, at + 16 * i, 16);
      weighted[i] += sums[i] += words;
    }
  uint64_t hash = size + 1;
  for (int i = 0; i < 4; ++i)
    for (uint64_t word : {sums[i][0], sums[i][1], weighted[i][0], weighted[i][1]})
      hash = ((hash ^ hash >> 29) + word) * 0x9E3779B97F4A7C15;
  return hash;
}

uint64_t sum_of(const Slot& stored) {
  Slot slot = stored;
  slot.own_sum = 0;
  return checksum(&slot, sizeof slot);
}

}  // namespace

void throw_damaged() { throw StaleIndex("the index is damaged; build it again from its templates"); }

void Slot::set_checksum() { own_sum = sum_of(*this); }

bool Slot::sound() const {
  return own_sum == sum_of(*this) && minutiae <= kMaxMinutiae && packed_minutiae <= minutiae &&
         structures <= kStructures && trust <= kFullPose &&
         (erased || body_size == minutiae_size(*this) + whole_lines(template_size));
}

Packed pack(uint64_t id, const Template& given, Keeping keeping) {
  const Template& print = given.distinct();
  const Summary summary = summarise(print);
  const std::string bytes = keeping == kWithTemplate ? to_bytes(given) : "";

  Slot s{};
  s.id = id;
  s.template_size = static_cast<uint32_t>(bytes.size());
  s.period = print.source().period;
  s.minutiae = static_cast<uint16_t>(print.minutiae().size());
  s.packed_minutiae = static_cast<uint16_t>(summary.minutiae.size());
  s.structures = static_cast<uint8_t>(summary.structures.size());
  s.trust = print.pose().trust;
  s.hand = print.pose().hand;
  s.rotation = coarse(maths::to_angle(print.pose().rotation));
  s.part = part_of_palm(print);
  s.generation = print.generation();
  s.ppi_source = print.source().ppi_source;
  s.mark = print.source().mark;
  s.body_size = static_cast<uint32_t>(minutiae_size(s) + whole_lines(bytes.size()));

  const size_t structures_size = s.structures ? sizeof(PackedStructures) : 0;
  const auto lines = std::make_shared<std::vector<Line>>((structures_size + s.body_size) / sizeof(Line));
  auto* structures = reinterpret_cast<LocalStructure*>(lines->data());
  auto* body = reinterpret_cast<uint8_t*>(lines->data()) + structures_size;
  std::copy(summary.structures.begin(), summary.structures.end(), structures);
  std::copy(summary.minutiae.begin(), summary.minutiae.end(), reinterpret_cast<uint32_t*>(body));
  std::copy(summary.prefixes.begin(), summary.prefixes.end(), reinterpret_cast<uint64_t*>(body + prefixes_offset(s)));
  std::copy(bytes.begin(), bytes.end(), body + minutiae_size(s));
  s.structures_sum = checksum(structures, structures_size);
  s.minutiae_sum = checksum(body, minutiae_size(s));
  return {s, reinterpret_cast<const PackedStructures*>(structures), body, lines};
}

CodedMinutiae Packed::minutiae() const {
  return {reinterpret_cast<const uint32_t*>(body), reinterpret_cast<const uint64_t*>(body + prefixes_offset(slot)),
          slot.packed_minutiae};
}

bool Packed::structures_are_sound() const { return checksum(structures, sizeof *structures) == slot.structures_sum; }
bool Packed::minutiae_are_sound() const { return checksum(body, minutiae_size(slot)) == slot.minutiae_sum; }

Template Packed::unpack() const {
  try {
    return from_bytes(body + minutiae_size(slot), slot.template_size);
  } catch (const Unreadable&) {
    throw_damaged();
  }
}

void Packed::verify() const {
  if ((slot.structures && !structures_are_sound()) || !minutiae_are_sound()) throw_damaged();
  if (slot.template_size) unpack();
}

}  // namespace thenar
