#include "match/rescaling.h"

#include <algorithm>
#include <utility>

#include "descriptors/cylinders.h"

namespace thenar {
namespace {

constexpr size_t kKept = 96;  // a dozen scales for each probe in a group of `score_matrix`

std::shared_ptr<const Template> build(const Template& print, float scale) {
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
  return std::make_shared<const Template>(print.derive(std::move(minutiae), std::move(mask), pose));
}

}  // namespace

std::list<RescaledPrints::Kept>::iterator RescaledPrints::find(uint64_t serial, float scale) {
  return std::find_if(kept_.begin(), kept_.end(),
                      [&](const Kept& k) { return k.serial == serial && k.scale == scale; });
}

std::shared_ptr<const Template> RescaledPrints::get(const Template& print, float scale, const Parameters& p) {
  const uint64_t serial = cylinders_of(print, p)->serial;
  const auto found = find(serial, scale);
  if (found != kept_.end()) {
    kept_.splice(kept_.begin(), kept_, found);
  } else {
    kept_.push_front({serial, scale, build(print, scale)});
    if (kept_.size() > kKept) kept_.pop_back();
  }
  return kept_.front().print;
}

bool RescaledPrints::second_is_quicker(const Template& first, const Template& second, float scale,
                                       const Parameters& p) {
  const uint64_t serial = cylinders_of(second, p)->serial;
  const bool recurs = std::exchange(last_second_, serial) == serial;
  return recurs && find(cylinders_of(first, p)->serial, scale) == kept_.end();
}

}  // namespace thenar
