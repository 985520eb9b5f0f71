"""What a print's quality means for its user."""

from typing import Literal

Verdict = Literal["good", "usable", "recapture"]
GOOD, USABLE = 50, 20  # the least quality of each
LEAST_MINUTIAE = 8  # of a usable print whose quality is unknown


def verdict_of(quality: int, minutiae: int = LEAST_MINUTIAE) -> Verdict:
    """From a quality of 1 to 100. One of 0 is unknown, which leaves only the number of minutiae to go by."""
    if not quality:
        return "usable" if minutiae >= LEAST_MINUTIAE else "recapture"
    return "good" if quality >= GOOD else "usable" if quality >= USABLE else "recapture"
