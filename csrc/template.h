// What is stored about one print.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mask.h"
#include "minutia.h"
#include "parameters.h"

namespace thenar {

enum Hand : uint8_t { kUnknownHand, kLeft, kRight };
enum Trust : uint8_t { kUnregistered, kRotationOnly, kFullPose };

// Adding the shift and then undoing the rotation gives the palm frame: fingers up, origin at the centre.
struct Pose {
  Trust trust = kUnregistered;
  Hand hand = kUnknownHand;
  float rotation = 0;  // radians, counter-clockwise from upright
  float shift_x = 0, shift_y = 0;
  float confidence = 0;  // 0 to 1
};

struct Source {
  uint32_t width = 0, height = 0;  // in the source's own pixels; 0 for unknown
  float ppi = 500;
  uint8_t position = 0;    // ANSI/NIST-ITL friction ridge position code
  uint8_t quality = 0;     // 1 to 100, or 0 for unknown
  bool extracted = false;  // Thenar found the minutiae itself
};

struct Cylinders;

// Immutable, and safe to share between threads.
class Template {
 public:
  // Throws if any field is out of range.
  Template(std::vector<Minutia> minutiae, Mask mask, Pose pose, Source source);

  const std::vector<Minutia>& minutiae() const { return minutiae_; }
  const Pose& pose() const { return pose_; }
  const Source& source() const { return source_; }
  bool has_mask() const { return has_mask_; }
  const Mask& area() const { return area_; }  // the mask, or else the hull of the minutiae

  // Built on first use, and again when the cylinder parameters change.
  std::shared_ptr<const Cylinders> cylinders(const Parameters& parameters) const;

  // A total order on contents, with fewer minutiae first.
  bool precedes(const Template& other) const;

  size_t memory() const;  // bytes, with any cylinders

 private:
  std::vector<Minutia> minutiae_;
  Mask area_;
  Pose pose_;
  Source source_;
  bool has_mask_;
  mutable std::shared_ptr<const Cylinders> cylinders_;
};

// Throws for a value that is not finite or is out of range.
Minutia make_minutia(double x, double y, double direction, int kind, int quality);

std::string to_bytes(const Template& print);
std::shared_ptr<Template> from_bytes(const uint8_t* bytes, size_t size);

}  // namespace thenar
