"""Extraction that runs alike on this release and on 0.2.0, so that one yardstick measures both."""

import inspect

import thenar

HAS_MARK_MODE = "mark" in inspect.signature(thenar.extract).parameters


def read(source, mark=False, **options):
    """The template, or None where no ridges were found. 0.2.0 reads a mark as it reads a print."""
    if HAS_MARK_MODE:
        options["mark"] = mark
    try:
        return thenar.extract(source, **options)
    except thenar.NoRidgesError:
        return None


def score(first, second):
    return 0.0 if first is None or second is None else thenar.compare(first, second).score
