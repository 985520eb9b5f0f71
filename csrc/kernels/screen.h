// What the screen of a search hands to the kernels.
#pragma once

#include <cstdint>

#include "kernels/block.h"

namespace thenar {

// A minutia in 32 bits: x and y, which points up, in 12 bits of 2 px each, and then its direction.
namespace packed {

constexpr int kStep = 2;  // px
constexpr uint32_t kMost = 4095;

constexpr uint32_t pack(uint32_t x, uint32_t y, uint32_t direction) {
  return (x & kMost) | (y & kMost) << 12 | direction << 24;
}
constexpr float x(uint32_t minutia) { return static_cast<float>(kStep * (minutia & kMost)); }
constexpr float y(uint32_t minutia) { return static_cast<float>(kStep * (minutia >> 12 & kMost)); }
constexpr uint8_t direction(uint32_t minutia) { return static_cast<uint8_t>(minutia >> 24); }

}  // namespace packed

// A neighbour code: where a neighbour lies and how it points, in a minutia's own frame, as one cell of a fine grid.
namespace code {

constexpr int kCell = 7;    // px
constexpr int kCells = 32;  // along the minutia, and across it; those on the border stand for "too far"
constexpr int kTurns = 16;  // of the neighbour's direction, less the minutia's
constexpr int kCodes = kTurns * kCells * kCells;
constexpr int kReach = (kCells / 2 - 1) * kCell;  // px
constexpr uint16_t kNone = 0;

// A code is an offset in words into a BitsetTable, which the processor scales to an address at no cost.
constexpr int kWords = 4;
constexpr uint16_t pack(int along, int across, int turn) {
  return static_cast<uint16_t>(((turn * kCells + across) * kCells + along) * kWords);
}

}  // namespace code

constexpr int kCodedNeighbours = 8;  // of one minutia

// A minutia with the codes of its most reliable neighbours.
struct LocalStructure {
  uint16_t codes[kCodedNeighbours];
  uint32_t centre;  // a packed minutia
};

constexpr int kBitsetSize = 64 * code::kWords;

// A bit for each of some minutiae of the probe.
struct alignas(32) Bitset {
  uint64_t words[kBitsetSize / 64];

  int has(int bit) const { return words[bit / 64] >> bit % 64 & 1; }
  void add(int bit) { words[bit / 64] |= uint64_t{1} << bit % 64; }
};

// For each neighbour code, the probe's minutiae that have a neighbour in that cell or near it.
struct alignas(64) BitsetTable {
  uint64_t words[(code::kCodes + 1) * code::kWords];  // any 16 bits are a safe code

  void add(uint16_t code, int bit) { words[code + bit / 64] |= uint64_t{1} << bit % 64; }
};

// The probe's minutiae that share enough codes with one local structure. Their counts are bit-sliced.
struct LookupHit {
  Bitset ones, twos, fours;  // those with four or more are enough
  int centre;                // the index of the local structure

  int shared(int bit) const { return ones.has(bit) + 2 * twos.has(bit) + 4 * fours.has(bit); }
};

constexpr int kPrefixBits = 64;     // of a learned code
constexpr int kScannedAtOnce = 64;  // of the probe's minutiae, each in a lane

// How far any prefix lies from each of those minutiae, as a sum over its nibbles. It fits the L1 cache.
struct alignas(64) DistanceTable {
  uint8_t distances[kPrefixBits / 4][16][kScannedAtOnce];
  uint8_t limits[kScannedAtOnce];  // a hit is nearer than this; 0 for a spare lane
};

// Aligned, since a store of distances that spans two cache lines is slower.
struct alignas(64) ScanHit {
  uint8_t distances[kScannedAtOnce];
  uint64_t lanes;  // those that it hits
  int index;       // of the prefix
};

// A print's packed minutiae, padded to whole blocks, with their codes' prefixes.
struct CodedMinutiae {
  const uint32_t* words;
  const uint64_t* prefixes;
  int count;
};

// Some enrolled minutiae.
struct Others {
  static constexpr int kMost = 96;

  float x[kMost], y[kMost];
  uint32_t direction[kMost];  // in the top 8 bits, so that differences wrap
  int count = 0;
};

constexpr int kNeighbours = 32;

// The minutiae around one of the probe's. Directions are in 256ths of a turn.
struct alignas(64) Neighbours {
  float x[kNeighbours], y[kNeighbours];
  int32_t direction[kNeighbours];
  float precision[kNeighbours];  // per px squared; 1 over the variance of where its mate should be
  int count;
};

constexpr float kNearby = 50;  // px

// For each of the neighbours, the enrolled minutia that is likeliest to be its mate.
struct alignas(64) Mates {
  float misfit[kNeighbours];  // the squared errors of place and direction, over their variances
  int32_t index[kNeighbours];
  int32_t nearby[kNeighbours];  // how many enrolled minutiae lie within kNearby
};

}  // namespace thenar
