#include "template/ridge_map.h"

#include <algorithm>

#include "base/minutia.h"

namespace thenar {
namespace {

void check_size(int cell, int64_t columns, int64_t rows) {
  if (cell < RidgeMap::kLeastCell || cell > RidgeMap::kMostCell || std::min(columns, rows) < 0 ||
      (std::max(columns, rows) - 1) * cell > kMaxCoordinate)
    throw Error("the ridges are out of range");
}

}  // namespace

RidgeMap::RidgeMap(int cell, std::vector<Row> rows, std::vector<Wave> waves)
    : cell_(cell), rows_(std::move(rows)), waves_(std::move(waves)) {
  size_t total = 0;
  starts_.reserve(rows_.size());
  for (const Row& row : rows_) {
    starts_.push_back(static_cast<uint32_t>(total));
    total += row.count;
    columns_ = std::max(columns_, row.first + row.count);
  }
  check_size(cell, columns_, static_cast<int64_t>(rows_.size()));
  if (total != waves_.size()) throw Error("the ridges do not fill their rows");
}

RidgeMap RidgeMap::from_grid(int cell, const uint16_t* grid, int columns, int row_count) {
  check_size(cell, columns, row_count);
  std::vector<Row> rows;
  std::vector<Wave> waves;
  for (int row = 0; row < row_count; ++row, grid += columns) {
    int first = 0;
    int end = columns;
    while (end > 0 && !Wave{grid[end - 1]}.clarity()) --end;
    while (first < end && !Wave{grid[first]}.clarity()) ++first;
    rows.push_back({static_cast<uint16_t>(first), static_cast<uint16_t>(end - first)});
    for (int column = first; column < end; ++column) waves.push_back({grid[column]});
  }
  waves.shrink_to_fit();
  return RidgeMap(cell, std::move(rows), std::move(waves));
}

size_t RidgeMap::memory() const {
  return sizeof(*this) + rows_.size() * (sizeof(Row) + sizeof(uint32_t)) + waves_.capacity() * sizeof(Wave);
}

}  // namespace thenar
