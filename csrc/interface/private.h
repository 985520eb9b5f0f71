// What the Python package needs beyond thenar.h: a gallery's cache file, a cluster's shards, fitting a calibration,
// and looking inside for tests. It is not installed, and changes freely between releases.
#pragma once

#include "../include/thenar.h"

extern "C" {

struct thenar_area {
  int left, top, cell, columns, rows;
  const uint8_t* bits;
  bool is_mask;
  const float* outline;  // x and y of each corner
  size_t corners;
};

struct thenar_grid {
  int cell, columns, rows;  // all 0 for a template with no ridges
};

struct thenar_screened {
  uint64_t id;
  float score, support;
  uint32_t way;
};

// Sorted ids.
struct thenar_ids {
  const uint64_t* first;
  size_t count;
};

struct thenar_bytes {
  const void* first;
  size_t size;
};

struct thenar_query {
  const thenar_template* probe;
  uint64_t shortlist;
  int threads;
  const thenar_ids* only;  // NULL for every print
  thenar_ids except;
  void* context;  // of the two functions
  // Fills in the templates that the index does not hold, which stay valid until the next call. Returns 0 on failure.
  int (*fetch)(void* context, const uint64_t* ids, size_t count, thenar_bytes* templates);
  // Is given every print that was fully compared, best first.
  void (*take)(void* context, const thenar_screened* found, size_t count);
};

struct thenar_directory;

typedef void thenar_take_ids(void* context, const uint64_t* ids, size_t count);

constexpr int kThenarMeasures = 48;  // for each pair; training/measures.py names them

THENAR_API int thenar_private_threads();
THENAR_API const char* thenar_private_kernel(size_t i);  // those available, then NULL
THENAR_API thenar_status thenar_private_use_kernel(const char* name);

// As thenar_template_save, less how the resolution was learnt: two prints are the same where these bytes are.
THENAR_API thenar_status thenar_private_content(const thenar_template* print, void* buffer, size_t capacity,
                                                size_t* size);
// A copy with these ridges, or none where `grid.cell` is 0; with this outline; and with the sections of `original` that
// only a later release can use.
THENAR_API thenar_status thenar_private_with_parts(const thenar_template* print, thenar_grid grid,
                                                   const uint16_t* waves, const float* outline, size_t corners,
                                                   const thenar_template* original, thenar_template** changed);
THENAR_API thenar_grid thenar_private_waves(const thenar_template* print, uint16_t* waves);  // which may be NULL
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

THENAR_API uint64_t thenar_private_shortlist_size(const thenar_template* probe, uint64_t prints, uint64_t top);
// Turns several indexes' candidates, each from a whole `shortlist`, into those of one index with all their prints.
THENAR_API thenar_status thenar_private_merge(thenar_screened* candidates, size_t* count, uint64_t shortlist);
THENAR_API thenar_status thenar_private_index_search(const thenar_index* index, const thenar_query* query);
// Takes the wanted summaries from a file: in place of all, or else from those that were appended since.
THENAR_API thenar_status thenar_private_index_read(thenar_index* index, const char* path, thenar_ids wanted,
                                                   int afresh);
// How many of its prints are by a revision of Thenar's extractor before this one.
THENAR_API size_t thenar_private_index_older(const thenar_index* index, int revision);
THENAR_API thenar_status thenar_private_make_private(const char* path);

// See index/inverted_index.h. `count` gives the room in `ids`, and is set to how many were found.
THENAR_API thenar_status thenar_private_directory_create(thenar_ids ids, thenar_directory** directory);
THENAR_API thenar_status thenar_private_directory_enter(thenar_directory* directory, const uint64_t* ids,
                                                        const thenar_template* const* prints, size_t count,
                                                        int threads);
THENAR_API thenar_status thenar_private_directory_make_room(thenar_directory* directory);
THENAR_API thenar_status thenar_private_directory_look_up(const thenar_directory* directory,
                                                          const thenar_template* probe, thenar_ids except,
                                                          size_t most_unjudged, uint64_t* ids, size_t* count);
THENAR_API void thenar_private_directory_free(thenar_directory* directory);

// A gallery's cache: an index file that holds no templates, and is changed in place.
THENAR_API thenar_status thenar_private_file_append(const char* path, const uint64_t* ids,
                                                    const thenar_template* const* prints, size_t count, int threads);
// Gives the ids that the file then holds.
THENAR_API thenar_status thenar_private_file_prune(const char* path, thenar_ids kept, thenar_take_ids* take,
                                                   void* context);
THENAR_API thenar_status thenar_private_file_verify(const char* path);
}
