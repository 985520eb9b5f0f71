#include "template/mask.h"

#include <algorithm>

namespace thenar {
namespace {

constexpr int kBlockShift = 4;
constexpr int kHullMargin = 12;  // px

Mask blank_mask(int left, int top, int width, int height, size_t minutiae) {
  Mask mask{left, top, kBlockShift, 0, 0, {}};
  for (;; ++mask.shift) {
    mask.columns = ((width - 1) >> mask.shift) + 1;
    mask.rows = ((height - 1) >> mask.shift) + 1;
    if (static_cast<size_t>(mask.columns) * mask.rows <= std::max<size_t>(4608, 6 * minutiae)) break;
  }
  mask.bits.assign((mask.columns * mask.rows + 7) / 8, 0);
  return mask;
}

void set_cell(Mask& mask, int column, int row) {
  const int cell = row * mask.columns + column;
  mask.bits[cell >> 3] |= 1 << (cell & 7);
}

struct Point {
  int64_t x, y;
};

int64_t cross(Point o, Point a, Point b) { return (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x); }

// Andrew's monotone chain. The first point is repeated at the end.
std::vector<Point> convex_hull(std::vector<Point> points) {
  std::sort(points.begin(), points.end(), [](Point a, Point b) { return a.x != b.x ? a.x < b.x : a.y < b.y; });
  std::vector<Point> hull;
  for (int side = 0; side < 2; ++side) {
    const size_t base = hull.size();
    for (Point p : points) {
      while (hull.size() >= base + 2 && cross(hull[hull.size() - 2], hull.back(), p) <= 0) hull.pop_back();
      hull.push_back(p);
    }
    std::reverse(points.begin(), points.end());
  }
  return hull;
}

}  // namespace

Mask mask_from_blocks(const uint8_t* blocks, int columns, int rows, size_t minutiae) {
  Bounds box;
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < columns; ++x)
      if (blocks[y * columns + x]) box.add(x, y);
  const auto [x0, y0, x1, y1] = box;
  if (x1 < 0) return {};
  Mask mask = blank_mask(x0 << kBlockShift, y0 << kBlockShift, (x1 - x0 + 1) << kBlockShift,
                         (y1 - y0 + 1) << kBlockShift, minutiae);
  const int merge = mask.shift - kBlockShift;
  std::vector<int> filled(mask.columns * mask.rows);
  for (int y = y0; y <= y1; ++y)
    for (int x = x0; x <= x1; ++x)
      filled[((y - y0) >> merge) * mask.columns + ((x - x0) >> merge)] += blocks[y * columns + x] != 0;
  for (int row = 0; row < mask.rows; ++row)
    for (int column = 0; column < mask.columns; ++column)
      if (2 * filled[row * mask.columns + column] >= 1 << 2 * merge) set_cell(mask, column, row);
  return mask;
}

Mask rescale_mask(const Mask& mask, float scale) {
  constexpr int kMostCells = 1 << 18;
  const auto scaled = [&](int px) { return static_cast<int>(std::floor(px * scale + 0.5f)); };
  const int width = scaled(mask.columns << mask.shift);
  const int height = scaled(mask.rows << mask.shift);
  Mask result{scaled(mask.left), scaled(mask.top), mask.shift, 0, 0, {}};
  while (int64_t{width >> result.shift} * (height >> result.shift) > kMostCells) ++result.shift;
  result.columns = (width >> result.shift) + 1;
  result.rows = (height >> result.shift) + 1;
  result.bits.assign((result.columns * result.rows + 7) / 8, 0);
  const float step = (1 << result.shift) / scale;  // px of the original for each cell of the result
  for (int row = 0; row < result.rows; ++row) {
    const int y = mask.top + static_cast<int>((row + 0.5f) * step);
    for (int column = 0; column < result.columns; ++column)
      if (mask.covers(mask.left + static_cast<int>((column + 0.5f) * step), y)) set_cell(result, column, row);
  }
  return result;
}

Mask mask_from_hull(const std::vector<Minutia>& minutiae) {
  if (minutiae.empty()) return {};
  std::vector<Point> points, corners;
  for (const Minutia& m : minutiae) points.push_back({m.x, m.y});
  for (Point p : convex_hull(points))
    for (int dx : {-kHullMargin, kHullMargin})
      for (int dy : {-kHullMargin, kHullMargin}) corners.push_back({p.x + dx, p.y + dy});
  const std::vector<Point> hull = convex_hull(corners);
  Bounds box;
  for (Point p : hull) box.add(static_cast<int>(p.x), static_cast<int>(p.y));
  Mask mask = blank_mask(box.left, box.top, box.right - box.left, box.bottom - box.top, minutiae.size());
  const int cell = 1 << mask.shift;
  for (int row = 0; row < mask.rows; ++row) {
    const int64_t y = box.top + row * cell + cell / 2;
    int64_t from = box.right + 1;
    int64_t to = box.left - 1;
    for (size_t i = 1; i < hull.size(); ++i) {
      const Point p = hull[i - 1];
      const Point q = hull[i];
      if ((p.y <= y) == (q.y <= y)) continue;
      const int64_t x = p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y);
      from = std::min(from, x);
      to = std::max(to, x);
    }
    for (int column = 0; column < mask.columns; ++column) {
      const int64_t x = box.left + column * cell + cell / 2;
      if (x >= from && x <= to) set_cell(mask, column, row);
    }
  }
  return mask;
}

}  // namespace thenar
