// Lays cylinders out in blocks that are compact in place, so that a gate passes or drops most of a block together.
#include <atomic>
#include <bitset>

#include "descriptors/cylinders.h"

namespace thenar {
namespace {

struct Placed {
  uint16_t at[3];  // x, y and direction, in the units of a place
  uint16_t cylinder;
};

Placed place_in_palm(const Minutia& m, const Pose& pose, uint16_t cylinder) {
  const InPalm at = in_palm(m, pose);
  const auto step = [](float px) {
    return static_cast<uint16_t>(
        place::kCentre + std::clamp(static_cast<int>(std::floor(px / place::kStep)), -place::kLimit, place::kLimit));
  };
  return {{step(at.x), step(at.y),
           static_cast<uint16_t>(static_cast<maths::Angle>(m.direction() - maths::to_angle(pose.rotation)) >> 8)},
          cylinder};
}

Box bounds(const Placed* first, const Placed* last) {
  Placed low = *first;
  Placed high = *first;
  for (const Placed* p = first; p != last; ++p)
    for (int axis = 0; axis < 3; ++axis) {
      low.at[axis] = std::min(low.at[axis], p->at[axis]);
      high.at[axis] = std::max(high.at[axis], p->at[axis]);
    }
  return {place::pack(low.at[0], low.at[1], low.at[2]),
          place::pack(high.at[0] - low.at[0], high.at[1] - low.at[1], high.at[2] - low.at[2])};
}

// A k-d split, always across the axis that is longest for the narrow gate's width along it.
void split(Placed* first, Placed* last) {
  const auto before = [](int axis) {
    return [axis](const Placed& a, const Placed& b) {
      return (a.at[axis] << 15 | a.cylinder) < (b.at[axis] << 15 | b.cylinder);
    };
  };
  if (last - first <= kLanes) return std::sort(first, last, before(2));
  const uint32_t extent = bounds(first, last).extent;
  const uint32_t lengths[] = {place::x(extent), place::y(extent), 5 * place::direction(extent)};
  Placed* middle = first + (last - first + kLanes) / (2 * kLanes) * kLanes;
  std::nth_element(first, middle, last, before(static_cast<int>(std::max_element(lengths, lengths + 3) - lengths)));
  split(first, middle);
  split(middle, last);
}

// The 52 cells inside the circle, with the gaps closed.
uint64_t squeeze(uint64_t layer) {
  return (layer >> 2 & 0xF) | (layer >> 9 & 0x3F) << 4 | (layer >> 16 & 0xFFFFFFFF) << 10 | (layer >> 49 & 0x3F) << 42 |
         (layer >> 58 & 0xF) << 48;
}

void store(const Cylinder& cylinder, Block& block, int lane) {
  const uint64_t last = squeeze(cylinder.layers[4]);  // shared out over the spare bits of the other four
  uint32_t count = 0;
  for (uint64_t layer : cylinder.layers) count += static_cast<uint32_t>(std::bitset<64>(layer).count());
  for (int layer = 0; layer < 4; ++layer) {
    const uint64_t word = squeeze(cylinder.layers[layer]) | last >> 12 * layer << 52;
    block.planes[2 * layer][lane] = static_cast<uint32_t>(word);
    block.planes[2 * layer + 1][lane] = static_cast<uint32_t>(word >> 32);
  }
  block.tails[lane] = static_cast<uint32_t>(last >> 48) | cylinder.minutia << kIndexShift | count << kCountShift;
}

}  // namespace

Cylinders build_cylinders(const Template& print, const Parameters& parameters) {
  const std::vector<Cylinder> cylinders = encode_cylinders(print, parameters);
  const int count = static_cast<int>(cylinders.size());
  std::vector<Placed> placed(count);
  for (int i = 0; i < count; ++i)
    placed[i] = place_in_palm(print.minutiae()[cylinders[i].minutia], print.pose(), static_cast<uint16_t>(i));
  split(placed.data(), placed.data() + count);

  static std::atomic<uint64_t> serials{0};
  const size_t blocks = whole_blocks(count);
  Cylinders built{cylinder_settings(parameters), count, ++serials, std::vector<Block>(blocks),
                  std::vector<Box>(blocks)};
  for (int i = 0; i < count; ++i) {
    Block& block = built.blocks[i / kLanes];
    store(cylinders[placed[i].cylinder], block, i % kLanes);
    built.most_bits = std::max<int>(built.most_bits, block.tails[i % kLanes] >> kCountShift);
    block.places[i % kLanes] = place::pack(placed[i].at[0], placed[i].at[1], placed[i].at[2]);
    built.bounds.add((placed[i].at[0] - place::kCentre) * place::kStep,
                     (placed[i].at[1] - place::kCentre) * place::kStep);
    if (i % kLanes == 0) built.boxes[i / kLanes] = bounds(&placed[i], placed.data() + std::min(i + kLanes, count));
  }
  return built;
}

std::shared_ptr<const Cylinders> cylinders_of(const Template& print, const Parameters& parameters) {
  std::shared_ptr<const Cylinders> cylinders = print.kept_cylinders().get();
  if (cylinders && cylinders->settings == cylinder_settings(parameters)) return cylinders;
  cylinders = std::make_shared<const Cylinders>(build_cylinders(print, parameters));
  print.kept_cylinders().set(cylinders, cylinders->memory());
  return cylinders;
}

}  // namespace thenar
