#include "descriptors/surroundings.h"

#include "kernels/network.h"

namespace thenar {
namespace {

constexpr int kSide = 12;    // cells across the disc
constexpr int kReach = 115;  // px
// A point r px from the centre lies kCellsAtInfinity * r / (r + kHalfway) cells from it.
constexpr float kCellsAtInfinity = 13.4f;
constexpr float kHalfway = 150;

constexpr int kMiddle = 64;           // the byte that stands for 0
constexpr float kMinutiaWeight = 56;  // of a sure minutia at a cell's centre
constexpr int kMostNeighbours = 200;
constexpr int kSmoothing = 16;  // the sum of the weights of 3 x 3 cells
constexpr int kClarities[] = {0, 26, 46, 60};
constexpr float kUsualPeriod = 7.5f;  // steps
constexpr int kPeriodSpan = 5;        // steps from the usual period that fill a byte

struct Cell {
  int index;            // in a square with a border of one cell
  float along, across;  // px
};

constexpr int kStride = kSide + 2;

const auto kCells = [] {
  std::array<Cell, kSampledCells> cells;
  size_t count = 0;
  for (int row = 0; row < kSide; ++row)
    for (int column = 0; column < kSide; ++column) {
      const float along = column - (kSide - 1) / 2.f;
      const float across = row - (kSide - 1) / 2.f;
      const float radius = std::sqrt(along * along + across * across);
      const float px_per_cell = kHalfway / (kCellsAtInfinity - radius);
      if (2 * radius <= kSide)
        cells[count++] = {(row + 1) * kStride + column + 1, along * px_per_cell, across * px_per_cell};
    }
  return cells;
}();

}  // namespace

Surroundings::Surroundings(const Template& print) : print_(print), grid_(print.minutiae()) {
  if (!print.has_ridges()) return;
  static const auto decoded = [] {
    std::array<Four, 65536 / Wave::kPhases> table;
    for (size_t i = 0; i < table.size(); ++i) {
      const Wave wave{static_cast<uint16_t>(i * Wave::kPhases)};
      const maths::Rotation flow = maths::rotation(static_cast<maths::Angle>(wave.normal() * (65536 / Wave::kNormals)));
      const float parts[] = {1, flow.cos, flow.sin, (wave.period() - kUsualPeriod) / kPeriodSpan};
      for (int k = 0; k < 4; ++k) table[i][k] = static_cast<int16_t>(kClarities[wave.clarity()] * parts[k]);
    }
    return table;
  }();
  const RidgeMap& map = *print.ridges();
  columns_ = map.columns() + 2;
  rows_ = static_cast<int>(map.rows().size()) + 2;
  cells_per_px_ = 1.f / map.cell();
  ridges_.assign(static_cast<size_t>(columns_) * rows_, Four{});
  const Wave* wave = map.waves().data();
  for (int row = 0; row < rows_ - 2; ++row) {
    Four* const middle = &ridges_[static_cast<size_t>(row + 1) * columns_ + map.rows()[row].first];
    const int count = map.rows()[row].count;
    Four earlier{};
    Four last{};
    for (int k = 0; count && k < count + 2; ++k) {
      const Four next = k < count ? decoded[wave++->bits / Wave::kPhases] : Four{};
      const Four smoothed = earlier + last + last + next;
      middle[k - columns_] += smoothed;
      middle[k] += smoothed + smoothed;
      middle[k + columns_] += smoothed;
      earlier = last;
      last = next;
    }
  }
}

void Surroundings::describe(const Frame& frame, uint8_t* inputs) const {
  describe_minutiae(frame, inputs);
  describe_ridges(frame, inputs);
}

// Each neighbour is shared out among the four cells around it.
void Surroundings::describe_minutiae(const Frame& frame, uint8_t* inputs) const {
  typedef float Parts __attribute__((vector_size(16)));
  Parts square[kStride * kStride] = {};
  const maths::Rotation turn = maths::rotation(frame.direction);
  const float sense = frame.mirrored ? -1.f : 1.f;
  const float reach = kReach * frame.scale;
  int count = 0;
  grid_.around(
      static_cast<int>(frame.x), static_cast<int>(frame.y), static_cast<int>(reach), [&](const Grid::Entry& e) {
        const float right = e.x - frame.x;
        const float up = frame.y - e.y;
        const float squared = right * right + up * up;
        if (squared >= reach * reach || squared == 0) return true;
        const float cells_per_px = kCellsAtInfinity / (std::sqrt(squared) + kHalfway * frame.scale);
        const float along = (right * turn.cos + up * turn.sin) * cells_per_px + (kStride - 1) / 2.f;
        const float across = sense * (up * turn.cos - right * turn.sin) * cells_per_px + (kStride - 1) / 2.f;
        const int column = static_cast<int>(along);
        const int row = static_cast<int>(across);
        const maths::Rotation own = maths::rotation(e.direction - frame.direction);
        const Parts parts =
            Parts{1, own.cos, sense * own.sin, 0} * (kMinutiaWeight * repeats(print_, print_.minutiae()[e.index]));
        const Parts upper = parts * (across - row);
        const Parts lower = parts - upper;
        Parts* const at = &square[row * kStride + column];
        at[0] += lower * (column + 1 - along);
        at[1] += lower * (along - column);
        at[kStride] += upper * (column + 1 - along);
        at[kStride + 1] += upper * (along - column);
        return ++count < kMostNeighbours;
      });
  for (const Cell& cell : kCells) {
    const Parts parts = square[cell.index] + Parts{0, kMiddle, kMiddle, 0};
    for (int k = 0; k < 3; ++k) inputs[k] = to_input(parts[k]);
    inputs += 8;
  }
}

void Surroundings::describe_ridges(const Frame& frame, uint8_t* inputs) const {
  const maths::Rotation turn = maths::rotation(frame.direction);
  const maths::Rotation doubled = maths::rotation(static_cast<maths::Angle>(2 * frame.direction));
  const float sense = frame.mirrored ? -1.f : 1.f;
  const float enlarged = maths::log(frame.scale) / (maths::log(THENAR_WAVE_PERIOD_STEP) * kPeriodSpan);
  for (const Cell& cell : kCells) {
    const float along = frame.scale * cell.along;
    const float across = frame.scale * sense * cell.across;
    const float x = frame.x + along * turn.cos - across * turn.sin;
    const float y = frame.y - along * turn.sin - across * turn.cos;
    const bool on_skin = print_.area().covers(static_cast<int>(x), static_cast<int>(y));
    const unsigned column = static_cast<int>(x * cells_per_px_ + 1);
    const unsigned row = static_cast<int>(y * cells_per_px_ + 1);
    const bool ridged = on_skin && column < static_cast<unsigned>(columns_) && row < static_cast<unsigned>(rows_);
    const Four ridges = ridged ? ridges_[row * columns_ + column] : Four{};
    inputs[3] = on_skin * kMiddle;
    inputs[4] = static_cast<uint8_t>(ridges[0] / kSmoothing);
    inputs[5] = to_input(kMiddle + (ridges[1] * doubled.cos + ridges[2] * doubled.sin) / kSmoothing);
    inputs[6] = to_input(kMiddle + sense * (ridges[2] * doubled.cos - ridges[1] * doubled.sin) / kSmoothing);
    inputs[7] = to_input(kMiddle + (ridges[3] - enlarged * ridges[0]) / kSmoothing);
    inputs += 8;
  }
}

}  // namespace thenar
