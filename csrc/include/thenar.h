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

#define THENAR_VERSION "0.4.0"
#define THENAR_DEFAULT_THRESHOLD 60.0f
#define THENAR_REVIEW_THRESHOLD 30.0f /* a stranger gets there in one comparison in 1,000 */
#define THENAR_GOOD_QUALITY 50
#define THENAR_USABLE_QUALITY 20
#define THENAR_USABLE_MINUTIAE 8 /* of a print whose quality is unknown */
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

/* Where the areas of a palm meet, in px of the frame that a pose gives: about the distal, thenar and wrist creases. */
#define THENAR_INTERDIGITAL_ABOVE -400
#define THENAR_THENAR_BEYOND 50 /* towards the thumb */
#define THENAR_WRIST_BELOW 800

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

/* Lists the instruction sets that can run here, the fastest first and counting from 0. Past the last, it is NULL. */
THENAR_API const char* thenar_kernel_at(size_t i);

/* Makes every later call use one of those. It changes no result. */
THENAR_API thenar_status thenar_use_kernel(const char* name);

/* How many threads a call uses when it is given 0: one a core, within a container's limit and OMP_NUM_THREADS. */
THENAR_API int thenar_available_threads(void);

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

/* What someone judges of a mark or a piece. A placing that agrees gains a few points, and any other loses a few. */
typedef struct {
  float orientation; /* degrees by which it is turned counter-clockwise from fingers up, from -360 to 360 */
  float within;      /* degrees either way; 180 where the orientation is unknown */
  uint8_t position;  /* the ANSI/NIST-ITL code, as in its source */
} thenar_hints;

THENAR_API thenar_hints thenar_template_hints(const thenar_template* print);

/* Makes a copy that has these hints in place of its own. */
THENAR_API thenar_status thenar_template_with_hints(const thenar_template* print, thenar_hints hints,
                                                    thenar_template** hinted);

/* Whether a print of one ANSI/NIST-ITL position can show skin of another. One that is unknown can show any. */
THENAR_API int thenar_position_shows(int position, int sought);

THENAR_API void thenar_template_free(thenar_template* print);

typedef enum { THENAR_RECAPTURE, THENAR_USABLE, THENAR_GOOD } thenar_verdict;

/* What a source's quality means. One of 0 is unknown, which leaves only the number of minutiae to go by. */
THENAR_API thenar_verdict thenar_verdict_of(int quality, size_t minutiae);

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

/* 0 if the calibration was not fitted for these parameters, on this print's extractor and its parameters, or on marks
 * where this is one. A score is calibrated where this holds for both prints, and otherwise only ranks. */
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

/* Where one print lies on another. */
typedef struct {
  double matrix[2][3]; /* takes x, y and 1 in the first print to x and y in the second: a turn, a scale and a shift */
  double x, y;         /* the middle of the paired minutiae in the second */
  int32_t mirrored;    /* whether the matrix mirrors too */
  int32_t pairs;       /* how many it rests on; with none, the rest is 0 too */
} thenar_placement;

/* From the pairs and the fit that thenar_compare_with_fit() gave. */
THENAR_API thenar_status thenar_place(const thenar_template* a, const thenar_template* b, const thenar_pair* pairs,
                                      size_t count, const thenar_fit* fit, thenar_placement* placement);

typedef enum { THENAR_NO_MATCH, THENAR_INCONCLUSIVE, THENAR_REVIEW, THENAR_MATCH } thenar_decision;

/* `doubtful` is whether a mate could well have scored as low: a print is THENAR_RECAPTURE, or is not sufficient. */
THENAR_API thenar_decision thenar_decide(double score, double threshold, double review, int doubtful);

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

/* Tests every checksum, and gives THENAR_STALE_INDEX if one is wrong. A search tests only what it reads: it fails on a
 * damaged template, and compares a print whose summary is damaged without screening it. */
THENAR_API thenar_status thenar_index_verify(const thenar_index* index, int threads);

/* How many of its templates are by a revision of Thenar's own extractor before this one. */
THENAR_API size_t thenar_index_older_than(const thenar_index* index, int revision);

THENAR_API void thenar_index_free(thenar_index* index);

typedef struct {
  const uint64_t* first; /* sorted */
  size_t count;
} thenar_ids;

typedef struct {
  const void* first; /* those of a .thenar file */
  size_t size;
} thenar_bytes;

/* Where an index that follows a file of segments finds its templates. `fetch` is called on the calling thread, and
 * fills in the bytes for each id, or leaves them empty for a print that is gone. They must last until its next call.
 * If it returns 0, the call that it serves fails. */
typedef struct {
  int (*fetch)(void* context, const uint64_t* ids, size_t count, thenar_bytes* templates);
  void* context;
} thenar_store;

/* A shard cannot know what the others have found, so it takes one round at a time. */
enum { THENAR_ALL_ROUNDS, THENAR_FIRST_ROUND, THENAR_LATER_ROUND };

/* What became of a shortlisted print. */
enum {
  THENAR_SEEN,
  THENAR_DAMAGED_SUMMARY, /* it was compared all the same; write its summary again */
  THENAR_UNREAD,          /* its template is gone or damaged */
  THENAR_WAITING          /* for a later round */
};

/* All zeros is the usual search. */
typedef struct {
  const thenar_ids* only; /* search just these; NULL for all */
  thenar_ids except;      /* and none of these */
  size_t top;             /* how many candidates will be looked at, which may lengthen the shortlist */
  double threshold;       /* 0 for thenar_search_threshold() of the number searched */
  int32_t exhaustive;     /* skip the screen, and keep the cylinders in up to half of the machine's memory */
  int32_t threads;
  uint64_t among;   /* for one shard of a search: how many prints all the shards search together */
  int32_t round;    /* and which round it takes */
  size_t shortlist; /* how many of the screen's best in each mode are compared, in place of its own choice */
  thenar_store store;
} thenar_search_options;

typedef struct {
  uint64_t id;
  float score;
  thenar_decision decision;
  thenar_placement placement; /* of the probe on it, for THENAR_MATCH and THENAR_REVIEW */
  float screen_score;         /* by which the shortlist was chosen */
  float preview;              /* a quick score, which decided whether it was compared; infinite if it had none */
  int32_t screen_mode;
  int32_t state;
} thenar_compared;

/* Which prints a search compares. Its shortlist grows in rounds, and most of those prints get only a preview. */
typedef struct {
  uint64_t first_round;
  uint64_t most_large, most_small; /* in all rounds: prints of 300 minutiae or more, and the others */
  uint64_t always_compared;        /* the screen's first so many */
  float least_preview;             /* that earns any other a comparison */
  float sure;                      /* a score after which no further round is taken */
} thenar_cuts;

typedef struct {
  thenar_decision decision; /* the best print's, or THENAR_INCONCLUSIVE where there is none */
  int32_t sufficient;       /* 0 if the probe has too little detail to reach the threshold */
  uint64_t searched;
  double threshold, review;
  thenar_cuts cuts;          /* for thenar_merge_shards() */
  thenar_compared* compared; /* every print that the matcher saw, best first */
  size_t count;
} thenar_ranking;

/* Filters the prints, screens them unless they are 300 or fewer, compares the shortlist, and decides. Searches may run
 * at once, and beside changes. */
THENAR_API thenar_status thenar_search(const thenar_index* index, const thenar_template* probe,
                                       const thenar_search_options* options, thenar_ranking** ranking);

THENAR_API void thenar_ranking_free(thenar_ranking* ranking);

/* Turns the shards' lists, laid end to end, into the list that one index of all their prints would give. Until then,
 * they also hold the prints that a preview dismissed, with a score of 0. If any print in the result is THENAR_WAITING,
 * search only those with THENAR_LATER_ROUND, put the answers in their places in the shards' lists, and merge again. */
THENAR_API thenar_status thenar_merge_shards(thenar_compared* compared, size_t* count, thenar_cuts cuts);

/* thenar_search() in short. Writes up to `top` candidates, best first, and their number. */
THENAR_API thenar_status thenar_index_search(const thenar_index* index, const thenar_template* probe, size_t top,
                                             int exhaustive, int threads, thenar_candidate* candidates, size_t* found);

/* The least score that is a match among this many prints: a stranger reaches it in under one search in 1,000. */
THENAR_API float thenar_search_threshold(uint64_t prints);

/* The least that is worth an examiner's time: a stranger reaches it in under one search in ten. */
THENAR_API double thenar_search_review(uint64_t prints);

/* A program that keeps its templates in a database can share their summaries between its processes, in one file of
 * segments. A segment never moves, and changes only to gain a print at the file's end or to have one erased. The file
 * is a cache: a writer that finds it damaged or from another release starts it anew. Callers keep writers apart. */

THENAR_API thenar_status thenar_segments_add(const char* path, const uint64_t* ids,
                                             const thenar_template* const* prints, size_t count, int threads);

/* Overwrites every other print with zeros. With `verify`, so it does each that fails a checksum. Sets `held[i]` to
 * whether the file then has the i-th of `kept`. */
THENAR_API thenar_status thenar_segments_keep(const char* path, thenar_ids kept, int verify, uint8_t* held);

/* Makes the index hold the prints of `ids` alone or, with `added`, those beside what it has. It maps them from the
 * file, as far as that is there and sound, and keeps those that thenar_index_add() gave it. Sets `*lacking` to how many
 * it could not find. Only searches may run beside it. */
THENAR_API thenar_status thenar_index_follow(thenar_index* index, const char* path, thenar_ids ids, int added,
                                             size_t* lacking);

typedef struct {
  const uint64_t* ids; /* in the order in which the store is best read */
  const uint64_t* owners;
  size_t count;
  double threshold; /* the least score of a pair that is given to `found` */
  size_t screened;  /* how many others each print is screened against, in place of the core's own choice */
  int32_t threads;
  thenar_store store;
  /* These are called with the store's context. If `progress` returns 0, the call fails. */
  void (*found)(void* context, uint64_t a, uint64_t b, float score);
  int (*progress)(void* context, double share_done);
} thenar_duplicate_options;

/* Finds the pairs of whole prints that match although their owners differ. Each print meets a fixed number of others,
 * so the time grows with their number and not with its square. A pair may be found twice. */
THENAR_API thenar_status thenar_find_duplicates(const thenar_index* index, const thenar_duplicate_options* options);

#ifdef __cplusplus
}
#endif

#endif
