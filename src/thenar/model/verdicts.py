"""What a print's quality means for its user."""

from typing import Literal, get_args

from thenar import _core

Verdict = Literal["recapture", "usable", "good"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)  # in the core's order
GOOD, USABLE = _core.GOOD_QUALITY, _core.USABLE_QUALITY  # the least quality of each
LEAST_MINUTIAE = _core.USABLE_MINUTIAE  # of a usable print whose quality is unknown


def verdict_of(quality: int, minutiae: int = LEAST_MINUTIAE) -> Verdict:
    """From a quality of 1 to 100. One of 0 is unknown, which leaves only the number of minutiae to go by."""
    return VERDICTS[_core.verdict_of(quality, minutiae)]
