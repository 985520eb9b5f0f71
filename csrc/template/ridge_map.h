// The ridges of a print, as one small plane wave for each cell of a grid.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "include/thenar.h"

namespace thenar {

// At an offset r from the cell's centre, the ridges' height is cos(phase + 2 pi (r . normal) / period).
struct Wave {
  static constexpr int kPhases = 1 << THENAR_WAVE_NORMAL_SHIFT;
  static constexpr int kNormals = 1 << (THENAR_WAVE_PERIOD_SHIFT - THENAR_WAVE_NORMAL_SHIFT);
  static constexpr int kPeriods = 1 << (THENAR_WAVE_CLARITY_SHIFT - THENAR_WAVE_PERIOD_SHIFT);

  uint16_t bits = 0;

  int phase() const { return bits % kPhases; }
  int normal() const { return (bits >> THENAR_WAVE_NORMAL_SHIFT) % kNormals; }  // counter-clockwise from the right
  int period() const { return (bits >> THENAR_WAVE_PERIOD_SHIFT) % kPeriods; }
  int clarity() const { return bits >> THENAR_WAVE_CLARITY_SHIFT; }  // 1 for poor to 3 for clear; 0 for no ridges
};

// Only the stretch of each row that has ridges is kept.
class RidgeMap {
 public:
  static constexpr int kLeastCell = THENAR_WAVE_LEAST_CELL;  // px
  static constexpr int kMostCell = 255;

  struct Row {
    uint16_t first, count;  // columns
  };

  // Throws unless the waves fill the rows exactly.
  RidgeMap(int cell, std::vector<Row> rows, std::vector<Wave> waves);

  // From every cell of a grid, row by row.
  static RidgeMap from_grid(int cell, const uint16_t* waves, int columns, int rows);

  int cell() const { return cell_; }  // px; the grid starts at the print's top left corner
  int columns() const { return columns_; }
  const std::vector<Row>& rows() const { return rows_; }
  const std::vector<Wave>& waves() const { return waves_; }
  size_t memory() const;

  Wave at(int column, int row) const {
    if (static_cast<size_t>(row) >= rows_.size()) return {};
    const unsigned along = column - rows_[row].first;
    return along < rows_[row].count ? waves_[starts_[row] + along] : Wave{};
  }

 private:
  int cell_;
  int columns_ = 0;
  std::vector<Row> rows_;
  std::vector<uint32_t> starts_;  // of each row, in `waves_`
  std::vector<Wave> waves_;
};

}  // namespace thenar
