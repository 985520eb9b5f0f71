#include "template/template.h"

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "template/duplicates.h"

namespace thenar {
namespace {

constexpr int kCertain = 100;            // the quality of a minutia that was added by hand
constexpr size_t kMostCorners = 99;      // as in an Extended Feature Set
constexpr double kFarthestCorner = 1e7;  // px

Grid grid_of_all(std::vector<Minutia>& minutiae) {
  for (Minutia& m : minutiae) m.crowding = 0;
  return Grid(minutiae);
}

bool within(double value, double limit) { return value >= -limit && value <= limit; }

void check(const Pose& pose) {
  if (pose.trust > kFullPose || pose.hand > kRight || !within(pose.rotation, 7) ||
      !within(pose.shift_x, 2 * kMaxCoordinate) || !within(pose.shift_y, 2 * kMaxCoordinate) ||
      !within(pose.confidence - 0.5, 0.5))
    throw Error("the pose is out of range; give its rotation in radians and its shift in pixels");
}

void check(const Source& source) {
  if (!(source.ppi >= 1 && source.ppi <= 1e5) || source.ppi_source > kAssumedPpi || source.quality > 100)
    throw Error("the resolution or the quality is out of range");
  if (source.period != 0 && !(source.period >= 1 && source.period <= 100))
    throw Error("the ridge period must be from 1 to 100 px, or 0 for unknown");
  if (source.orientation && !(within(source.orientation->degrees, 360) && within(source.orientation->within - 90, 90)))
    throw Error("an orientation is from -360 to 360 degrees, and is known to within 0 to 180");
}

bool is_word(const std::string& text, size_t longest) {
  return text.size() <= longest && std::all_of(text.begin(), text.end(), [](char c) { return c > ' ' && c <= '~'; });
}

void check(const Extractor& extractor) {
  if (!is_word(extractor.name, 64)) throw Error("an extractor's name is at most 64 ASCII characters, with no spaces");
  if (!is_word(extractor.changes, 4096)) throw Error("the extractor's parameters are unreadable");
}

void check_outline(const std::vector<float>& outline) {
  const size_t corners = outline.size() / 2;
  const auto in_range = [](float px) { return within(px, kFarthestCorner); };
  if ((corners && corners < 3) || corners > kMostCorners || !std::all_of(outline.begin(), outline.end(), in_range))
    throw Error("an outline has from 3 to 99 corners, in the image's pixels");
}

}  // namespace

void check_count(size_t minutiae) {
  if (minutiae > kMaxMinutiae)
    throw OverLimit(std::to_string(minutiae) + " minutiae are over the limit of " + std::to_string(kMaxMinutiae));
}

Minutia make_minutia(double x, double y, double direction, int kind, int quality) {
  if (!within(x, kMaxCoordinate) || !within(y, kMaxCoordinate) || !std::isfinite(direction))
    throw Error("a minutia is not finite, or lies beyond " + std::to_string(kMaxCoordinate) + " px");
  if (!within(direction, 4.0001 * maths::kPi)) throw Error("the directions look like degrees; give radians");
  if (kind < 0 || kind > kBifurcation || quality < 0 || quality > 100)
    throw Error("a minutia's kind must be 0, 1 or 2, and its quality from 0 to 100");
  return {static_cast<int16_t>(std::floor(x + 0.5)), static_cast<int16_t>(std::floor(y + 0.5)),
          static_cast<uint16_t>(((maths::to_angle(direction) + 2) & ~3) | kind), static_cast<uint8_t>(quality), 0};
}

Template::Template(std::vector<Minutia> minutiae, Mask mask, Pose pose, Source source, Extractor extractor,
                   Ridges ridges, Unscored unscored)
    : minutiae_(std::move(minutiae)),
      area_(std::move(mask)),
      pose_(pose),
      source_(source),
      has_mask_(!area_.empty()),
      generation_(extractor.generation()),
      extractor_(std::move(extractor)),
      ridges_(std::move(ridges)),
      unscored_(std::move(unscored)) {
  check_count(minutiae_.size());
  for (const Minutia& m : minutiae_)
    if (!within(m.x, kMaxCoordinate) || !within(m.y, kMaxCoordinate) || m.kind() > kBifurcation || m.quality > 100)
      throw Error("a minutia is out of range");
  check(pose_);
  check(source_);
  check(extractor_);
  check_outline(unscored_.outline);
  minutiae_.shrink_to_fit();
  const Grid grid = grid_of_all(minutiae_);
  const std::optional<Crowding> crowding = measure(grid);
  if (!crowding) return;  // merging would blur a fine lattice, and so disguise it
  Merged merged = merge_duplicates(minutiae_, grid, crowding->touching);
  if (merged.minutiae.empty()) return;
  Template distinct = derive(std::move(merged.minutiae), this->mask(), pose_);
  distinct.ridges_ = ridges_;
  distinct_ = std::make_shared<const Template>(std::move(distinct));
  origins_ = std::move(merged.origins);
}

std::optional<Crowding> Template::measure(const Grid& grid) {
  Crowding crowding = measure_crowding(minutiae_, grid);
  texture_ = crowding.texture;
  if (!has_mask_) area_ = mask_from_hull(minutiae_);
  for (Minutia& m : minutiae_) {
    const bool placed_by_a_person = generation_ == kExaminer || (extracted() && m.quality == kCertain);
    if (has_mask_ && !placed_by_a_person && !area_.is_near(m.x, m.y)) m.crowding = kUnpairable;
  }
  if (!is_lattice(minutiae_, grid)) return crowding;
  for (Minutia& m : minutiae_) m.crowding = kUnpairable;
  return std::nullopt;
}

Template Template::derive(std::vector<Minutia> minutiae, Mask mask, Pose pose) const {
  Template derived;
  derived.minutiae_ = std::move(minutiae);
  derived.has_mask_ = !mask.empty();
  derived.area_ = std::move(mask);
  derived.pose_ = pose;
  derived.source_ = source_;
  derived.generation_ = generation_;
  derived.measure(grid_of_all(derived.minutiae_));
  return derived;
}

bool Template::precedes(const Template& other) const {
  if (minutiae_.size() != other.minutiae_.size()) return minutiae_.size() < other.minutiae_.size();
  for (size_t i = 0; i < minutiae_.size(); ++i)
    if (minutiae_[i].x != other.minutiae_[i].x) return minutiae_[i].x < other.minutiae_[i].x;
  return scored_bytes(*this) < scored_bytes(other);
}

size_t Template::memory() const {
  const size_t merged = distinct_ ? distinct_->memory() + origins_.capacity() * sizeof(uint16_t) : 0;
  const size_t ridges = ridges_ && !distinct_ ? ridges_->memory() : 0;  // which `distinct_` shares
  return sizeof(*this) + merged + ridges + minutiae_.capacity() * sizeof(Minutia) + area_.bits.capacity() +
         cylinders_.memory() + codes_.memory() + wave_grid_.memory();
}

}  // namespace thenar
