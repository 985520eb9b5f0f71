"""The square of palm that is described and compared."""

from dataclasses import dataclass

import cv2
import numpy as np

from thenar.errors import NoRidgesError, ThenarError, naming
from thenar.formats import Source, name_of, read_records
from thenar.hand.valleys import cut, find_valleys

SIZE = 128  # px a side
SIDE, DROP = 1.15, 0.2  # the square's side, and its distance below M1 and M2, as shares of their distance
SCAN_SIDE = 1280  # px at 500 ppi
LEAST_SCAN_SIDE = 1400
LEAST_SIDE = 32
LEAST_TEXTURE = 0.25  # grey levels


class NoHandError(ThenarError):
    """The image shows no hand."""


@dataclass(frozen=True)
class Region:
    pixels: np.ndarray  # 128 x 128, fingers up
    corners: np.ndarray  # x and y in the source: top left, top right, bottom right, bottom left


def find_region(source: Source, *, roi: bool = False) -> Region:
    """Cut the region from a photo of a hand, or from a 500 ppi scan of a palm.

    With `roi`, the source is a region that is already cut.
    """
    with naming(name_of(source)):
        record, *others = read_records(source)
        if others or not record.pixels:
            raise ThenarError("it is not one image; give a photo of one hand")
        grey = record.pixels()
        if min(grey.shape) < LEAST_SIDE:
            raise NoHandError(f"no hand was found in so few pixels; give at least {LEAST_SIDE} a side")
        region = _whole(grey) if roi else _from_scan(grey) or _from_photo(grey)
        pixels = region.pixels.astype(np.float32)
        if np.abs(pixels - cv2.GaussianBlur(pixels, (0, 0), 3)).mean() < LEAST_TEXTURE:
            raise NoHandError("no hand was found: the region is blank; give a photo in which the creases show")
        return region


def _square(grey: np.ndarray, corner: complex, side: complex) -> Region:
    corners = corner + side * np.array([0, 1, 1 + 1j, 1j])
    pixels = cut(grey, corner + side * (0.5 + 0.5j) / SIZE, side / SIZE, (SIZE, SIZE))
    return Region(pixels, np.column_stack([corners.real, corners.imag]))


def _whole(grey: np.ndarray) -> Region:
    height, width = grey.shape
    pixels = cv2.resize(grey, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    return Region(pixels, np.array([(0, 0), (width, 0), (width, height), (0, height)], float))


def _from_photo(grey: np.ndarray) -> Region:
    valleys = find_valleys(grey)
    if not valleys:
        raise NoHandError(
            "no hand was found; show an open palm with the fingers apart on a plain ground, "
            "or give --roi for a region that is already cut"
        )
    span = valleys.m2 - valleys.m1
    return _square(grey, valleys.m1 + span * complex((1 - SIDE) / 2, DROP), span * SIDE)


def _from_scan(grey: np.ndarray) -> Region | None:
    """A scan has no fingers to go by, but it has ridges, and so a pose."""
    if min(grey.shape) < LEAST_SCAN_SIDE:
        return None
    from thenar.inputs import register
    from thenar.ridges.resolution import fits_500, measure_period

    if not fits_500(measure_period(grey)):
        return None
    try:
        pose = register(grey, ppi=500)
    except NoRidgesError:
        return None
    if not pose or pose.trust != "full":
        return None
    left, right = pose.to_image(np.array([(-1, -1), (1, -1)]) * SCAN_SIDE / 2) @ [1, 1j]
    # Creases are light in a scan and dark in a photo.
    return _square(255 - grey, left, right - left)
