# The C interface for Cython callers. thenar.h documents it.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t


cdef extern from "thenar.h" nogil:
    const char* THENAR_VERSION
    const float THENAR_DEFAULT_THRESHOLD, THENAR_REVIEW_THRESHOLD
    enum: THENAR_GOOD_QUALITY, THENAR_USABLE_QUALITY, THENAR_USABLE_MINUTIAE
    enum: THENAR_MAX_MINUTIAE, THENAR_MAX_COORDINATE, THENAR_MASK_BLOCK, THENAR_MAX_MASK_BLOCKS
    enum: THENAR_WAVE_NORMAL_SHIFT, THENAR_WAVE_PERIOD_SHIFT, THENAR_WAVE_CLARITY_SHIFT, THENAR_WAVE_LEAST_CELL
    const double THENAR_WAVE_LEAST_PERIOD, THENAR_WAVE_PERIOD_STEP
    enum: THENAR_PPI_UNKNOWN, THENAR_PPI_GIVEN, THENAR_PPI_DECLARED
    enum: THENAR_PPI_TAG, THENAR_PPI_RIDGES, THENAR_PPI_ASSUMED
    enum: THENAR_OTHER, THENAR_ENDING, THENAR_BIFURCATION
    enum: THENAR_UNKNOWN_HAND, THENAR_LEFT, THENAR_RIGHT
    enum: THENAR_UNREGISTERED, THENAR_ROTATION_ONLY, THENAR_FULL_POSE

    ctypedef enum thenar_status:
        THENAR_OK, THENAR_INVALID, THENAR_STALE_INDEX, THENAR_FILE_ERROR, THENAR_NO_MEMORY, THENAR_INTERNAL_ERROR

    ctypedef enum thenar_cause:
        THENAR_OTHER_CAUSE, THENAR_UNREADABLE, THENAR_OVER_LIMIT

    ctypedef enum thenar_verdict:
        THENAR_RECAPTURE, THENAR_USABLE, THENAR_GOOD

    ctypedef enum thenar_decision:
        THENAR_NO_MATCH, THENAR_INCONCLUSIVE, THENAR_REVIEW, THENAR_MATCH

    ctypedef struct thenar_template
    ctypedef struct thenar_matcher
    ctypedef struct thenar_index

    ctypedef struct thenar_minutia:
        double x, y, direction
        int32_t kind, quality

    ctypedef struct thenar_pose:
        int32_t trust, hand
        float rotation, shift_x, shift_y, confidence

    ctypedef struct thenar_mask:
        const uint8_t* blocks
        int32_t columns, rows

    ctypedef struct thenar_source:
        uint32_t width, height
        float ppi
        uint8_t position, quality, ppi_source
        float period
        const char* extractor
        uint16_t revision
        const char* changes
        uint8_t mark

    ctypedef struct thenar_hints:
        float orientation, within
        uint8_t position

    ctypedef struct thenar_view:
        int32_t position
        double ppi

    ctypedef struct thenar_parameter:
        const char* name
        double standard, paper, least, greatest
        const char* meaning

    ctypedef struct thenar_setting:
        const char* name
        double value

    ctypedef struct thenar_result:
        float score, similarity
        int32_t gate, skipped
        size_t pairs

    ctypedef struct thenar_fit:
        float scale
        int32_t mirrored, ridges_checked

    ctypedef struct thenar_pair:
        int32_t a, b

    ctypedef struct thenar_candidate:
        uint64_t id
        float score
        int32_t match

    ctypedef struct thenar_placement:
        double matrix[2][3]
        double x, y
        int32_t mirrored, pairs

    ctypedef struct thenar_ids:
        const uint64_t* first
        size_t count

    ctypedef struct thenar_bytes:
        const void* first
        size_t size

    ctypedef struct thenar_store:
        int (*fetch)(void* context, const uint64_t* ids, size_t count, thenar_bytes* templates) noexcept
        void* context

    ctypedef struct thenar_search_options:
        const thenar_ids* only
        thenar_ids without "except"
        size_t top, shortlist
        double threshold
        int32_t exhaustive, threads
        uint64_t among
        int32_t round
        thenar_store store

    ctypedef struct thenar_compared:
        uint64_t id
        float score, screen_score, preview
        thenar_decision decision
        thenar_placement placement
        int32_t screen_mode, state

    ctypedef struct thenar_cuts:
        uint64_t first_round, most_large, most_small, always_compared
        float least_preview, sure

    ctypedef struct thenar_ranking:
        thenar_decision decision
        int32_t sufficient
        uint64_t searched
        thenar_cuts cuts
        double threshold, review
        thenar_compared* compared
        size_t count

    ctypedef struct thenar_duplicate_options:
        const uint64_t* ids
        const uint64_t* owners
        size_t count, screened
        double threshold
        int32_t threads
        thenar_store store
        void (*found)(void* context, uint64_t a, uint64_t b, float score) noexcept
        int (*progress)(void* context, double share_done) noexcept

    const char* thenar_version()
    const char* thenar_last_error()
    thenar_cause thenar_last_cause()
    thenar_status thenar_active_kernel(const char** name)
    const char* thenar_kernel_at(size_t i)
    thenar_status thenar_use_kernel(const char* name)
    int thenar_available_threads()

    thenar_status thenar_template_create(const thenar_minutia*, size_t count, const thenar_pose*, thenar_template**)
    thenar_status thenar_template_assemble(
        const thenar_minutia*, size_t count, const thenar_pose*, const thenar_mask*, const thenar_source*,
        thenar_template**)
    thenar_status thenar_record_views(const void* bytes, size_t size, thenar_view*, size_t capacity, size_t* count)
    thenar_status thenar_template_from_record(
        const void* bytes, size_t size, size_t view, double ppi, thenar_template**)
    thenar_status thenar_template_load(const void* bytes, size_t size, thenar_template**)
    thenar_status thenar_template_save(const thenar_template*, void* buffer, size_t capacity, size_t* size)
    size_t thenar_template_minutiae(const thenar_template*, thenar_minutia*, size_t capacity)
    thenar_pose thenar_template_pose(const thenar_template*)
    thenar_source thenar_template_source(const thenar_template*)
    thenar_hints thenar_template_hints(const thenar_template*)
    thenar_status thenar_template_with_hints(const thenar_template*, thenar_hints, thenar_template** hinted)
    int thenar_position_shows(int position, int sought)
    void thenar_template_free(thenar_template*)
    thenar_verdict thenar_verdict_of(int quality, size_t minutiae)

    thenar_parameter thenar_parameter_at(size_t i)
    thenar_status thenar_matcher_create(
        const char* preset, const thenar_setting*, size_t count, const char* calibration, thenar_matcher**)
    int thenar_matcher_calibrated_for(const thenar_matcher*, const thenar_template*)
    void thenar_matcher_free(thenar_matcher*)
    thenar_status thenar_compare(
        const thenar_matcher*, const thenar_template* a, const thenar_template* b, int threads,
        thenar_result*, thenar_pair*, size_t capacity)
    thenar_status thenar_compare_with_fit(
        const thenar_matcher*, const thenar_template* a, const thenar_template* b, int threads,
        thenar_result*, thenar_pair*, size_t capacity, thenar_fit*)
    thenar_status thenar_place(
        const thenar_template* a, const thenar_template* b, const thenar_pair*, size_t count, const thenar_fit*,
        thenar_placement*)
    thenar_decision thenar_decide(double score, double threshold, double review, int doubtful)
    thenar_status thenar_sufficient(
        const thenar_matcher*, const thenar_template* a, const thenar_template* b, float threshold, int* sufficient)
    thenar_status thenar_score_matrix(
        const thenar_matcher*, const thenar_template* const* probes, size_t probe_count,
        const thenar_template* const* references, size_t reference_count, int threads, float* scores)

    thenar_status thenar_index_create(const thenar_matcher*, thenar_index**)
    thenar_status thenar_index_load(const thenar_matcher*, const char* path, thenar_index**)
    thenar_status thenar_index_save(const thenar_index*, const char* path)
    thenar_status thenar_index_add(
        thenar_index*, const uint64_t* ids, const thenar_template* const* prints, size_t count, int threads)
    thenar_status thenar_index_remove(thenar_index*, uint64_t id)
    size_t thenar_index_size(const thenar_index*)
    size_t thenar_index_ids(const thenar_index*, uint64_t* ids, size_t capacity)
    thenar_status thenar_index_verify(const thenar_index*, int threads)
    thenar_status thenar_index_search(
        const thenar_index*, const thenar_template* probe, size_t top, int exhaustive, int threads,
        thenar_candidate*, size_t* found)
    size_t thenar_index_older_than(const thenar_index*, int revision)
    void thenar_index_free(thenar_index*)

    thenar_status thenar_search(
        const thenar_index*, const thenar_template* probe, const thenar_search_options*, thenar_ranking**)
    void thenar_ranking_free(thenar_ranking*)
    thenar_status thenar_merge_shards(thenar_compared*, size_t* count, thenar_cuts cuts)
    thenar_status thenar_find_duplicates(const thenar_index*, const thenar_duplicate_options*)
    thenar_status thenar_segments_add(
        const char* path, const uint64_t* ids, const thenar_template* const* prints, size_t count, int threads)
    thenar_status thenar_segments_keep(const char* path, thenar_ids kept, int verify, uint8_t* held)
    thenar_status thenar_index_follow(thenar_index*, const char* path, thenar_ids, int added, size_t* lacking)
    double thenar_search_review(uint64_t prints)
    float thenar_search_threshold(uint64_t prints)
