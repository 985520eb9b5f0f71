// Two prints' ridges laid over each other, as the kernels read them.
#pragma once

#include <cstdint>

#include "include/thenar.h"

namespace thenar {

// A cell holds a wave's 16 bits, and then two signed bytes: how fast its phase rises to the right and upwards.
struct WaveView {
  const uint32_t* cells;  // row by row, and then one that is 0, as is any with no ridges
  int columns, rows;
  int cell;  // px
};

constexpr int kSlopeUnit = 2;  // for a 256th of a turn in each px

// What the warp gives along a line of the lattice: the place in `b`, its turn in 256ths, and its gap to a pair in px.
struct WarpLine {
  const float *x, *y, *turn, *gap;
};

// One row of tiles to be sampled. y points up.
struct TileRow {
  WaveView a, b;
  float left, top;  // px; the first sample's place in `a`
  int columns;      // samples, padded to whole blocks
  WarpLine above, below;
  float reach;       // px
  int period_steps;  // by which the scale lengthens the periods in `b`
  bool mirrored;
};

// What both prints show at one point of a lattice. Angles are in 256ths of a turn, so that they wrap by themselves.
// It is all zeros where either has no ridges.
namespace sample {

constexpr int kPhaseBShift = 8;    // the phase of `a` is lowest
constexpr int kNormalShift = 16;   // 5 bits: that of `a`, along which both phases rise
constexpr int kFlowShift = 21;     // 3 bits: steps between the two normals
constexpr int kPeriodShift = 24;   // 3 bits: steps between the two periods
constexpr int kClearerShift = 27;  // 2 bits: the greater clarity
constexpr int kPoorerShift = 29;   // 2 bits: the lesser

}  // namespace sample

constexpr int kSampleStep = 8;       // px
constexpr int kTileSide = 4;         // samples
constexpr int kSpans[] = {1, 2, 4};  // samples between the three points of a line; the border is as wide as the last

// Sums over the samples of a tile. Each sample adds up to kCueUnit, and to the cues of a span twice that.
struct RidgeCue {
  enum { kShared, kFair, kClear, kOneClear, kFlowDiffers, kFlowCrosses, kPeriodDiffers, kPhaseDiffers, kOfPoints };
  // The bend is the second difference of the phase along a line.
  enum { kSlipped, kBentAlike, kBentOtherwise, kOnlyOneBent, kPerSpan };
  static constexpr int kCount = kOfPoints + kPerSpan * sizeof kSpans / sizeof *kSpans;
};

constexpr int kCueUnit = 256;

// What the minutiae and the warp add to a tile's ridge cues. As floats, they are all about 1 at the most.
struct TileCue {
  enum { kPairs = RidgeCue::kCount, kPairEvidence, kUnpaired, kSureUnpaired, kGap, kStrain, kSureOfPairs };
  static constexpr int kCount = 28;   // with one to spare, as a network's inputs come in fours
  static constexpr int kPadded = 32;  // to whole blocks
};

constexpr int kTileInputs = 2 * TileCue::kCount;  // its own cues, and then their mean around it

}  // namespace thenar
