"""Scores two saved templates from Cython. build_scorer.py builds it."""

from thenar.libthenar cimport *


def score(bytes first, bytes second):
    cdef thenar_template* a = NULL
    cdef thenar_template* b = NULL
    cdef thenar_result result
    try:
        check(thenar_template_load(<const char*>first, len(first), &a))
        check(thenar_template_load(<const char*>second, len(second), &b))
        check(thenar_compare(NULL, a, b, 1, &result, NULL, 0))
        return result.score
    finally:
        thenar_template_free(a)
        thenar_template_free(b)


cdef check(thenar_status status):
    if status != THENAR_OK:
        raise ValueError(thenar_last_error().decode())
