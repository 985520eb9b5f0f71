// What the screen of a search knows of an enrolled print. It depends on no parameter.
#pragma once

#include <array>

#include "descriptors/codes.h"
#include "kernels/screen.h"
#include "template/template.h"

namespace thenar {

constexpr int kStructures = 48;
constexpr size_t kFewestForStructures = 200;  // minutiae

struct Summary {
  std::vector<uint32_t> minutiae;  // packed, best first
  std::vector<uint64_t> prefixes;  // of their learned codes
  // The minutiae that are likeliest to be found again, spread over the print. A small print has none.
  std::vector<LocalStructure> structures;
};

Summary summarise(const Template& print);

// Where each minutia of a summary is in its print. Some are missing if it is another print's.
std::vector<uint16_t> indices_in(const Template& print, const CodedMinutiae& summarised);

// Which part of a palm a print shows. Left and right are as in the palm frame.
enum Part : uint8_t { kWholePalm, kUnplacedPart, kUpperPart, kLowerPart, kLeftPart, kRightPart };

inline bool are_opposite(Part a, Part b) {
  const auto are = [&](Part one, Part other) { return (a == one && b == other) || (a == other && b == one); };
  return are(kUpperPart, kLowerPart) || are(kLeftPart, kRightPart);
}

// As far as its pose, its position or its breadth tells.
Part part_of_palm(const Template& print);

// A direction in 256ths of a turn.
inline uint8_t coarse(maths::Angle direction) { return static_cast<uint8_t>((direction + 128) >> 8); }

// The rotation by such a direction.
const maths::Rotation& coarse_rotation(uint8_t direction);

}  // namespace thenar
