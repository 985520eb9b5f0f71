// What the screen of a search hands to the kernels.
//
// A ray says where a neighbour lies, and how it points, as seen from a minutia. It is one cell of a fine cylinder.
#pragma once

#include <cstdint>

#include "kernels/block.h"

namespace thenar {

// A minutia in 32 bits: x and y, which points up, in 12 bits of 2 px each, and then its direction.
namespace dot {

constexpr int kStep = 2;  // px
constexpr uint32_t kMost = 4095;

constexpr uint32_t pack(uint32_t x, uint32_t y, uint32_t direction) {
  return (x & kMost) | (y & kMost) << 12 | direction << 24;
}
constexpr float x(uint32_t dot) { return static_cast<float>(kStep * (dot & kMost)); }
constexpr float y(uint32_t dot) { return static_cast<float>(kStep * (dot >> 12 & kMost)); }
constexpr uint8_t direction(uint32_t dot) { return static_cast<uint8_t>(dot >> 24); }

}  // namespace dot

namespace ray {

constexpr int kCell = 7;    // px
constexpr int kCells = 32;  // along the minutia, and across it; those on the border stand for "too far"
constexpr int kTurns = 16;  // of the neighbour's direction, less the minutia's
constexpr int kCodes = kTurns * kCells * kCells;
constexpr int kReach = (kCells / 2 - 1) * kCell;  // px
constexpr uint16_t kNone = 0;

// A code counts the words of a panel, so that the processor can scale it to an address at no cost.
constexpr int kWords = 4;
constexpr uint16_t pack(int along, int across, int turn) {
  return static_cast<uint16_t>(((turn * kCells + across) * kCells + along) * kWords);
}

}  // namespace ray

constexpr int kRays = 8;  // from one minutia

// A minutia with rays to its surest neighbours.
struct Star {
  uint16_t rays[kRays];
  uint32_t dot;
};

constexpr int kPanelLanes = 64 * ray::kWords;

// A bit for each of some minutiae of the probe, which are its lanes.
struct alignas(32) LaneSet {
  uint64_t words[kPanelLanes / 64];

  int has(int lane) const { return words[lane / 64] >> lane % 64 & 1; }
  void add(int lane) { words[lane / 64] |= uint64_t{1} << lane % 64; }
};

// For each ray, the lanes that have a neighbour there or nearly there.
struct alignas(64) Panel {
  uint64_t words[(ray::kCodes + 1) * ray::kWords];  // any 16 bits are a safe code
  bool narrow;  // with half the lanes or fewer, it takes half the room, and so stays in the second cache

  void add(uint16_t ray, int lane) { words[(ray >> narrow) + lane / 64] |= uint64_t{1} << lane % 64; }
};

// The lanes that share enough rays with one minutia of an enrolled print, and how many, digit by digit.
struct Echo {
  LaneSet enough, ones, twos, fours;
  int centre;

  int shared(int lane) const { return ones.has(lane) + 2 * twos.has(lane) + 4 * fours.has(lane); }
};

// A print's dots, padded to whole blocks.
struct Dots {
  const uint32_t* packed;
  int count;
};

// Some enrolled minutiae, in the frame of one of them.
struct Others {
  static constexpr int kMost = 96;

  float x[kMost], y[kMost];
  uint32_t direction[kMost];  // in the top 8 bits, so that differences wrap
  int count = 0;
};

constexpr int kNeighbours = 32;

// The minutiae around one, in its own frame. Directions are in 256ths of a turn.
struct alignas(64) Neighbours {
  float x[kNeighbours], y[kNeighbours];
  int32_t direction[kNeighbours];
  float sharpness[kNeighbours];  // per px squared; 1 over the variance of where its mate should be
  int count;
};

// For each of the neighbours, the enrolled minutia that is likeliest to be its mate.
struct alignas(64) Mates {
  float misfit[kNeighbours];  // the squared errors of place and direction, over their variances
  int32_t index[kNeighbours];
};

}  // namespace thenar
