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

// How the minutiae lie, which bears on how alike strangers can be. Derived, never stored.
struct Texture {
  float crowding = 0;  // like neighbours a minutia
  float bend = 0;      // degrees between the ridges at neighbouring minutiae: low on palms, high on fingers
};

struct Cylinders;

// Immutable, and safe to share between threads.
class Template {
 public:
  // Throws if any field is out of range.
  Template(std::vector<Minutia> minutiae, Mask mask, Pose pose, Source source);

  // From parts that were derived before, as an index keeps them.
  Template(Minutiae minutiae, Mask area, bool has_mask, Pose pose, Source source, Texture texture,
           std::shared_ptr<const Cylinders> cylinders)
      : minutiae_(minutiae.first, minutiae.first + minutiae.count),
        area_(std::move(area)),
        pose_(pose),
        source_(source),
        texture_(texture),
        has_mask_(has_mask),
        cylinders_(std::move(cylinders)) {}

  const std::vector<Minutia>& minutiae() const { return minutiae_; }
  const Pose& pose() const { return pose_; }
  const Source& source() const { return source_; }
  const Texture& texture() const { return texture_; }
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
  Texture texture_;
  bool has_mask_;
  mutable std::shared_ptr<const Cylinders> cylinders_;
};

// These throw for a value that is not finite or is out of range.
void check_count(size_t minutiae);
Minutia make_minutia(double x, double y, double direction, int kind, int quality);

std::string to_bytes(const Template& print);
Template from_bytes(const uint8_t* bytes, size_t size);

}  // namespace thenar
