#include "match/ridge_check.h"

#include <numeric>

#include "kernels/network.h"
#include "match/evidence.h"

namespace thenar {
namespace {

alignas(64) constexpr uint32_t kFitted[] = {
#include "fitted/ridges.inc"
};

// bench/fitting/ridges.py fits it, and has these numbers too. Of its outputs, only the first two are used.
const Network<kTileInputs, 64, kOutputsAtOnce> kNetwork(kFitted);
constexpr float kOutputUnit = 4096;    // for each nat
constexpr int kSharedEnough = 96;      // of the inputs that show something individual, for a tile to count in full
constexpr float kMinutiaShare = 0.5f;  // of the minutiae's own statistic, since the tiles weigh them too

// Ridges that agree are no proof by themselves, since a few minutiae in smooth skin fit many fingers, ridge for ridge.
constexpr float kMostForAPair = 10;  // nats
constexpr float kPairsToAlign = 1.5f;

constexpr float kSampleShare = 1.f / (kCueUnit * kTileSide * kTileSide);

using Cues = RidgeCheck::Cues;

Cues& cues_at(RidgeCheck& check, int column, int row) {
  return check.cues[static_cast<size_t>(row + 1) * (check.overlay.columns + 2) + column + 1];
}

void sum_the_ridges(float reach, RidgeCheck& check) {
  const Overlay& overlay = check.overlay;
  check.cues.assign(static_cast<size_t>(overlay.columns + 2) * (overlay.rows + 2), {});
  const int stride = overlay.padded_columns();
  check.sums.resize(stride * RidgeCue::kCount);
  for (int row = 0; row < overlay.rows; ++row) {
    active_kernel().sum_ridge_cues(&overlay.samples[overlay.first_sample(row * kTileSide)], overlay.stride(),
                                   overlay.padded_columns(), check.sums.data());
    for (int column = 0; column < overlay.columns; ++column) {
      const auto sum = [&](int cue) {
        const int32_t* const columns = &check.sums[cue * stride + column * kTileSide];
        return std::accumulate(columns, columns + kTileSide, 0);
      };
      if (!sum(RidgeCue::kShared)) continue;
      Cues& cues = cues_at(check, column, row);
      for (int cue = 0; cue < RidgeCue::kCount; ++cue) cues[cue] = sum(cue) * kSampleShare;
      const WarpNode& first = overlay.node(column, row);
      const WarpNode& last = overlay.node(column + 1, row + 1);
      cues[TileCue::kGap] = cues[RidgeCue::kShared] * std::min((first.gap + last.gap) / (2 * reach), 1.f);
      cues[TileCue::kStrain] = cues[RidgeCue::kShared] * 4 * (first.strain + last.strain);
    }
  }
}

// Shares a value out among the four tiles around a point of `a`.
void add_at(Point at, int cue, float value, RidgeCheck& check) {
  const Overlay& overlay = check.overlay;
  const float x = (at.x - overlay.left) / Overlay::kTile + 0.5f;  // from the middle of the border's tiles
  const float y = (-at.y - overlay.top) / Overlay::kTile + 0.5f;
  if (!(x >= 0 && y >= 0 && x < overlay.columns + 1 && y < overlay.rows + 1)) return;
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  for (int down : {0, 1})
    for (int right : {0, 1})
      cues_at(check, column + right - 1, row + down - 1)[cue] +=
          value * std::fabs(x - column - !right) * std::fabs(y - row - !down);
}

void add_unpaired(Point at, float repeats, RidgeCheck& check) {
  add_at(at, TileCue::kUnpaired, repeats / 2, check);
  add_at(at, TileCue::kSureUnpaired, repeats * repeats * repeats * repeats, check);
}

void sum_the_minutiae(const Template& a, const Template& b, const Grid& in_b, const Placing& placing, int reach,
                      RidgeCheck& check) {
  std::vector<uint8_t>& paired = check.paired;
  paired.assign(a.minutiae().size() + b.minutiae().size(), false);
  Bounds box;
  for (const Pair& pair : placing.pairs) {
    const Minutia& in_a = a.minutiae()[pair.a];
    const Minutia& mate = b.minutiae()[pair.b];
    paired[pair.a] = paired[a.minutiae().size() + pair.b] = true;
    box.add(mate.x, mate.y);
    add_at(position(in_a), TileCue::kPairs, 0.5f, check);
    add_at(position(in_a), TileCue::kPairEvidence, std::max(pair.similarity, 0.f) / 6, check);
    add_at(position(in_a), TileCue::kSureOfPairs, repeats(a, in_a) * repeats(b, mate), check);
  }
  for (size_t i = 0; i < a.minutiae().size(); ++i)
    if (!paired[i]) add_unpaired(position(a.minutiae()[i]), repeats(a, a.minutiae()[i]), check);

  check.unpaired.clear();
  in_b.near(box, reach, [&](const Grid::Entry& e) {
    if (!paired[a.minutiae().size() + e.index]) check.unpaired.push_back(e.index);
  });
  SkinWarp& warp = check.overlay.warp;
  warp.reverse();
  const auto locate = [&](int k) { return warp.alignment().to_a(position(b.minutiae()[check.unpaired[k]])); };
  warp.predict(static_cast<int>(check.unpaired.size()), locate, [&](int k, const std::optional<Prediction>& found) {
    if (found)
      add_unpaired(placing.mirrored ? mirrored(found->at) : found->at, repeats(b, b.minutiae()[check.unpaired[k]]),
                   check);
  });
}

void describe_tiles(RidgeCheck& check) {
  const Kernel& kernel = active_kernel();
  check.tiles.clear();
  for (int row = 0; row < check.overlay.rows; ++row)
    for (int column = 0; column < check.overlay.columns; ++column) {
      const Cues& own = cues_at(check, column, row);
      if (own[RidgeCue::kShared] == 0) continue;
      Tile& tile = check.tiles.emplace_back();
      tile.column = column;
      tile.row = row;
      kernel.describe_tile(own.data(), check.overlay.columns + 2, tile.inputs.data());
    }
}

}  // namespace

float weigh_ridges(const Pairing& pairing, const Placing& placing, RidgeCheck& check) {
  const Template& a = pairing.a();
  const Template& b = pairing.b();
  const Parameters& p = pairing.parameters();
  lay_over(a, b, placing, p, check.overlay);
  sum_the_ridges(static_cast<float>(p.ridge_reach), check);
  sum_the_minutiae(a, b, pairing.grid_of_b(), placing, static_cast<int>(p.ridge_reach), check);
  describe_tiles(check);
  float total = kMinutiaShare * placing.evidence;
  const auto describe = [&](size_t i, uint8_t* inputs) {
    std::copy_n(check.tiles[i].inputs.data(), kTileInputs, inputs);
  };
  kNetwork.apply(check.tiles.size(), describe, [&](size_t i, const int32_t* outputs) {
    Tile& tile = check.tiles[i];
    const uint8_t* const around = tile.inputs.data() + TileCue::kCount;
    const int shared =
        around[TileCue::kPairs] + around[RidgeCue::kOfPoints + RidgeCue::kPerSpan + RidgeCue::kBentAlike];
    const float in_favour = std::max(outputs[0], 0) * std::min(1.f * shared / kSharedEnough, 1.f);
    tile.evidence = (in_favour - std::max(outputs[1], 0)) / kOutputUnit;
    total += tile.evidence;
  });
  return std::min(total, most_with_ridges(placing.pairs.size()));
}

float most_with_ridges(size_t pairs) { return kMostForAPair * (pairs - kPairsToAlign); }

}  // namespace thenar
