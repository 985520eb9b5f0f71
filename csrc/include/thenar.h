/* Thenar's matching core.
 *
 * Errors. A function that can fail returns a status, and thenar_last_error() then gives the cause. It
 * hands out no handle. Nothing throws or aborts. An array may be NULL only if it is empty.
 *
 * Ownership. The caller frees each handle that it is given, once, with the matching _free function, which
 * accepts NULL. Every other argument is only borrowed for the call: a matcher may be freed while an index
 * made from it lives, and a template once it has been added. Returned strings belong to the library.
 *
 * Threads. Templates and matchers are immutable, and any number of threads may use one at once. So may
 * they an index: a search sees the templates that were there when it began. Only freeing needs a handle to
 * be idle. `threads` is how many threads one call may use, or 0 for one a core. It never changes a result.
 * A child forked between calls may go on using the library.
 *
 * Conventions. Pixels at 500 ppi, from the top left, y down. Directions are radians, counter-clockwise as
 * seen, in the sense of ISO 19794-2. A score is -10 log10 of the chance that a stranger scores as high.
 * Paths on Windows are UTF-8.
 */
#ifndef THENAR_H
#define THENAR_H

#include <stddef.h>
#include <stdint.h>

#define THENAR_VERSION "0.3.0"
#define THENAR_DEFAULT_THRESHOLD 60.0f
#define THENAR_MAX_MINUTIAE 20000
#define THENAR_MAX_COORDINATE 30000
#define THENAR_MASK_BLOCK 16
#define THENAR_MAX_MASK_BLOCKS 2048

/* A template keeps one plane wave for each cell of its ridges, in 16 bits. From the lowest bit: its phase, in steps of
 * a turn; its normal, in steps of half a turn; its period, in geometric steps; and its clarity. */
#define THENAR_WAVE_NORMAL_SHIFT 5
#define THENAR_WAVE_PERIOD_SHIFT 10
#define THENAR_WAVE_CLARITY_SHIFT 14
#define THENAR_WAVE_LEAST_PERIOD 5.5 /* px at 500 ppi */
#define THENAR_WAVE_PERIOD_STEP 1.078
#define THENAR_WAVE_LEAST_CELL 8 /* px */

#if !defined(_WIN32)
#define THENAR_API __attribute__((visibility("default")))
#elif defined(THENAR_BUILDING)
#define THENAR_API __declspec(dllexport)
#else
#define THENAR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  THENAR_OK = 0,
  THENAR_INVALID = 1,     /* an argument, or the bytes that it points to */
  THENAR_STALE_INDEX = 2, /* an index file is damaged, or from another release: add its templates again */
  THENAR_FILE_ERROR = 3,
  THENAR_NO_MEMORY = 4,
  THENAR_INTERNAL_ERROR = 5
} thenar_status;

/* Of the library that is running, which may be later than THENAR_VERSION. */
THENAR_API const char* thenar_version(void);

/* The last failure on this thread; valid until its next one. */
THENAR_API const char* thenar_last_error(void);

typedef enum {
  THENAR_OTHER_CAUSE = 0,
  THENAR_UNREADABLE = 1, /* the bytes of a template, a record or a calibration are damaged, or are something else */
  THENAR_OVER_LIMIT = 2  /* too many minutiae, or too large a mask */
} thenar_cause;

/* Why the last failure on this thread was THENAR_INVALID. */
THENAR_API thenar_cause thenar_last_cause(void);

/* Sets `*name` to the instruction set in use, such as "avx2". Fails if THENAR_KERNEL names one that cannot run. */
THENAR_API thenar_status thenar_active_kernel(const char** name);

/* Templates */

typedef struct thenar_template thenar_template;

enum { THENAR_OTHER, THENAR_ENDING, THENAR_BIFURCATION };
enum { THENAR_UNKNOWN_HAND, THENAR_LEFT, THENAR_RIGHT };
enum { THENAR_UNREGISTERED, THENAR_ROTATION_ONLY, THENAR_FULL_POSE };

typedef struct {
  double x, y, direction;
  int32_t kind;    /* THENAR_OTHER, THENAR_ENDING or THENAR_BIFURCATION */
  int32_t quality; /* 1 to 100, or 0 for unknown */
} thenar_minutia;

/* Adding the shift and then undoing the rotation brings the palm's centre to the origin, fingers up. */
typedef struct {
  int32_t trust; /* THENAR_UNREGISTERED, THENAR_ROTATION_ONLY or THENAR_FULL_POSE */
  int32_t hand;
  float rotation, shift_x, shift_y;
  float confidence; /* 0 to 1; kept, but not used in matching */
} thenar_pose;

/* `pose` may be NULL. Directions beyond two turns are taken for degrees, and refused. */
THENAR_API thenar_status thenar_template_create(const thenar_minutia* minutiae, size_t count, const thenar_pose* pose,
                                                thenar_template** print);

/* Where the print shows readable ridges. Without one, the convex hull of the minutiae stands in, and a minutia in a
 * smudge of the other print counts against the match. */
typedef struct {
  const uint8_t* blocks; /* row by row from the origin, a byte for each THENAR_MASK_BLOCK px square; 0 is unreadable */
  int32_t columns, rows; /* at most THENAR_MAX_MASK_BLOCKS each */
} thenar_mask;

enum {
  THENAR_PPI_UNKNOWN,
  THENAR_PPI_GIVEN,
  THENAR_PPI_DECLARED,
  THENAR_PPI_TAG,
  THENAR_PPI_RIDGES,
  THENAR_PPI_ASSUMED
};

/* What the minutiae came from. Only `ppi` must be set; 0 or NULL stands for unknown in the rest. */
typedef struct {
  uint32_t width, height; /* in the source's own pixels */
  float ppi;              /* a record only: the minutiae and the mask are at 500 ppi all the same */
  uint8_t position;       /* the ANSI/NIST-ITL code */
  uint8_t quality;        /* 1 to 100 */
  uint8_t ppi_source;     /* with THENAR_PPI_RIDGES or THENAR_PPI_ASSUMED, the period may suggest another scale */
  float period;           /* px at 500 ppi from one ridge to the next */
  const char* extractor;  /* its name, in ASCII with no spaces; "examiner" for minutiae that a person marked */
  uint16_t revision;
  const char* changes; /* its parameters that were not at their defaults, as NAME=VALUE,NAME=VALUE */
  uint8_t mark;        /* 1 for a crime-scene mark, which is also tried at other scales and mirrored */
} thenar_source;

/* As thenar_template_create(), with a mask and a source. Either may be NULL. */
THENAR_API thenar_status thenar_template_assemble(const thenar_minutia* minutiae, size_t count, const thenar_pose* pose,
                                                  const thenar_mask* mask, const thenar_source* source,
                                                  thenar_template** print);

/* One impression in a minutiae record: ISO/IEC 19794-2 (2005, 2011) or ANSI INCITS 378 (2004, 2009). */
typedef struct {
  int32_t position;
  double ppi; /* 0 where the record states none, or an ambiguous one */
} thenar_view;

/* Sets `*count` to how many views the record holds, and writes up to `capacity` of them. */
THENAR_API thenar_status thenar_record_views(const void* bytes, size_t size, thenar_view* views, size_t capacity,
                                             size_t* count);

/* Reads one view, counting from 0. `ppi` is from 50 to 10,000, or 0 for the resolution that the record states. */
THENAR_API thenar_status thenar_template_from_record(const void* bytes, size_t size, size_t view, double ppi,
                                                     thenar_template** print);

/* The bytes are those of a .thenar file, and of Template.to_bytes() in Python. */
THENAR_API thenar_status thenar_template_load(const void* bytes, size_t size, thenar_template** print);

/* Sets `*size`, and writes the bytes unless `buffer` is NULL. Fails if they exceed `capacity`. */
THENAR_API thenar_status thenar_template_save(const thenar_template* print, void* buffer, size_t capacity,
                                              size_t* size);

/* Returns how many minutiae there are, and writes up to `capacity` of them. */
THENAR_API size_t thenar_template_minutiae(const thenar_template* print, thenar_minutia* minutiae, size_t capacity);

THENAR_API thenar_pose thenar_template_pose(const thenar_template* print);

/* Its strings are valid while the template is. */
THENAR_API thenar_source thenar_template_source(const thenar_template* print);

THENAR_API void thenar_template_free(thenar_template* print);

/* Matching. Wherever a matcher is taken, NULL stands for the defaults. */

typedef struct thenar_matcher thenar_matcher;

typedef struct {
  const char* name;
  double standard, paper; /* its value in each preset */
  double least, greatest;
  const char* meaning;
} thenar_parameter;

/* Lists the matcher's parameters, counting from 0. Past the last, the name is NULL. */
THENAR_API thenar_parameter thenar_parameter_at(size_t i);

typedef struct {
  const char* name; /* of a parameter */
  double value;
} thenar_setting;

/* `preset` is "default", "paper" or NULL. `calibration` is NULL, or the text of a calibration file. */
THENAR_API thenar_status thenar_matcher_create(const char* preset, const thenar_setting* settings, size_t count,
                                               const char* calibration, thenar_matcher** matcher);

/* 0 if the calibration was fitted for other parameters, so that scores only rank. */
THENAR_API int thenar_matcher_calibrated(const thenar_matcher* matcher);

/* The same, and also 0 if the print is from an extractor, or was extracted with parameters, that the calibration
 * was not fitted on. A score is calibrated where this holds for both prints. */
THENAR_API int thenar_matcher_calibrated_for(const thenar_matcher* matcher, const thenar_template* print);

THENAR_API void thenar_matcher_free(thenar_matcher* matcher);

typedef struct {
  float score;
  float similarity; /* the raw value of the paper's equations */
  int32_t gate;     /* the lesser trust of the two poses */
  int32_t skipped;  /* opposite hands, which score 0 */
  size_t pairs;     /* how many minutiae correspond */
} thenar_result;

typedef struct {
  int32_t a, b; /* indices of minutiae */
} thenar_pair;

/* Also writes up to `capacity` pairs; there are at most 1,000, or as many as the smaller print has minutiae. */
THENAR_API thenar_status thenar_compare(const thenar_matcher* matcher, const thenar_template* a,
                                        const thenar_template* b, int threads, thenar_result* result,
                                        thenar_pair* pairs, size_t capacity);

/* How the try that gave the score laid one print on the other. */
typedef struct {
  float scale;            /* how many times larger `b` was taken to be than `a` */
  int32_t mirrored;       /* only ever with a mark */
  int32_t ridges_checked; /* whether the score weighs the ridges too */
} thenar_fit;

/* The same, and fills `*fit`. */
THENAR_API thenar_status thenar_compare_with_fit(const thenar_matcher* matcher, const thenar_template* a,
                                                 const thenar_template* b, int threads, thenar_result* result,
                                                 thenar_pair* pairs, size_t capacity, thenar_fit* fit);

/* Sets `*sufficient` to 0 if a print has too little detail to reach the threshold with any mate. */
THENAR_API thenar_status thenar_sufficient(const thenar_matcher* matcher, const thenar_template* a,
                                           const thenar_template* b, float threshold, int* sufficient);

/* Writes scores[p * reference_count + r]. */
THENAR_API thenar_status thenar_score_matrix(const thenar_matcher* matcher, const thenar_template* const* probes,
                                             size_t probe_count, const thenar_template* const* references,
                                             size_t reference_count, int threads, float* scores);

/* Searching */

typedef struct thenar_index thenar_index;

typedef struct {
  uint64_t id;
  float score;
  int32_t match; /* the score reaches thenar_search_threshold() for the index's size */
} thenar_candidate;

THENAR_API thenar_status thenar_index_create(const thenar_matcher* matcher, thenar_index** index);

/* Maps a saved index, which must have been made by this release with the same cylinder parameters. Later
 * changes stay in memory. The file may be replaced, as thenar_index_save() does, but not changed in place. */
THENAR_API thenar_status thenar_index_load(const thenar_matcher* matcher, const char* path, thenar_index** index);

/* Writes the file whole or not at all, readable by its owner alone. It is a cache: keep the templates too. */
THENAR_API thenar_status thenar_index_save(const thenar_index* index, const char* path);

/* Adds all the templates or, if an id is taken, none. */
THENAR_API thenar_status thenar_index_add(thenar_index* index, const uint64_t* ids,
                                          const thenar_template* const* prints, size_t count, int threads);

/* Fails if there is no such id. */
THENAR_API thenar_status thenar_index_remove(thenar_index* index, uint64_t id);

THENAR_API size_t thenar_index_size(const thenar_index* index);

/* Returns how many templates there are, and writes up to `capacity` of their ids, in no set order. */
THENAR_API size_t thenar_index_ids(const thenar_index* index, uint64_t* ids, size_t capacity);

/* Tests every checksum, and gives THENAR_STALE_INDEX if one is wrong. A search tests only what it reads. */
THENAR_API thenar_status thenar_index_verify(const thenar_index* index, int threads);

/* Writes up to `top` candidates, best first, and their number. A quick screen shortlists for the full
 * matcher, unless `exhaustive` is set or there are 300 prints or fewer. An exhaustive search keeps the cylinders that
 * it builds, in up to half of the machine's memory. Searches may run at once, and beside changes. */
THENAR_API thenar_status thenar_index_search(const thenar_index* index, const thenar_template* probe, size_t top,
                                             int exhaustive, int threads, thenar_candidate* candidates, size_t* found);

THENAR_API void thenar_index_free(thenar_index* index);

/* The least score that is a match among this many prints: a stranger reaches it in under one search in 1,000. */
THENAR_API float thenar_search_threshold(uint64_t prints);

#ifdef __cplusplus
}
#endif

#endif
