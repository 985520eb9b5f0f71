// What the Python package needs beyond thenar.h. It is not installed, and changes freely between releases.
#pragma once

#include "../include/thenar.h"

extern "C" {

struct thenar_source {
  uint32_t width, height;
  float ppi;
  uint8_t position, quality, ppi_source;
  float period;
  const char* extractor;
  uint16_t revision;
  const char* changes;
};

struct thenar_area {
  int left, top, cell, columns, rows;
  const uint8_t* bits;
  bool is_mask;
};

struct thenar_tunable {
  const char* name;
  double standard, paper, least, greatest;
  const char* meaning;
};

struct thenar_screened {
  uint64_t id;
  float score, support;
};

constexpr int kThenarMeasures = 24;  // score, similarity, statistic, support, and the calibration's context

THENAR_API int thenar_private_threads();
THENAR_API const char* thenar_private_kernel(size_t i);  // those available, then NULL
THENAR_API thenar_status thenar_private_active_kernel(const char** name);
THENAR_API thenar_status thenar_private_use_kernel(const char* name);
THENAR_API thenar_tunable thenar_private_tunable(size_t i);  // with no name past the last

// `blocks` is a mask of 16 px blocks.
THENAR_API thenar_status thenar_private_template_create(const thenar_minutia* minutiae, size_t count,
                                                        const thenar_pose* pose, const thenar_source* source,
                                                        const uint8_t* blocks, int columns, int rows,
                                                        thenar_template** print);
THENAR_API thenar_source thenar_private_source(const thenar_template* print);
THENAR_API thenar_area thenar_private_area(const thenar_template* print);
THENAR_API size_t thenar_private_memory(const thenar_template* print);

// `extraction` is the changed parameters that the caller extracts with, as a template records them.
THENAR_API thenar_status thenar_private_matcher_create(const char* preset, const thenar_setting* settings, size_t count,
                                                       const char* calibration, const char* extraction,
                                                       thenar_matcher** matcher);
THENAR_API thenar_status thenar_private_measure(const thenar_matcher* matcher, const thenar_template* const* prints,
                                                size_t print_count, const thenar_pair* pairs, size_t count, int threads,
                                                float* measures);
// With NULL for `minutiae` and `words`, it builds the cylinders for the kernels and only counts them.
THENAR_API thenar_status thenar_private_cylinders(const thenar_matcher* matcher, const thenar_template* print,
                                                  int32_t* minutiae, uint64_t* words, size_t* count);
THENAR_API thenar_status thenar_private_count_gated(const thenar_matcher* matcher, const thenar_template* a,
                                                    const thenar_template* b, int64_t counts[2]);

THENAR_API uint64_t thenar_private_shortlist_size(uint64_t prints);
THENAR_API size_t thenar_private_index_ids(const thenar_index* index, uint64_t* ids, size_t capacity);
THENAR_API thenar_status thenar_private_index_reload(thenar_index* index, const char* path);
THENAR_API thenar_status thenar_private_index_verify(const thenar_index* index, int threads);
// Hands every print that was fully compared to `take`, best first.
THENAR_API thenar_status thenar_private_index_search(const thenar_index* index, const thenar_template* probe,
                                                     uint64_t shortlist, int threads,
                                                     void (*take)(const thenar_screened*, size_t, void*),
                                                     void* context);
THENAR_API thenar_status thenar_private_make_private(const char* path);
// These change an index file in place, for the cylinders of `index`.
THENAR_API thenar_status thenar_private_file_append(const thenar_index* index, const char* path, const uint64_t* ids,
                                                    const thenar_template* const* prints, size_t count, int threads);
THENAR_API thenar_status thenar_private_file_erase(const thenar_index* index, const char* path, const uint64_t* ids,
                                                   size_t count);
}
