#include "match/rescaling.h"

#include <algorithm>
#include <list>
#include <utility>

#include "descriptors/cylinders.h"

namespace thenar {
namespace {

constexpr size_t kKept = 96;  // a mark's forms, for each probe in a group of `score_matrix`

// A print is known by the serial of its cylinders.
struct Kept {
  uint64_t serial;
  float scale;
  std::shared_ptr<const Template> print;
};

thread_local std::list<Kept> kept;  // the latest first

std::list<Kept>::iterator find_kept(uint64_t serial, float scale) {
  return std::find_if(kept.begin(), kept.end(), [&](const Kept& k) { return k.serial == serial && k.scale == scale; });
}

std::shared_ptr<const Template> build(const Template& print, float signed_scale) {
  const float scale = std::fabs(signed_scale);
  std::vector<Minutia> minutiae = print.minutiae();
  for (Minutia& m : minutiae) {
    const float x = std::floor(m.x * scale + 0.5f);
    const float y = std::floor(m.y * scale + 0.5f);
    if (std::max(std::fabs(x), std::fabs(y)) > kMaxCoordinate) return nullptr;
    m.x = static_cast<int16_t>(x);
    m.y = static_cast<int16_t>(y);
  }
  Pose pose = print.pose();
  pose.shift_x *= scale;
  pose.shift_y *= scale;
  if (std::max(std::fabs(pose.shift_x), std::fabs(pose.shift_y)) > 2 * kMaxCoordinate) return nullptr;
  Mask mask = print.has_mask() ? rescale_mask(print.area(), scale) : Mask{};
  if (signed_scale < 0) {
    for (Minutia& m : minutiae) m = mirrored(m);
    mask = mirror_mask(mask);
    pose = {};
  }
  return std::make_shared<const Template>(print.derive(std::move(minutiae), std::move(mask), pose));
}

}  // namespace

std::shared_ptr<const Template> rescaled(const Template& print, float scale, const Parameters& p) {
  const uint64_t serial = cylinders_of(print, p)->serial;
  const auto found = find_kept(serial, scale);
  if (found != kept.end()) {
    kept.splice(kept.begin(), kept, found);
  } else {
    kept.push_front({serial, scale, build(print, scale)});
    if (kept.size() > kKept) kept.pop_back();
  }
  return kept.front().print;
}

bool second_is_quicker_to_rescale(const Template& first, const Template& second, float scale, const Parameters& p) {
  thread_local uint64_t last_second = 0;
  const uint64_t serial = cylinders_of(second, p)->serial;
  const bool recurs = std::exchange(last_second, serial) == serial;
  return recurs && find_kept(cylinders_of(first, p)->serial, scale) == kept.end();
}

}  // namespace thenar
