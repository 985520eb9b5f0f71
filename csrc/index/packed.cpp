#include "index/packed.h"

namespace thenar {
namespace {

struct alignas(64) Line {
  uint8_t bytes[64];
};

size_t whole_lines(size_t bytes) { return (bytes / sizeof(Line) + 1) * sizeof(Line); }

struct Layout {
  size_t boxes, minutiae, mask, end, ridges, size;

  explicit Layout(const Slot& s)
      : boxes(whole_blocks(s.cylinders) * sizeof(Block)),
        minutiae(boxes + whole_blocks(s.cylinders) * sizeof(Box)),
        mask(minutiae + s.minutiae * sizeof(Minutia)),
        end(mask + (static_cast<size_t>(s.mask_columns) * s.mask_rows + 7) / 8),
        ridges(whole_lines(end)),
        size(ridges + s.ridges_size) {}
};

uint64_t sum_of(const Slot& sealed) {
  Slot slot = sealed;
  slot.own_sum = 0;
  return checksum(&slot, sizeof slot);
}

void check_sum(const void* bytes, size_t size, uint64_t sum) {
  if (checksum(bytes, size) != sum) throw StaleIndex("the index is damaged; build it again from its templates");
}

}  // namespace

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

void Slot::seal() { own_sum = sum_of(*this); }

bool Slot::sound() const {
  const auto within = [](int32_t value, int32_t least, int32_t most) { return value >= least && value <= most; };
  return own_sum == sum_of(*this) && minutiae <= kMaxMinutiae && cylinders <= minutiae && summarised <= kSummarySize &&
         trust <= kFullPose && within(mask_shift, 0, 15) && ridges_size % sizeof(Line) == 0 &&
         within(mask_left, -65535, 65535) && within(mask_top, -65535, 65535) &&
         (erased || body_size == Layout(*this).size);
}

Packed pack(uint64_t id, const Template& given, const Parameters& parameters) {
  const Template& print = given.distinct();
  const Cylinders whole = build_cylinders(print, parameters);
  const std::vector<Landmark> summary = summarise(print, whole, kSummarySize, parameters);
  const Mask& area = print.area();
  const Source& source = print.source();
  const Pose& pose = print.pose();

  Slot s{};
  s.id = id;
  s.minutiae = static_cast<uint32_t>(print.minutiae().size());
  s.cylinders = whole.count;
  s.summarised = static_cast<uint32_t>(summary.size());
  s.mask_left = area.left;
  s.mask_top = area.top;
  s.mask_shift = area.shift;
  s.mask_columns = static_cast<uint16_t>(area.columns);
  s.mask_rows = static_cast<uint16_t>(area.rows);
  s.width = source.width;
  s.height = source.height;
  s.ppi = source.ppi;
  s.position = source.position;
  s.quality = source.quality;
  s.ppi_source = source.ppi_source;
  s.period = source.period;
  s.mark = source.mark;
  s.generation = print.generation();
  s.has_mask = print.has_mask();
  s.trust = pose.trust;
  s.hand = pose.hand;
  s.rotation = pose.rotation;
  s.shift_x = pose.shift_x;
  s.shift_y = pose.shift_y;
  s.confidence = pose.confidence;

  s.crowding = print.texture().crowding;
  s.bend = print.texture().bend;

  const std::string ridges = print.has_ridges() ? to_bytes(*print.ridges()) : "";
  s.ridges_size = ridges.empty() ? 0 : static_cast<uint32_t>(sizeof(Line) + whole_lines(ridges.size()));

  const Layout layout(s);
  const auto lines = std::make_shared<std::vector<Line>>((sizeof(PackedSummary) + layout.size) / sizeof(Line));
  auto* packed = reinterpret_cast<PackedSummary*>(lines->data());
  auto* body = reinterpret_cast<uint8_t*>(packed + 1);
  std::copy(summary.begin(), summary.end(), packed->begin());
  std::copy_n(whole.blocks, whole.block_count(), reinterpret_cast<Block*>(body));
  std::copy_n(whole.boxes, whole.block_count(), reinterpret_cast<Box*>(body + layout.boxes));
  std::copy(print.minutiae().begin(), print.minutiae().end(), reinterpret_cast<Minutia*>(body + layout.minutiae));
  std::copy(area.bits.begin(), area.bits.end(), body + layout.mask);
  if (s.ridges_size) {
    uint8_t* const content = body + layout.ridges + sizeof(Line);
    std::copy(ridges.begin(), ridges.end(), content);
    const uint64_t sum = checksum(content, s.ridges_size - sizeof(Line));
    std::memcpy(body + layout.ridges, &sum, sizeof sum);
  }
  s.body_size = static_cast<uint32_t>(layout.size);
  s.summary_sum = checksum(packed, sizeof *packed);
  s.body_sum = checksum(body, layout.ridges);
  return {s, packed, body, lines};
}

const Landmark* Packed::landmarks() const {
  check_sum(summary, sizeof *summary, slot.summary_sum);
  return summary->data();
}

Packed::View Packed::whole_view() const {
  check_sum(body, slot.body_size - slot.ridges_size, slot.body_sum);
  const Layout layout(slot);
  return {{{},
           static_cast<int>(slot.cylinders),
           reinterpret_cast<const Block*>(body),
           reinterpret_cast<const Box*>(body + layout.boxes)},
          {reinterpret_cast<const Minutia*>(body + layout.minutiae), slot.minutiae}};
}

Ridges Packed::ridges() const {
  const uint8_t* const part = body + slot.body_size - slot.ridges_size;
  const size_t size = slot.ridges_size - sizeof(Line);
  uint64_t sum;
  std::memcpy(&sum, part, sizeof sum);
  check_sum(part + sizeof(Line), size, sum);
  return ridges_from_bytes(part + sizeof(Line), size);
}

void Packed::verify() const {
  if (slot.ridges_size) ridges();
  landmarks();
  whole_view();
}

Template Packed::unpack(const Parameters& parameters) const {
  View view = whole_view();
  view.cylinders.settings = cylinder_settings(parameters);
  const Layout layout(slot);
  const Slot& s = slot;
  return {view.minutiae,
          {s.mask_left, s.mask_top, s.mask_shift, s.mask_columns, s.mask_rows, {body + layout.mask, body + layout.end}},
          s.has_mask != 0,
          s.pose(),
          s.source(),
          s.generation,
          {s.crowding, s.bend},
          std::make_shared<const Cylinders>(std::move(view.cylinders)),
          s.ridges_size ? [this] { return ridges(); } : std::function<Ridges()>()};
}

}  // namespace thenar
