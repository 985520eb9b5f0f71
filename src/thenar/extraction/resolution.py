"""Settling an image's resolution, with its ridges as the ruler."""

from collections.abc import Sequence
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
LEAST_SIDE, PALM_SIDE = 64, 1000  # px at 500 ppi
FINEST_UNENLARGED = 6.2  # px at 500 ppi; closer ridges crowd their minutiae, so that strangers would score too high
SCALES = (1, 0.56, 0.31, 0.17)  # ridges 6 to 90 px apart can be read at one of them
MOST_ENLARGED = 2048**2  # px
SURENESS = 8  # the power of the quality by which a block counts
USUAL = 2  # see `_credit`


class Periods(NamedTuple):
    """The ridge periods of one kind of print, in px at 500 ppi."""

    least: float
    fine: float  # from here to `coarse` is usual
    typical: float
    coarse: float
    greatest: float


class Glance(NamedTuple):
    """A quick reading of an image at some scale."""

    ridges: Ridges
    scale: float
    sure_skin: float  # for choosing among readings of one image


FINGER = Periods(5.8, 6.9, 9.0, 13.5, 14.6)
PALM = Periods(5.8, 8.0, 11.5, 13.5, 15.5)  # with room for one scanned 15% too large


def to_standard(image: np.ndarray, ppi: float) -> np.ndarray:
    """The image at 500 ppi."""
    if ppi < LEAST_PPI:
        raise ResolutionError(f"{ppi:g} ppi is too coarse to show minutiae; scan the print at 500 ppi")
    return rescale(image, PPI / ppi)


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
    stated = None if tag in EDITORS_TAGS else tag
    unconfirmed: tuple[float, PpiSource] = (stated, "tag") if stated else (PPI, "assumed")
    glimpsed = measure_period(image)
    if glimpsed and (settled := _borne_out(image, glimpsed, tag)):
        return settled
    if stated and (not glimpsed or enlargement(glimpsed, stated) > 1):
        return unconfirmed

    # The spectrum misses faint ridges, and may have found the period of a ruler, of creases or of a ground.
    too_fine = glimpsed is not None and glimpsed < FINGER.least
    seen = glance(image, (2, *SCALES) if too_fine and image.size <= MOST_ENLARGED else SCALES)
    period = typical_period(seen.ridges) / seen.scale if seen else glimpsed if too_fine else None
    if not period:  # with no ridges to go by, extraction will say so
        return unconfirmed
    if settled := _borne_out(image, period, tag):
        return settled
    if mark and _credit(image, typical_period(analyse(image, mark=True)), PPI) == USUAL:
        return unconfirmed
    expected = _expected(image, PPI * period / FINGER.typical)
    least, likely, most = (
        round(PPI * period / usual, -1) for usual in (expected.greatest, expected.typical, expected.fine)
    )
    doubted = f"{tag:g} or 500" if tag and tag != PPI else "500"
    raise ResolutionError(
        f"the resolution is not stated reliably, and the ridges suggest about {likely:.0f} ppi ({least:.0f} to "
        f"{most:.0f}) rather than {doubted}; give the true figure with " + setting("ppi")
    )


def enlargement(period: float, ppi: float) -> int:
    """How many times a child's ridges, `period` px apart at this resolution, are enlarged to be like an adult's."""
    return next((times for times in (2, 4) if ppi / times >= LEAST_PPI and _is_childs(period * PPI / ppi, times)), 1)


def _is_childs(period: float, times: int) -> bool:
    return FINEST_UNENLARGED <= period * times < 2 * FINEST_UNENLARGED


def _borne_out(image: np.ndarray, period: float, tag: float | None) -> tuple[float, PpiSource] | None:
    default = _credit(image, period, PPI)
    tagged = _credit(image, period, tag) if tag else 0
    if tag in EDITORS_TAGS and default:
        return (tag, "ridges") if tag and tagged > default else (PPI, "assumed")
    if tag and tagged and tagged >= default:
        confirmed = tagged > default or abs(tag / PPI - 1) < HARMLESS
        return tag, "tag" if confirmed else "assumed"
    return (PPI, "assumed") if default else None


def glance(image: np.ndarray, scales: Sequence[float], outline: np.ndarray | None = None) -> Glance | None:
    """The reading at whichever scale shows most sure skin, if any shows some."""
    glances = []
    for scale in scales:
        if min(image.shape) * scale < LEAST_SIDE:
            continue
        ridges = analyse(rescale(image, scale), region=None if outline is None else rescale(outline, scale))
        if ridges.mask.any():
            glances.append(Glance(ridges, scale, (ridges.quality[ridges.mask] ** SURENESS).sum() / scale))
    return max(glances, key=lambda seen: seen.sure_skin, default=None)


def fits_500(period: float | None) -> bool:
    return PALM.least <= (period or 0) <= PALM.greatest


def _credit(image: np.ndarray, period: float, ppi: float) -> int:
    """At this resolution, ridges with this period are impossible (0), rare (1) or usual (2)."""
    period *= PPI / ppi
    expected = _expected(image, ppi)
    return (expected.least <= period <= expected.greatest) + (expected.fine <= period <= expected.coarse)


def _expected(image: np.ndarray, ppi: float) -> Periods:
    return PALM if min(image.shape) * PPI / ppi >= PALM_SIDE else FINGER


def rescale(image: np.ndarray, factor: float) -> np.ndarray:
    if factor == 1:
        return image
    width, height = (max(round(side * factor), 1) for side in image.shape[1::-1])
    check_size(width, height)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)
