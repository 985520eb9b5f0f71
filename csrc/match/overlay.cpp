#include "match/overlay.h"

#include <array>

#include "match/workspace.h"

namespace thenar {
namespace {

constexpr int kTurn = 256;
constexpr int kNormalStep = kTurn / 2 / Wave::kNormals;
constexpr int kNodeEvery = 4;     // steps of the lattice; the warp is smooth enough to interpolate between
constexpr float kNowhere = 1e4f;  // px; as a node's gap, it keeps the lattice around that node out of reach

// How fast each kind of wave's phase rises, in 256ths of a turn for each px to the right and up.
const auto kSlopes = [] {
  std::array<Point, Wave::kNormals * Wave::kPeriods> slopes;
  double period = THENAR_WAVE_LEAST_PERIOD;
  for (int step = 0; step < Wave::kPeriods; ++step, period *= THENAR_WAVE_PERIOD_STEP)
    for (int normal = 0; normal < Wave::kNormals; ++normal) {
      const maths::Rotation along = maths::rotation(static_cast<maths::Angle>(normal * kNormalStep << 8));
      const float rate = static_cast<float>(kTurn / period);
      slopes[step * Wave::kNormals + normal] = {rate * along.cos, rate * along.sin};
    }
  return slopes;
}();

class WaveReader {
 public:
  explicit WaveReader(const RidgeMap& map) : map_(map), cell_(static_cast<float>(map.cell())), per_px_(1 / cell_) {}

  // The wave of the cell that holds the point, and its phase at the point itself.
  Wave read(Point p, uint8_t& phase) const {
    const float x = (p.x + 0.5f) * per_px_;
    const float y = (0.5f - p.y) * per_px_;
    if (!(x >= 0 && y >= 0 && x + y < 1e5f)) return {};
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const Wave wave = map_.at(column, row);
    const Point slope = kSlopes[wave.period() * Wave::kNormals + wave.normal()];
    const float rise = cell_ * ((x - column - 0.5f) * slope.x + (row + 0.5f - y) * slope.y);
    phase = static_cast<uint8_t>(wave.phase() * (kTurn / Wave::kPhases) + nearest_pixel(rise));
    return wave;
  }

 private:
  const RidgeMap& map_;
  const float cell_, per_px_;
};

// A mirrored placing is fitted from the mirror image of `a`.
void fit_warp(const Template& a, const Template& b, const Placing& placing, const Parameters& p, SkinWarp& warp) {
  const auto in_a = [&](const Pair& pair) {
    return placing.mirrored ? mirrored(a.minutiae()[pair.a]) : a.minutiae()[pair.a];
  };
  // The warp models only a small turn on top of the alignment's, so the alignment takes the mean over all the pairs.
  const Pair& anchor = placing.pairs.front();
  Minutia turned = b.minutiae()[anchor.b];
  const maths::Angle first_turn = turned.direction() - in_a(anchor).direction();
  int excess = 0;
  for (const Pair& pair : placing.pairs)
    excess += maths::difference(b.minutiae()[pair.b].direction() - in_a(pair).direction(), first_turn);
  turned.direction_and_kind =
      static_cast<uint16_t>(turned.direction() + excess / static_cast<int>(placing.pairs.size()));

  warp.start(Alignment::of(in_a(anchor), turned, placing.scale), placing.pairs.size(), p);
  for (const Pair& pair : placing.pairs) warp.add_anchor(in_a(pair), b.minutiae()[pair.b]);
}

// The lattice's place in `a`, in its steps.
struct Window {
  int left, top, columns, rows;

  Point point(int column, int row) const {
    constexpr float kMiddle = (Overlay::kStep - 1) / 2.f;
    return {(left + column) * Overlay::kStep + kMiddle, -((top + row) * Overlay::kStep + kMiddle)};
  }
};

Window window_around(const Template& a, const RidgeMap& map, const std::vector<Pair>& pairs, int reach) {
  Bounds box;
  for (const Pair& pair : pairs) box.add(a.minutiae()[pair.a].x, a.minutiae()[pair.a].y);
  const int left = std::max(box.left - reach, 0) / Overlay::kStep;
  const int top = std::max(box.top - reach, 0) / Overlay::kStep;
  const int right = std::min(box.right + reach, map.columns() * map.cell()) / Overlay::kStep;
  const int bottom = std::min(box.bottom + reach, static_cast<int>(map.rows().size()) * map.cell()) / Overlay::kStep;
  return {left, top, std::max(right - left, 0), std::max(bottom - top, 0)};
}

WarpNode interpolate(const WarpNode& from, const WarpNode& to, int steps) {
  const float share = static_cast<float>(steps) / kNodeEvery;
  return {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y), from.turn + share * (to.turn - from.turn),
          from.gap + share * (to.gap - from.gap)};
}

int predict_nodes(const SkinWarp& warp, Window window, bool mirrored, std::vector<WarpNode>& nodes) {
  const int across = window.columns / kNodeEvery + 2;
  const int down = window.rows / kNodeEvery + 2;
  nodes.resize(static_cast<size_t>(across) * down);
  const auto locate = [&](int k) {
    const Point at = window.point(k % across * kNodeEvery, k / across * kNodeEvery);
    return Point{mirrored ? -1 - at.x : at.x, at.y};
  };
  warp.predict(across * down, locate, [&](int k, const std::optional<Prediction>& prediction) {
    const Point at = prediction ? warp.alignment().to_b(prediction->at) : Point{0, 0};
    nodes[k] = {at.x, at.y, prediction ? prediction->turn : 0,
                prediction ? std::sqrt(prediction->gap_squared) : kNowhere};
  });
  return across;
}

}  // namespace

const Overlay& lay_over(const Template& a, const Template& b, const Placing& placing, const Parameters& p,
                        Workspace& work) {
  SkinWarp& warp = work.warp;
  Overlay& overlay = work.overlay;
  const float reach = static_cast<float>(p.ridge_reach);
  const Window window = window_around(a, *a.ridges(), placing.pairs, static_cast<int>(reach));
  fit_warp(a, b, placing, p, warp);
  const int across = predict_nodes(warp, window, placing.mirrored, work.nodes);

  const WaveReader waves_a(*a.ridges());
  const WaveReader waves_b(*b.ridges());
  const auto sample_at = [&](Point in_a, const WarpNode& node) {
    Sample sample{};
    if (node.gap > reach || !covers(a, in_a) || !covers(b, {node.x, node.y})) return sample;
    const Wave wave_a = waves_a.read(in_a, sample.phase_a);
    const Wave wave_b = waves_b.read({node.x, node.y}, sample.phase_b);
    sample.clarity = static_cast<uint8_t>(std::min(wave_a.clarity(), wave_b.clarity()));
    sample.normal = static_cast<uint8_t>(wave_a.normal() * kNormalStep);
    const int turned = (warp.alignment().angle + static_cast<int>(node.turn / maths::kRadiansPerStep) + 128) >> 8;
    const int expected = (placing.mirrored ? kTurn / 2 - sample.normal : sample.normal) + turned;
    const int turn = static_cast<int8_t>(wave_b.normal() * kNormalStep - expected);
    // A wave is the same with its normal reversed and its phase negated.
    const bool reversed = std::abs(turn) > kTurn / 4;
    sample.phase_b = static_cast<uint8_t>(reversed ? -sample.phase_b : sample.phase_b);
    sample.gap = static_cast<uint8_t>(node.gap);
    return sample;
  };

  overlay.columns = window.columns;
  overlay.rows = window.rows;
  overlay.samples.resize(static_cast<size_t>(window.columns) * window.rows);
  Sample* out = overlay.samples.data();
  for (int row = 0; row < window.rows; ++row) {
    const WarpNode* above = &work.nodes[static_cast<size_t>(row / kNodeEvery) * across];
    for (int first = 0; first < window.columns; first += kNodeEvery, ++above) {
      const WarpNode left = interpolate(above[0], above[across], row % kNodeEvery);
      const WarpNode right = interpolate(above[1], above[across + 1], row % kNodeEvery);
      for (int column = first; column < std::min(first + kNodeEvery, window.columns); ++column)
        *out++ = sample_at(window.point(column, row), interpolate(left, right, column - first));
    }
  }
  return overlay;
}

}  // namespace thenar
