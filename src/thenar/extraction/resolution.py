"""Settling an image's resolution, with its ridges as the ruler."""

from typing import NamedTuple

import cv2
import numpy as np

from thenar.base.errors import ResolutionError
from thenar.base.messages import setting
from thenar.extraction.period import measure_period
from thenar.extraction.ridges.analysis import Ridges, analyse
from thenar.formats.images import check_size
from thenar.model.template import PPI, PpiSource

LEAST_PPI = 200  # below it, ridges are under 4 px apart
EDITORS_TAGS = (200, 220, 240, 300, 350)  # which cameras and editors write, whatever the picture shows
HARMLESS = 0.05  # an error of scale that matching absorbs
PALM_SIDE = 1000  # px at 500 ppi


class Periods(NamedTuple):
    """The ridge periods of one kind of print, in px at 500 ppi."""

    least: float
    fine: float  # from here to `coarse` is usual
    typical: float
    coarse: float
    greatest: float


FINGER = Periods(5.8, 6.9, 9.0, 13.5, 14.6)
PALM = Periods(5.8, 8.0, 11.5, 13.5, 15.5)  # with room for one scanned 15% too large


def to_standard(image: np.ndarray, ppi: float) -> np.ndarray:
    """The image at 500 ppi."""
    if ppi < LEAST_PPI:
        raise ResolutionError(f"{ppi:g} ppi is too coarse to show minutiae; scan the print at 500 ppi")
    return _rescale(image, PPI / ppi)


def typical_period(ridges: Ridges) -> float:
    """The print's ridge period in px, or 0 with no ridges. Mates share it, so the ratio of two is a scale."""
    period = ridges.period[ridges.mask]
    weight = ridges.quality[ridges.mask]
    if not weight.any():
        return 0
    # The middle of the range, without the creases and the wide ridges at the edges that one impression may lack.
    low, high = np.quantile(period, [0.1, 0.9], weights=weight, method="inverted_cdf")
    return float(np.exp(np.average(np.log(period.clip(low, high)), weights=weight)))


def settle_ppi(image: np.ndarray, tag: float | None, mark: bool = False) -> tuple[float, PpiSource]:
    """The tag or 500, whichever the ridges bear out, and the reason for it. An image that fits neither is refused."""
    tag = tag if tag and tag >= LEAST_PPI else None
    period = measure_period(image)
    if not period:  # with no ridges to go by, extraction will say so
        return _without_ridges(tag)

    default = _credit(image, period, PPI)
    tagged = _credit(image, period, tag) if tag else 0
    if tag in EDITORS_TAGS and default:
        return (tag, "ridges") if tag and tagged > default else (PPI, "assumed")
    if tag and tagged and tagged >= default:
        borne_out = tagged > default or abs(tag / PPI - 1) < HARMLESS
        return tag, "tag" if borne_out else "assumed"
    if default:
        return PPI, "assumed"

    estimate = PPI * period / _expected(image, PPI * period / FINGER.typical).typical
    # The period may be that of creases or lettering, or of the fine pattern of a mark's ground.
    if estimate > PPI and not analyse(_rescale(image, PPI / estimate)).mask.any():
        return _without_ridges(tag)
    if mark and estimate < PPI and analyse(image, mark=True).mask.any():
        return _without_ridges(tag)
    raise ResolutionError(
        f"the resolution is not stated reliably, and the ridges suggest about {round(estimate, -1):.0f} ppi "
        f"rather than {f'{tag:g} or ' if tag and tag != PPI else ''}500; give the true figure with " + setting("ppi")
    )


def fits_500(period: float | None) -> bool:
    return PALM.least <= (period or 0) <= PALM.greatest


def _without_ridges(tag: float | None) -> tuple[float, PpiSource]:
    return (tag, "tag") if tag and tag not in EDITORS_TAGS else (PPI, "assumed")


def _credit(image: np.ndarray, period: float, ppi: float) -> int:
    """At this resolution, ridges with this period are impossible (0), rare (1) or usual (2)."""
    period *= PPI / ppi
    expected = _expected(image, ppi)
    return (expected.least <= period <= expected.greatest) + (expected.fine <= period <= expected.coarse)


def _expected(image: np.ndarray, ppi: float) -> Periods:
    return PALM if min(image.shape) * PPI / ppi >= PALM_SIDE else FINGER


def _rescale(image: np.ndarray, factor: float) -> np.ndarray:
    if factor == 1:
        return image
    width, height = (max(round(side * factor), 1) for side in image.shape[::-1])
    check_size(width, height)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)
