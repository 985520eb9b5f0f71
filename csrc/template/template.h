// What is stored about one print.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/minutia.h"
#include "base/pose.h"
#include "template/crowding.h"
#include "template/kept.h"
#include "template/mask.h"
#include "template/ridge_map.h"

namespace thenar {

// How the resolution was settled.
enum PpiSource : uint8_t { kUnknownPpi, kGivenPpi, kDeclaredPpi, kTaggedPpi, kPpiFromRidges, kAssumedPpi };

// How far a print is turned counter-clockwise from fingers up, as someone judged it.
struct Orientation {
  float degrees;
  float within;  // degrees either way
};

struct Source {
  uint32_t width = 0;
  uint32_t height = 0;  // in the source's own pixels; 0 for unknown
  float ppi = 500;
  uint8_t position = 0;  // ANSI/NIST-ITL friction ridge position code
  uint8_t quality = 0;   // 1 to 100, or 0 for unknown
  PpiSource ppi_source = kUnknownPpi;
  float period = 0;   // px at 500 ppi from one ridge to the next; 0 for unknown
  bool mark = false;  // left by chance, so that its scale and its lateral sense are uncertain
  std::optional<Orientation> orientation = {};
};

// An extractor in one byte: the revision of Thenar's own, or one of these.
using Generation = uint8_t;
constexpr Generation kForeign = 0;     // any other program
constexpr Generation kExaminer = 255;  // a person

// Who found the minutiae. A calibration holds only for the minutiae that it was fitted on.
struct Extractor {
  std::string name;  // empty for unknown
  uint16_t revision = 0;
  std::string changes;  // parameters that were not at their defaults, as "NAME=VALUE,NAME=VALUE"

  static Extractor first() { return {"thenar", 1, {}}; }
  Generation generation() const {
    if (name == "examiner") return kExaminer;
    return name == first().name ? std::clamp<int>(revision, 1, kExaminer - 1) : kForeign;
  }
  bool operator==(const Extractor& other) const {
    return name == other.name && revision == other.revision && changes == other.changes;
  }
};

// What a template carries that bears on no score.
struct Unscored {
  std::vector<float> outline;  // x and y of each corner of the part that was read, in the source's pixels
  std::string later_sections;  // parts of a file that only a later release can use
};

struct Codes;
struct Cylinders;
struct WaveGrid;

using Ridges = std::shared_ptr<const RidgeMap>;  // null in a lean template

// Immutable, and safe to share between threads.
class Template {
 public:
  // Throws if any field is out of range.
  Template(std::vector<Minutia> minutiae, Mask mask, Pose pose, Source source, Extractor extractor, Ridges ridges = {},
           Unscored unscored = {});

  const std::vector<Minutia>& minutiae() const { return minutiae_; }
  const Pose& pose() const { return pose_; }
  const Source& source() const { return source_; }
  const Extractor& extractor() const { return extractor_; }
  Generation generation() const { return generation_; }
  bool extracted() const { return generation_ != kForeign && generation_ != kExaminer; }  // by Thenar itself
  const Unscored& unscored() const { return unscored_; }
  const Texture& texture() const { return texture_; }
  bool has_mask() const { return has_mask_; }
  Mask mask() const { return has_mask_ ? area_ : Mask{}; }
  const Mask& area() const { return area_; }  // the mask, or else the hull of the minutiae

  bool has_ridges() const { return ridges_ != nullptr; }
  const Ridges& ridges() const { return ridges_; }

  // The print as it is matched: itself, or a copy with its near-duplicate minutiae merged.
  const Template& distinct() const { return distinct_ ? *distinct_ : *this; }

  // The index here of a minutia of distinct().
  uint16_t origin(uint16_t index) const { return distinct_ ? origins_[index] : index; }

  // A form of this print for the matcher's own use. Its minutiae are taken as they are, and never merged.
  Template derive(std::vector<Minutia> minutiae, Mask mask, Pose pose) const;

  // The caches behind `cylinders_of`, `codes_of` and `wave_grid_of`. A template only holds what it is given.
  Kept<Cylinders>& kept_cylinders() const { return cylinders_; }
  Kept<Codes>& kept_codes() const { return codes_; }
  Kept<WaveGrid>& kept_wave_grid() const { return wave_grid_; }

  // A total order on contents, with fewer minutiae first.
  bool precedes(const Template& other) const;

  size_t memory() const;  // bytes, with those

 private:
  Template() = default;
  std::optional<Crowding> measure(const Grid& grid);  // fills in what is derived; none for a lattice

  std::vector<Minutia> minutiae_;
  Mask area_;
  Pose pose_;
  Source source_;
  Texture texture_;
  bool has_mask_ = false;
  Generation generation_ = kForeign;
  Extractor extractor_;
  Ridges ridges_;
  Unscored unscored_;
  std::shared_ptr<const Template> distinct_;
  std::vector<uint16_t> origins_;
  mutable Kept<Cylinders> cylinders_;
  mutable Kept<Codes> codes_;
  mutable Kept<WaveGrid> wave_grid_;
};

constexpr size_t kPalmMinutiae = 600;  // the fewest that a whole palm usually has

inline bool is_whole_palm(const Template& print) {
  return print.pose().trust == kFullPose || print.minutiae().size() >= kPalmMinutiae;
}

// The chance that another impression shows the minutia too. Thenar's own quality is that chance in percent,
// whereas another extractor's scale is unknown, and so counts for little. An examiner marks few false minutiae.
inline float repeats(const Template& print, const Minutia& m) {
  if (print.generation() == kExaminer) return 0.92f;
  return !m.quality ? 0.7f : print.extracted() ? 0.05f + 0.009f * m.quality : 0.6f + 0.002f * m.quality;
}

// These throw for a value that is not finite or is out of range.
void check_count(size_t minutiae);
Minutia make_minutia(double x, double y, double direction, int kind, int quality);

std::string to_bytes(const Template& print);
Template from_bytes(const uint8_t* bytes, size_t size);

// The fields that can bear on a score.
std::string scored_bytes(const Template& print);

}  // namespace thenar
