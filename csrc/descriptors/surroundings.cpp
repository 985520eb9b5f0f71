#include "descriptors/surroundings.h"

#include <array>

#include "kernels/kernel.h"

namespace thenar {
namespace {

constexpr int kReach = 115;  // px
// A point r px from the centre lies kCellsAtInfinity * r / (r + kHalfway) cells from it.
constexpr float kCellsAtInfinity = 13.4f;
constexpr float kHalfway = 150;

constexpr float kMinutiaWeight = 56;  // of a sure minutia at a cell's centre
constexpr int kMostNeighbours = 200;
constexpr int kClarities[] = {0, 26, 46, 60};
constexpr float kUsualPeriod = 7.5f;  // steps
constexpr int kPeriodSpan = 5;        // steps from the usual period that fill a byte

constexpr int kSide = Disc::kSide;
constexpr int kStride = Disc::kStride;

const Disc kDisc = [] {
  Disc disc;
  size_t count = 0;
  for (int row = 0; row < kSide; ++row)
    for (int column = 0; column < kSide; ++column) {
      const float along = column - (kSide - 1) / 2.f;
      const float across = row - (kSide - 1) / 2.f;
      const float radius = std::sqrt(along * along + across * across);
      const float px_per_cell = kHalfway / (kCellsAtInfinity - radius);
      if (2 * radius > kSide) continue;
      disc.along[count] = along * px_per_cell;
      disc.across[count] = across * px_per_cell;
      disc.index[count++] = (row + 1) * kStride + column + 1;
    }
  return disc;
}();

}  // namespace

Surroundings::Surroundings(const Template& print)
    : print_(print), grid_(print.minutiae()), mask_(print.area().bits.size() / 4 + 1), ridges_(1) {
  const Mask& area = print.area();
  std::copy(area.bits.begin(), area.bits.end(), reinterpret_cast<uint8_t*>(mask_.data()));
  view_ = {mask_.data(), area.left, area.top, area.shift, area.columns, area.rows, nullptr, 0, 0, 0};
  if (print.has_ridges()) smooth_ridges(*print.ridges());
  view_.ridges = reinterpret_cast<const uint32_t*>(ridges_.data());
}

void Surroundings::smooth_ridges(const RidgeMap& map) {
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
  const int columns = view_.columns = map.columns() + 2;
  view_.rows = static_cast<int>(map.rows().size()) + 2;
  view_.cells_per_px = 1.f / map.cell();
  ridges_.resize(1 + static_cast<size_t>(columns) * view_.rows);
  const Wave* wave = map.waves().data();
  for (int row = 0; row < view_.rows - 2; ++row) {
    Four* const middle = &ridges_[1 + static_cast<size_t>(row + 1) * columns + map.rows()[row].first];
    const int count = map.rows()[row].count;
    Four earlier{};
    Four last{};
    for (int k = 0; count && k < count + 2; ++k) {
      const Four next = k < count ? decoded[wave++->bits / Wave::kPhases] : Four{};
      const Four smoothed = earlier + last + last + next;
      middle[k - columns] += smoothed;
      middle[k] += smoothed + smoothed;
      middle[k + columns] += smoothed;
      earlier = last;
      last = next;
    }
  }
}

void Surroundings::describe(const Frame& frame, uint8_t* inputs) const {
  Parts square[kStride * kStride] = {};
  spread_minutiae(frame, square);
  const DiscPose pose{frame.x,
                      frame.y,
                      frame.scale,
                      frame.mirrored ? -1.f : 1.f,
                      maths::rotation(frame.direction),
                      maths::rotation(static_cast<maths::Angle>(2 * frame.direction)),
                      maths::log(frame.scale) / (maths::log(THENAR_WAVE_PERIOD_STEP) * kPeriodSpan)};
  active_kernel().describe_disc(view_, kDisc, pose, reinterpret_cast<const float*>(square), inputs);
}

// Each neighbour is shared out among the four cells around it.
void Surroundings::spread_minutiae(const Frame& frame, Parts* square) const {
  const float reach = kReach * frame.scale;
  Grid::Entry near[kMostNeighbours];
  int count = 0;
  grid_.around(static_cast<int>(frame.x), static_cast<int>(frame.y), static_cast<int>(reach),
               [&](const Grid::Entry& e) {
                 const float squared = (e.x - frame.x) * (e.x - frame.x) + (frame.y - e.y) * (frame.y - e.y);
                 near[count] = e;
                 count += (squared < reach * reach) & (squared != 0);  // with no branch to mispredict
                 return count < kMostNeighbours;
               });

  const maths::Rotation turn = maths::rotation(frame.direction);
  const float sense = frame.mirrored ? -1.f : 1.f;
  float alongs[kMostNeighbours], acrosses[kMostNeighbours];  // cells
  for (int k = 0; k < count; ++k) {
    const float right = near[k].x - frame.x;
    const float up = frame.y - near[k].y;
    const float cells_per_px = kCellsAtInfinity / (std::sqrt(right * right + up * up) + kHalfway * frame.scale);
    alongs[k] = (right * turn.cos + up * turn.sin) * cells_per_px + (kStride - 1) / 2.f;
    acrosses[k] = sense * (up * turn.cos - right * turn.sin) * cells_per_px + (kStride - 1) / 2.f;
  }
  Parts parts[kMostNeighbours];
  for (int k = 0; k < count; ++k) {
    const maths::Rotation own = maths::rotation(near[k].direction - frame.direction);
    const float weight = kMinutiaWeight * repeats(print_, print_.minutiae()[near[k].index]);
    parts[k] = Parts{1, own.cos, sense * own.sin, 0} * weight;
  }
  for (int k = 0; k < count; ++k) {
    const int column = static_cast<int>(alongs[k]);
    const int row = static_cast<int>(acrosses[k]);
    const Parts upper = parts[k] * (acrosses[k] - row);
    const Parts lower = parts[k] - upper;
    Parts* const at = &square[row * kStride + column];
    at[0] += lower * (column + 1 - alongs[k]);
    at[1] += lower * (alongs[k] - column);
    at[kStride] += upper * (column + 1 - alongs[k]);
    at[kStride + 1] += upper * (alongs[k] - column);
  }
}

}  // namespace thenar
