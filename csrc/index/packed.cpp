#include "index/packed.h"

namespace thenar {
namespace {

constexpr int kLastFinger = 12;  // ANSI/NIST-ITL positions: ten fingers, and then the plain thumbs

struct alignas(64) Line {
  uint8_t bytes[64];
};

size_t whole_lines(size_t bytes) { return (bytes + sizeof(Line) - 1) / sizeof(Line) * sizeof(Line); }
size_t dots_size(const Slot& slot) { return whole_lines(std::max<size_t>(slot.dots, 1) * sizeof(uint32_t)); }

// Fletcher's sums, on eight lanes of 64 bits. A search checks every summary that it reads, so this must keep up with
// memory. The standard library has no checksum, and xxHash would be the core's only dependency.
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

uint64_t sum_of(const Slot& sealed) {
  Slot slot = sealed;
  slot.own_sum = 0;
  return checksum(&slot, sizeof slot);
}

[[noreturn]] void damaged() { throw StaleIndex("the index is damaged; build it again from its templates"); }

}  // namespace

void Slot::seal() { own_sum = sum_of(*this); }

bool Slot::sound() const {
  return own_sum == sum_of(*this) && minutiae <= kMaxMinutiae && dots <= minutiae && stars <= kStars &&
         trust <= kFullPose && (erased || body_size == dots_size(*this) + whole_lines(template_size));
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
  s.dots = static_cast<uint16_t>(summary.dots.size());
  s.stars = static_cast<uint8_t>(summary.stars.size());
  s.trust = print.pose().trust;
  s.hand = print.pose().hand;
  s.rotation = coarse(maths::to_angle(print.pose().rotation));
  s.finger = print.source().position >= 1 && print.source().position <= kLastFinger;
  s.generation = print.generation();
  s.ppi_source = print.source().ppi_source;
  s.mark = print.source().mark;
  s.body_size = static_cast<uint32_t>(dots_size(s) + whole_lines(bytes.size()));

  const size_t stars_size = s.stars ? sizeof(PackedStars) : 0;
  const auto lines = std::make_shared<std::vector<Line>>((stars_size + s.body_size) / sizeof(Line));
  auto* stars = reinterpret_cast<Star*>(lines->data());
  auto* body = reinterpret_cast<uint8_t*>(lines->data()) + stars_size;
  std::copy(summary.stars.begin(), summary.stars.end(), stars);
  std::copy(summary.dots.begin(), summary.dots.end(), reinterpret_cast<uint32_t*>(body));
  std::copy(bytes.begin(), bytes.end(), body + dots_size(s));
  s.stars_sum = checksum(stars, stars_size);
  s.dots_sum = checksum(body, dots_size(s));
  return {s, reinterpret_cast<const PackedStars*>(stars), body, lines};
}

const Star* Packed::checked_stars() const {
  if (checksum(stars, sizeof *stars) != slot.stars_sum) damaged();
  return stars->data();
}

const uint32_t* Packed::checked_dots() const {
  if (checksum(body, dots_size(slot)) != slot.dots_sum) damaged();
  return reinterpret_cast<const uint32_t*>(body);
}

Template Packed::unpack() const {
  try {
    return from_bytes(body + dots_size(slot), slot.template_size);
  } catch (const Unreadable&) {
    damaged();
  }
}

void Packed::verify() const {
  if (slot.stars) checked_stars();
  checked_dots();
  if (slot.template_size) unpack();
}

}  // namespace thenar
