#include "match/overlay.h"

#include <utility>

#include "descriptors/wave_grid.h"

namespace thenar {
namespace {

constexpr float kNowhere = 1e4f;  // px; as a node's gap, it keeps the lattice around that node out of reach

// A mirrored placing is fitted from the mirror image of `a`.
void fit_warp(const Template& a, const Template& b, const Placing& placing, const Parameters& p, SkinWarp& warp) {
  const auto in_a = [&](const Pair& pair) {
    return placing.mirrored ? mirrored(a.minutiae()[pair.a]) : a.minutiae()[pair.a];
  };
  // The warp models only a small turn on top of the alignment's, so the alignment takes the mean over all the pairs.
  const Pair& anchor = placing.pairs.front();
  Minutia turned = b.minutiae()[anchor.b];
  turned.direction_and_kind = static_cast<uint16_t>(in_a(anchor).direction() + mean_turn(a, b, placing));
  warp.start(Alignment::of(in_a(anchor), turned, placing.scale), placing.pairs.size(), p);
  for (const Pair& pair : placing.pairs) warp.add_anchor(in_a(pair), b.minutiae()[pair.b]);
}

void frame_the_pairs(const Template& a, const std::vector<Pair>& pairs, int reach, Overlay& overlay) {
  const RidgeMap& map = *a.ridges();
  Bounds box;
  for (const Pair& pair : pairs) box.add(a.minutiae()[pair.a].x, a.minutiae()[pair.a].y);
  const auto tiles_in = [](int px) { return (std::max(px, 0) + Overlay::kTile - 1) / Overlay::kTile; };
  overlay.left = std::max(box.left - reach, 0) / Overlay::kTile * Overlay::kTile;
  overlay.top = std::max(box.top - reach, 0) / Overlay::kTile * Overlay::kTile;
  overlay.columns = tiles_in(std::min(box.right + reach, map.columns() * map.cell()) - overlay.left);
  overlay.rows = tiles_in(std::min(box.bottom + reach, static_cast<int>(map.rows().size()) * map.cell()) - overlay.top);
}

// A point of the lattice, by its samples from the top left.
Point point_at(const Overlay& overlay, int column, int row) {
  constexpr float kMiddle = (kSampleStep - 1) / 2.f;
  return {overlay.left + column * kSampleStep + kMiddle, -(overlay.top + row * kSampleStep + kMiddle)};
}

void predict_nodes(bool is_mirrored, Overlay& overlay) {
  const int across = overlay.columns + 1;
  overlay.nodes.resize(static_cast<size_t>(across) * (overlay.rows + 1));
  const auto locate = [&](int k) {
    const Point at = point_at(overlay, k % across * kTileSide, k / across * kTileSide);
    return is_mirrored ? mirrored(at) : at;
  };
  overlay.warp.predict(static_cast<int>(overlay.nodes.size()), locate,
                       [&](int k, const std::optional<Prediction>& found) {
                         overlay.nodes[k] = {0, 0, 0, kNowhere, 0};
                         if (!found) return;
                         const Point at = overlay.warp.alignment().to_b(found->at);
                         overlay.nodes[k] = {at.x, at.y, found->turn, std::sqrt(found->gap_squared), found->strain};
                       });
}

// The warp is smooth enough to interpolate across a tile.
WarpLine interpolate_line(int row, Overlay& overlay) {
  const int size = overlay.padded_columns();
  float* const x = &overlay.lines[row % 2 * 4 * size];
  float* const y = x + size;
  float* const turn = y + size;
  float* const gap = turn + size;
  const float angle = overlay.warp.alignment().angle / 256.f;
  for (int tile = 0; tile < overlay.columns; ++tile) {
    const WarpNode from = overlay.node(tile, row);
    const WarpNode to = overlay.node(tile + 1, row);
    for (int step = 0, k = tile * kTileSide; step < kTileSide; ++step, ++k) {
      const float share = 1.f * step / kTileSide;
      x[k] = from.x + share * (to.x - from.x);
      y[k] = from.y + share * (to.y - from.y);
      turn[k] = angle + (from.turn + share * (to.turn - from.turn)) * (1 / (256 * maths::kRadiansPerStep));
      gap[k] = from.gap + share * (to.gap - from.gap);
    }
  }
  std::fill(gap + overlay.columns * kTileSide, gap + size, kNowhere);
  return {x, y, turn, gap};
}

}  // namespace

void lay_over(const Template& a, const Template& b, const Placing& placing, const Parameters& p, Overlay& overlay) {
  const float reach = static_cast<float>(p.ridge_reach);
  frame_the_pairs(a, placing.pairs, static_cast<int>(reach), overlay);
  fit_warp(a, b, placing, p, overlay.warp);
  predict_nodes(placing.mirrored, overlay);

  const auto of_a = wave_grid_of(a);
  const auto of_b = wave_grid_of(b);
  const int period_steps = nearest_pixel(maths::log(placing.scale) / maths::log(THENAR_WAVE_PERIOD_STEP));
  overlay.samples.assign(overlay.first_sample(overlay.rows * kTileSide + Overlay::kBorder), 0);
  overlay.lines.assign(2 * 4 * overlay.padded_columns() + 1, 0);
  WarpLine below = interpolate_line(0, overlay);
  for (int row = 0; row < overlay.rows; ++row) {
    const WarpLine above = std::exchange(below, interpolate_line(row + 1, overlay));
    const Point first = point_at(overlay, 0, row * kTileSide);
    active_kernel().sample_ridges({of_a->view, of_b->view, first.x, first.y, overlay.padded_columns(), above, below,
                                   reach, period_steps, placing.mirrored},
                                  &overlay.samples[overlay.first_sample(row * kTileSide)], overlay.stride());
  }
}

}  // namespace thenar
