#include "descriptors/wave_grid.h"

#include <array>
#include <utility>

namespace thenar {
namespace {

// The slopes of each kind of wave, in their places in a cell.
const auto kSlopes = [] {
  std::array<uint32_t, Wave::kNormals * Wave::kPeriods> slopes;
  const auto byte = [](float slope) {
    return uint32_t{static_cast<uint8_t>(static_cast<int>(std::floor(slope * kSlopeUnit + 0.5f)))};
  };
  double period = THENAR_WAVE_LEAST_PERIOD;
  for (int step = 0; step < Wave::kPeriods; ++step, period *= THENAR_WAVE_PERIOD_STEP)
    for (int normal = 0; normal < Wave::kNormals; ++normal) {
      const maths::Rotation along = maths::rotation(static_cast<maths::Angle>(normal * (32768 / Wave::kNormals)));
      const float rate = static_cast<float>(256 / period);
      slopes[step * Wave::kNormals + normal] = byte(rate * along.cos) << 16 | byte(rate * along.sin) << 24;
    }
  return slopes;
}();

}  // namespace

std::shared_ptr<const WaveGrid> wave_grid_of(const Template& print) {
  if (auto kept = print.kept_wave_grid().get()) return kept;
  const RidgeMap& map = *print.ridges();
  const int rows = static_cast<int>(map.rows().size());
  const auto grid = std::make_shared<WaveGrid>();
  grid->cells.resize(static_cast<size_t>(map.columns()) * rows + 1);
  grid->view = {grid->cells.data(), map.columns(), rows, map.cell()};
  const Wave* wave = map.waves().data();
  const Mask& area = print.area();
  const int cell = map.cell();
  std::vector<uint32_t> on_skin(map.columns());  // all ones or zeros, for a row of the mask
  for (int row = 0, last_mask_row = INT32_MIN; row < rows; ++row) {
    const int y = row * cell + cell / 2;
    const int mask_row = (y - area.top) >> area.shift;
    if (std::exchange(last_mask_row, mask_row) != mask_row)
      for (int column = 0; column < map.columns(); ++column)
        on_skin[column] = -area.covers(column * cell + cell / 2, y);
    uint32_t* const cells = &grid->cells[static_cast<size_t>(row) * map.columns()];
    for (int column = map.rows()[row].first, end = column + map.rows()[row].count; column < end; ++column, ++wave)
      cells[column] = (wave->bits | kSlopes[wave->bits / Wave::kPhases % kSlopes.size()]) & on_skin[column] &
                      -(wave->clarity() != 0);
  }
  print.kept_wave_grid().set(grid, grid->cells.size() * sizeof(uint32_t));
  return grid;
}

}  // namespace thenar
