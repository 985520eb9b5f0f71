#include "template/grid.h"

namespace thenar {

void Grid::build(const std::vector<Minutia>& minutiae) {
  Bounds box;
  for (const Minutia& m : minutiae) box.add(m.x, m.y);
  left_ = box.left;
  top_ = box.top;
  // Cells grow until they are about as many as the minutiae, however far those are spread.
  for (shift_ = kLeastShift;; ++shift_) {
    columns_ = (std::max(box.right - left_, 0) >> shift_) + 1;
    rows_ = (std::max(box.bottom - top_, 0) >> shift_) + 1;
    if (columns_ * rows_ <= 2 * static_cast<int>(minutiae.size()) + 256) break;
  }
  const auto cell = [&](const Minutia& m) { return ((m.y - top_) >> shift_) * columns_ + ((m.x - left_) >> shift_); };
  starts_.assign(columns_ * rows_ + 2, 0);
  for (const Minutia& m : minutiae) starts_[cell(m) + 2] += m.crowding != kUnpairable;
  for (size_t i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
  entries_.resize(minutiae.size());
  for (size_t i = 0; i < minutiae.size(); ++i) {
    const Minutia& m = minutiae[i];
    if (m.crowding != kUnpairable)
      entries_[starts_[cell(m) + 1]++] = {m.x, m.y, m.direction(), static_cast<uint16_t>(i)};
  }
}

}  // namespace thenar
