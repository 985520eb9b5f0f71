// The hot loops, once for each instruction set. All give the same results to the bit.
#pragma once

#include <string>
#include <vector>

#include "base/minutia.h"
#include "kernels/block.h"
#include "kernels/codes.h"
#include "kernels/crowd.h"
#include "kernels/overlay.h"
#include "kernels/places.h"
#include "kernels/screen.h"
#include "kernels/skin.h"
#include "kernels/votes.h"

namespace thenar {

struct Neighbour {
  float along, across;  // px, in the frame of the central minutia
  const float* layers;  // its weight in each layer
};

constexpr int kMostEncoded = 256;  // neighbours; several times what skin holds

struct CylinderShape {
  float cell, sigma;  // px
  float threshold;    // for a Gaussian of height 1
};

// A cylinder with its words side by side. Fetching them from a block would keep hitting one cache bank.
struct Row {
  uint32_t words[kPlanes + 1];  // the planes and the tail's bits, as one kernel recodes them
  uint32_t place;
  float norm;  // square root of the bit count
  uint32_t number;
};

// One block of the larger template (columns) against some cylinders of the smaller (rows).
struct Scan {
  const Row* rows;
  const uint16_t* chosen;  // the rows to visit, ascending
  int count;
  const Block* columns;
  Gate gate;
};

// Where every pair is compared, 128 columns are spread out to half a byte a bit, and a row adds up those of its own
// set bits. Each row is listed as their number, and then their lines, padded to whole runs with the empty line.
constexpr int kManyBlocks = 8;
constexpr int kCylinderBits = 32 * kPlanes + 4;
constexpr int kBitsAtOnce = 12;  // a run; half a byte holds its sum
constexpr int kLineSize = kManyBlocks * kLanes / 2;
constexpr uint16_t line_of(int bit) { return static_cast<uint16_t>(bit * kLineSize); }

// Sums of similarities are integers, so that their order does not matter.
constexpr float kSumScale = 65536;

struct Hit {
  uint16_t row, lane;
  float similarity;
};

// Pairs of minutiae, as arrays padded to whole blocks. y points up.
struct PairArrays {
  int count, stride;
  const float *ax, *ay, *bx, *by;
  const float* turn;  // b's direction less a's, in turns
};

// The sigmoids of eq. 4 in base 2: Z = 1 / (1 + 2^(slope * d + offset)), with angles in turns.
struct Sigmoids {
  float slope[3], offset[3];
  float near_squared;  // px squared; rho is halved at this distance, and less below it
  float longest;       // px; the most that d1 is relative to
};

// Paired minutiae, from which the distortion is fitted: where each lies, how far it moved and turned.
struct Anchors {
  int count;
  const float *x, *y, *dx, *dy, *turn;
};

struct Elasticity {
  float scale_squared;  // px squared; an anchor's weight falls with distance on this scale
  float stiffness;      // px squared
  float lever;          // px squared; the weight of a direction in fitting the rotation, relative to a position's
};

// The distortion at sixteen points, from the anchors other than any at the point itself.
struct alignas(64) Warp {
  float x[kLanes], y[kLanes];  // in
  float dx[kLanes], dy[kLanes], turn[kLanes], strain[kLanes];
  float gap_squared[kLanes];  // to the nearest anchor
};

// Higher for a higher value, which is not negative, and then for a lower tie-break.
inline uint64_t ranking_key(float value, uint32_t tie_break) {
  uint32_t bits;
  std::memcpy(&bits, &value, 4);
  return uint64_t{bits & 0x7FFFFFFF} << 32 | ~tie_break;
}

struct Kernel {
  const char* name;
  void (*encode)(const Neighbour* neighbours, int count, const CylinderShape& shape, uint64_t* layers);
  void (*unpack)(const Block* blocks, int count, Row* rows);
  // Lists the rows whose place is in the box. `chosen` needs room for a block more.
  int (*choose)(const Block* rows, const Box* boxes, int count, Box box, uint16_t* chosen);
  // Each column's most similar row; a similarity of 0 if it has none.
  void (*best)(const Scan& scan, float* similarity, int32_t* row);
  // The same for up to kManyBlocks under the open gate, and rows of under 256 set bits. Null where `best` is quicker.
  void (*best_of_many)(const Row* rows, const uint16_t* set_bits, int count, const Block* columns, int blocks,
                       float* similarity, int32_t* row);
  // As `best`, also adding every similarity to its row's and its column's sum.
  void (*best_and_sums)(const Scan& scan, float* similarity, int32_t* row, int32_t* row_sums, int32_t* column_sums);
  // The pairs whose similarity, normalised by eq. 1, reaches `least`.
  int (*hits)(const Scan& scan, const int32_t* row_sums, const int32_t* column_sums, float others, float least,
              Hit* hits);
  // Lists the values from `low` up to but not `high`. `count` is padded to whole blocks, and `chosen` by one more.
  int (*within)(const float* values, int count, float low, float high, uint16_t* chosen);
  // How many keys exceed each. With no branch to mispredict, this beats sorting a shortlist.
  void (*rank)(const uint64_t* keys, int count, int32_t* ranks);
  // rho(t, k) of eq. 3, at [k * stride + t].
  void (*compatibility)(const PairArrays& pairs, const Sigmoids& sigmoids, float* rho);
  // out[t] = sum over k of rho(t, k) * in[k].
  void (*multiply)(const float* rho, int count, int stride, const float* in, float* out);
  void (*warp)(const Anchors& anchors, const Elasticity& skin, int points, Warp& warp);
  // Lowers each point's squared distance to the nearest anchor. `count` is padded to whole blocks.
  void (*close_gaps)(const Anchors& anchors, const float* x, const float* y, int count, float* gaps);
  // Lists the chosen local structures, of at most 64, that share four codes with a minutia of the table.
  int (*look_up_structures)(const BitsetTable& table, const LocalStructure* structures, const uint16_t* chosen,
                            int count, LookupHit* hits);
  // Lists the prefixes that are nearer to a minutia of the table than its limit and the slack. Both arrays are
  // padded to a multiple of four.
  int (*scan_prefixes)(const DistanceTable& table, int slack, const uint64_t* prefixes, int count, ScanHit* hits);
  // `chosen` needs room for a block more.
  int (*minutiae_near)(const CodedMinutiae& minutiae, float x, float y, float radius, uint16_t* chosen);
  void (*find_mates)(const Neighbours& own, const Others& others, float turn_precision, Mates& mates);
  // For each place, the total weight of those within `near` of it. The arrays are padded to whole blocks.
  void (*vote)(const uint32_t* places, const int32_t* weights, int count, Box near, int32_t* votes);
  // The arrays are [sample][input] and [sample][output], padded to a multiple of kSamplesAtOnce.
  void (*apply_layer)(const Layer& layer, const uint8_t* inputs, int samples, int32_t* outputs);
  void (*activate)(const int32_t* sums, int count, uint8_t* inputs);
  void (*signs)(const int32_t* sums, int count, uint32_t* words);
  // The nearest of `count` codes in each of the kLanes lanes, or INT32_MAX where a lane has none.
  void (*nearest_codes)(const Code& code, const CodeBlock* blocks, int count, uint32_t* nearest);
  // Leaves the samples that are out of reach as they are.
  void (*sample_ridges)(const TileRow& tiles, uint32_t* samples, int stride);
  // Sums the cues of one row of tiles downwards, as [cue][column]. `columns` counts samples, and is padded to whole
  // blocks.
  void (*sum_ridge_cues)(const uint32_t* samples, int stride, int columns, int32_t* sums);
  // From a tile's cues, which lie among those of the tiles around it.
  void (*describe_tile)(const float* cues, int tiles_in_row, uint8_t* inputs);
  // For each pair, the votes of all for it. `votes` is padded to whole blocks.
  void (*count_votes)(const VoteBlock* blocks, int count, const Tolerance& within, float* votes);
  // Each pair's vote for one.
  void (*votes_for)(const VoteBlock* blocks, int count, int seed, const Tolerance& within, float* votes);
  // `minutiae` has four floats for each cell of the disc's square, of which the last is 0.
  void (*describe_disc)(const SkinView& skin, const Disc& disc, const DiscPose& pose, const float* minutiae,
                        uint8_t* inputs);
  NeighbourSums (*count_neighbours)(const Crowd& crowd, int own, const Span* spans, int count);
};

// Those that this processor can run, fastest first.
const std::vector<const Kernel*>& available_kernels();

// The fastest, unless THENAR_KERNEL or `use_kernel` names another. Throws if that one cannot run.
const Kernel& active_kernel();
void use_kernel(const std::string& name);

}  // namespace thenar
