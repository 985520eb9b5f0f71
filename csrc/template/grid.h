// Finds the minutiae near a point.
#pragma once

#include <algorithm>
#include <vector>

#include "base/minutia.h"

namespace thenar {

class Grid {
 public:
  struct Entry {
    int16_t x, y;
    maths::Angle direction;
    uint16_t index;
  };

  static constexpr int kLeastShift = 5;
  static constexpr int kLeastCell = 1 << kLeastShift;  // px

  Grid() = default;
  explicit Grid(const std::vector<Minutia>& minutiae) { build(minutiae); }

  // Keeps its storage from one build to the next. Overcrowded minutiae are left out.
  void build(const std::vector<Minutia>& minutiae);

  const std::vector<Entry>& entries() const { return entries_; }

  // Calls visit(first, end) with the entries of each row of cells in the square around (x, y), until it returns false.
  template <class Visit>
  void rows_around(int x, int y, int radius, Visit visit) const {
    const int x0 = std::max(x - radius - left_, 0) >> shift_;
    const int y0 = std::max(y - radius - top_, 0) >> shift_;
    const int x1 = std::min((x + radius - left_) >> shift_, columns_ - 1);
    const int y1 = std::min((y + radius - top_) >> shift_, rows_ - 1);
    if (x0 > x1) return;
    for (int row = y0; row <= y1; ++row)
      if (!visit(starts_[row * columns_ + x0], starts_[row * columns_ + x1 + 1])) return;
  }

  // Visits every entry in that square, and some beyond it, until `visit` returns false.
  template <class Visit>
  void around(int x, int y, int radius, Visit visit) const {
    rows_around(x, y, radius, [&](int first, int end) {
      for (int i = first; i < end; ++i)
        if (!visit(entries_[i])) return false;
      return true;
    });
  }

  // Visits every entry that is near the box.
  template <class Visit>
  void near(const Bounds& box, int px, Visit visit) const {
    const int radius = std::max(box.right - box.left, box.bottom - box.top) / 2 + px + 1;
    around((box.left + box.right) / 2, (box.top + box.bottom) / 2, radius, [&](const Entry& e) {
      if (box.is_near(e, px)) visit(e);
      return true;
    });
  }

 private:
  int left_ = 0;
  int top_ = 0;
  int shift_ = 0;
  int columns_ = 0;
  int rows_ = 0;
  std::vector<uint16_t> starts_;
  std::vector<Entry> entries_;
};

}  // namespace thenar
