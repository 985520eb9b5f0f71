"""The part of an image that a user wants read: a polygon or a mask."""

import hashlib
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from thenar import _core
from thenar.base.errors import ThenarError, UnreadableError, naming
from thenar.base.messages import setting
from thenar.formats.images import grey_pixels, is_pil_image, open_image, squared
from thenar.formats.reading import Source, name_of, read_bytes
from thenar.formats.record import Record
from thenar.model.template import Template

if TYPE_CHECKING:
    from PIL.Image import Image as PilImage

FARTHEST_CORNER = 10 * _core.MAX_COORDINATE  # px
MOST_CORNERS = 99  # of the outline that a template and an Extended Feature Set keep
MOST_PARTS = 8  # of a mask that is traced, holes included
MOST_GREY = 0.1  # of a mask image's pixels; with more that are neither dark nor light, it is a picture


@dataclass(frozen=True, eq=False)
class Region:
    """It lies on the image as that is stored, before its pixels are made square."""

    values: np.ndarray  # a polygon's corners as float rows of x and y, or a mask as a bool for each pixel

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        """Empty for a mask."""
        return () if self.values.dtype == bool else tuple(map(tuple, self.values.tolist()))

    def digest(self) -> bytes:
        return hashlib.sha256(repr(self.values.shape).encode() + self.values.tobytes()).digest()

    def outline(self, shape: tuple[int, ...], aspect: float) -> np.ndarray:
        """1 inside and 0 outside, for an image whose square pixels have this shape."""
        from PIL import Image, ImageDraw

        size = f"{shape[1]} x {round(shape[0] / aspect)} px"
        if self.values.dtype == bool:
            outline = squared(self.values.astype(np.uint8), aspect)
            if outline.shape != shape:
                height, width = self.values.shape
                raise ThenarError(
                    f"the region's mask is {width} x {height} px; it must be shaped like the image, {size}"
                )
            return outline
        canvas = Image.new("L", (shape[1], shape[0]))
        ImageDraw.Draw(canvas).polygon((self.values * (1, aspect)).round().ravel().tolist(), fill=1)
        if not canvas.getbbox():
            raise ThenarError(f"the region lies outside the image, which is {size}; give x and y in its own pixels")
        return np.asarray(canvas)


def outline_of(record: Record, region: Region | None, template: Template) -> np.ndarray:
    """The corners of what is read of a record, in the template's source pixels. The user's region wins."""
    width, height = template.size
    if region is None:
        inside = record.region((height, width), template.ppi) if record.region else None
        return np.zeros((0, 2)) if inside is None else _traced(inside)
    if 0 < len(region.corners) <= MOST_CORNERS:
        corners = region.values * (1, record.aspect)
    else:
        corners = _traced(region.outline((height, width), record.aspect))
    return corners * (-1, 1) + (width - 1, 0) if record.mirrored else corners


def _traced(inside: np.ndarray) -> np.ndarray:
    """One polygon around the true pixels. It goes out from its first corner to each further part or hole, and back."""
    import cv2

    contours, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    contours = sorted(contours, key=cv2.contourArea, reverse=True)[:MOST_PARTS]
    tolerance = 1.0  # px
    while True:
        first, *others = (cv2.approxPolyDP(contour, tolerance, closed=True)[:, 0] for contour in contours)
        corners = np.vstack([first, *(np.vstack([first[:1], part, part[:1], first[:1]]) for part in others)])
        if len(corners) <= MOST_CORNERS:
            return corners if len(corners) >= 3 else cv2.boxPoints(cv2.minAreaRect(corners))
        tolerance *= 1.5


RegionLike: TypeAlias = Region | Source | ArrayLike


def as_region(given: RegionLike) -> Region:
    """From rows of x and y, an array that is true inside, or an image that is white inside."""
    if isinstance(given, Region):
        return given
    if isinstance(given, str | os.PathLike | bytes) or is_pil_image(given):
        with naming(f"the region, {name_of(given)}", UnreadableError):
            content = read_bytes(given) if isinstance(given, str | os.PathLike) else given
            return _mask(_white_part(open_image(content) if isinstance(content, bytes) else content))
    try:
        values = np.asarray(given)
    except ValueError:  # rows of unequal length
        values = np.array(None)
    if values.ndim != 2 or values.dtype.kind not in "buif":
        raise ThenarError("the region must be a polygon's corners as rows of x and y, or a mask shaped like the image")
    return _polygon(values.astype(float)) if values.shape[1] == 2 else _mask(values != 0)


def parse_polygon(text: str) -> list[tuple[float, float]]:
    try:
        corners = [corner.split(",") for corner in ",".join(map(str.strip, text.split(","))).split()]
        return [(float(x), float(y)) for x, y in corners]
    except ValueError:
        raise ThenarError(setting("region") + f' is {text[:40]!r}; give its corners as "X,Y X,Y X,Y ..."') from None


def _polygon(corners: np.ndarray) -> Region:
    if not (np.abs(corners) <= FARTHEST_CORNER).all():
        raise ThenarError("a corner of the region is not a place in an image; give x and y in the image's pixels")
    if len(corners) < 3 or np.linalg.matrix_rank(corners - corners[0]) < 2:
        raise ThenarError("the region encloses nothing; give at least three corners that are not in a line")
    return Region(corners)


def _mask(inside: np.ndarray) -> Region:
    if not inside.any():
        raise ThenarError("the region is empty; its mask must be true, or white, where the print is")
    return Region(inside)


def _white_part(image: "PilImage") -> np.ndarray:
    grey = grey_pixels(image)
    if image.has_transparency_data and np.asarray(image.convert("RGBA"))[..., 3].min() < 128:
        raise ThenarError("it has transparent parts, which could mean inside or outside; save it as white on black")
    white = int(grey.max())
    if ((grey > white / 4) & (grey < 3 * white / 4)).mean() > MOST_GREY:
        raise ThenarError("it has many shades, so it is no mask; paint the print white and the rest black")
    return grey > white / 2
