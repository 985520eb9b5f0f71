"""One print as a file holds it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from thenar.model.template import PpiSource, Template

AMBIGUOUS = {*range(480, 701), 1000}  # pixels a centimetre; 1000 could also mean units of 10 µm
SQUARE = 0.02  # resolutions that differ by less are one
LATENT_FINGER, LATENT_PALM, LATENT_SKIN, UNKNOWN_IMPRESSION = 4, 12, 36, 29  # impression types
LATENT_IMPRESSIONS = {*range(4, 8), *range(12, 16), *range(32, 40)}  # of a finger, a palm, a sole and unknown skin


class Box(NamedTuple):
    """Part of an image, in its square pixels."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Markup:
    """What an examiner said of a print. A template has no place for it, but a conversion must pass it on."""

    latent: bool = False
    positions: tuple[tuple[str, ...], ...] = ()  # each that it may be: its code, then any segment and off-centre code
    orientation: tuple[int, int] | None = None  # degrees counter-clockwise from upright, and their uncertainty


@dataclass(frozen=True)
class Record:
    """An image, minutiae, or both. Each is decoded only when called for. Resolutions are those across."""

    pixels: Callable[[], np.ndarray] | None = None  # 8-bit grey, or RGB where the image has colour
    template: Callable[[float | None], Template] | None = None  # takes the ppi that the user gave, if any
    declared_ppi: float | None = None  # by a biometric format, which is believed
    tagged_ppi: float | None = None  # by an ordinary image, which is often wrong
    position: int = 0
    aspect: float = 1  # the resolution across, over that down
    region: Callable[[tuple[int, ...], float], np.ndarray | None] | None = None  # from the square pixels' shape and ppi
    markup: Markup = field(default_factory=Markup)
    remark: str = ""  # tells it from another reading of the same record
    mirrored: bool = False  # whether `pixels` and `template` flip what is stored, left to right
    size: tuple[int, int] = (0, 0)  # the image's stored width and height, from its header
    format: str = ""  # the file's
    ppi_source: PpiSource = "declared"  # of `declared_ppi`, which a finger takes from the image that it was cut from
    missing: str = ""  # why the record says that there is no print, or only part of one
    missing_fingers: frozenset[int] = frozenset()  # that a slap lacks
    segments: tuple[tuple[int, Box], ...] = ()  # each finger's position and place, where a slap's record gives them

    def at_position(self, position: int) -> "Record":
        read = self.template
        template = (lambda ppi: read(ppi).with_position(position)) if read else None
        return replace(self, position=position, template=template)


def aspect_of(across: float | None, down: float | None) -> float:
    return across / down if across and down and abs(across / down - 1) > SQUARE else 1


def nominal_ppi(ppi: float) -> float | None:
    """Formats that count in whole pixels a centimetre cannot say 500 or 1000 exactly. None for nonsense."""
    if not 50 <= ppi <= 10000:
        return None
    nearest = 500 * round(ppi / 500)
    return nearest if abs(ppi - nearest) < 0.006 * ppi else ppi


def metric_ppi(per_centimetre: int) -> float | None:
    """Some writers put pixels an inch here. No scanner has 1,270 ppi, but the figures near it could mean either."""
    if per_centimetre == 500:
        return 500
    return None if per_centimetre in AMBIGUOUS else nominal_ppi(2.54 * per_centimetre)


def scaled_ppi(unit: int, scale: int) -> float | None:
    """From ANSI/NIST-ITL's scale unit (0 none, 1 inch, 2 centimetre) and scale."""
    return {1: nominal_ppi(scale), 2: metric_ppi(scale)}.get(unit)
