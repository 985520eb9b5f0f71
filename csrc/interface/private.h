// What the Python package needs beyond thenar.h: a template's inner parts, fitting a calibration, and looking inside
// for tests. It is not installed, and changes freely between releases.
#pragma once

#include "../include/thenar.h"

extern "C" {

struct thenar_area {
  int left, top, cell, columns, rows;
  const uint8_t* bits;
  bool is_mask;  // or else it is the hull of the minutiae
};

struct thenar_ridges {
  int cell, columns, rows;  // all 0 for a lean template
  uint16_t* waves;          // row by row
};

struct thenar_outline {
  const float* corners;  // x and y of each
  size_t count;
};

struct thenar_parts {
  thenar_area area;
  thenar_ridges ridges;
  thenar_outline outline;
  size_t memory;  // bytes
};

// What fitting a calibration needs of one pair. `Comparison` describes the fields.
struct thenar_measures {
  float score, statistic, support, ridge_statistic;
  int32_t kind;
  float context[23];
};

// The waves are written to `waves`, unless that is NULL. The other pointers are valid while the template is.
THENAR_API thenar_parts thenar_private_parts(const thenar_template* print, uint16_t* waves);
// A copy with this source, these ridges and this outline, and with the orientation of `original` and its
// sections that only a later release can use.
THENAR_API thenar_status thenar_private_with_parts(const thenar_template* print, const thenar_source* source,
                                                   thenar_ridges ridges, thenar_outline outline,
                                                   const thenar_template* original, thenar_template** changed);

// `extraction` is the changed parameters that the caller extracts with, as a template records them.
THENAR_API thenar_status thenar_private_matcher_create(const char* preset, const thenar_setting* settings, size_t count,
                                                       const char* calibration, const char* extraction,
                                                       thenar_matcher** matcher);
THENAR_API thenar_status thenar_private_measure(const thenar_matcher* matcher, const thenar_template* const* prints,
                                                size_t print_count, const thenar_pair* pairs, size_t count, int threads,
                                                thenar_measures* measures);
// With NULL for `minutiae` and `words`, it builds the cylinders for the kernels and only counts them.
THENAR_API thenar_status thenar_private_cylinders(const thenar_matcher* matcher, const thenar_template* print,
                                                  int32_t* minutiae, uint64_t* words, size_t* count);
// Each frame is x, y, direction and scale, which is negative for a mirror image. The inputs are the network's.
THENAR_API thenar_status thenar_private_codes(const thenar_template* print, const double (*frames)[4], size_t count,
                                              uint8_t (*inputs)[896], uint32_t (*codes)[4]);
// Compares two prints, and gives `take` a named table for each stage. match/stages.h describes them.
THENAR_API thenar_status thenar_private_stages(
    const thenar_matcher* matcher, const thenar_template* a, const thenar_template* b,
    void (*take)(void* context, const char* name, const float* values, size_t rows, size_t columns), void* context);
THENAR_API thenar_status thenar_private_make_private(const char* path);
THENAR_API uint64_t thenar_private_available_memory(void);
THENAR_API void thenar_private_unpin_thread(void);
}
