"""How fit a print is to be matched, and why."""

from dataclasses import dataclass

import cv2
import numpy as np

from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import CELL
from thenar.model.minutiae import Minutiae

HALF_ENOUGH = 10  # reliable minutiae, at which their number halves the quality
UNCLEAR, CLEAR = 0.25, 0.65  # the mean chance that a minutia repeats
FAINT = 2.6  # grey levels of contrast, at which faintness halves the quality
ONE_WAY, BOTH_WAYS = 0.1, 0.25  # the detail along the poorest direction, over that along the richest
SURE = 0.95  # the reader's mean confidence, above which ridges that run one way are no sign of a smear
UNSURE = 0.9
DOUBTFUL = 0.8  # the further the confidence is under it, the less one-sided the detail need be
SMEARED = 0.15  # what a full smear leaves of the quality, which is never enough to be usable
SAMPLE_EVERY = 3  # half-resolution px
NOTABLE_RESIDUE = 0.15  # of the area of the print, whose own faint edges come to less
WORTH_SAYING = 0.7  # a factor below it is given as a reason


@dataclass(frozen=True)
class Assessment:
    quality: int  # from 1 to 100
    reasons: tuple[str, ...]  # what lowers it, worst first, and then what was left out


def assess(ridges: Ridges, minutiae: Minutiae, mark: bool) -> Assessment:
    """The quality is a product of factors from 0 to 1. A mark is faint by nature, and cannot be taken again."""
    repeats = minutiae.quality / 100
    reliable = (repeats**3).sum()
    factors = {
        "it shows few clear minutiae; press more of the skin": reliable / (reliable + HALF_ENOUGH),
        "its ridges are blurred or broken": _ramp(repeats.mean() if len(minutiae) else 0, UNCLEAR, CLEAR),
        "it is smeared; keep the skin still": 1 - (1 - SMEARED) * _smear(ridges),
        "it is faint; clean the platen, or use more ink": 1
        if mark
        else 1 / (1 + (FAINT / ridges.typical_contrast) ** 4),
    }
    reasons = sorted((reason for reason, factor in factors.items() if factor < WORTH_SAYING), key=factors.__getitem__)
    if ridges.residue.sum() >= NOTABLE_RESIDUE * ridges.mask.sum():
        reasons.append("faint ridges beside it were left out as residue of an earlier print; clean the platen")
    return Assessment(max(round(100 * float(np.prod(list(factors.values())))), 1), tuple(reasons))


def _smear(ridges: Ridges) -> float:
    """From 0 to 1. Sliding wipes out the detail along one direction, and leaves streaks that can pass for ridges."""
    detail = ridges.band * ridges.contrast
    sample = np.s_[::SAMPLE_EVERY, ::SAMPLE_EVERY]
    inside = ridges.mask.repeat(CELL, 0).repeat(CELL, 1)[sample]
    slopes = [cv2.Scharr(detail, cv2.CV_32F, *order)[sample][inside] for order in ((1, 0), (0, 1))]
    poorest, richest = np.linalg.eigvalsh(np.cov(slopes))
    confidence = ridges.quality[ridges.mask].mean()
    one_way = 1 - _ramp(poorest / (richest + 1e-9) - max(DOUBTFUL - confidence, 0), ONE_WAY, BOTH_WAYS)
    return one_way * (1 - _ramp(confidence, UNSURE, SURE))


def _ramp(value: float, low: float, high: float) -> float:
    return float(np.clip((value - low) / (high - low), 0, 1))
