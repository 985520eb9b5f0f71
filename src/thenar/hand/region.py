"""The square of palm that is described and compared."""

import hashlib
from dataclasses import dataclass, replace

import cv2
import numpy as np

from thenar.base.errors import NoRidgesError, ResolutionError, ThenarError, UnreadableError, naming
from thenar.base.messages import api, setting
from thenar.formats.images import as_grey, squared
from thenar.formats.reading import Source, name_of, read_records
from thenar.formats.record import Record
from thenar.hand.valleys import cut, find_valleys
from thenar.model.pose import Pose
from thenar.model.template import PPI

SIZE = 128  # px a side
RIDGE_SIZE = 512  # px a side, at which a scan's region shows its ridges
SIDE, DROP = 1.15, 0.2  # the square's side, and its distance below M1 and M2, as shares of their distance
SCAN_SIDE = 1280  # px at 500 ppi
LEAST_SCAN_SIDE = 1400
MID_GREY = 128  # a scan is mostly lighter, as its ground is white
CLEAR_VALLEYS = 0.4  # the merit that whole fingers pass, and the edge of a print does not
LEAST_SIDE = 32
LEAST_TEXTURE = 0.25  # grey levels


class NoHandError(ThenarError):
    """The image shows no hand."""

    kind = "no_hand"


@dataclass(frozen=True)
class Region:
    pixels: np.ndarray  # 128 x 128, fingers up
    corners: np.ndarray  # x and y in the source: top left, top right, bottom right, bottom left
    ridges: np.ndarray | None = None  # 512 x 512: the same square, for a scan
    source: str = ""  # a digest of the image, however it was cut

    @property
    def finest(self) -> np.ndarray:
        return self.pixels if self.ridges is None else self.ridges


@dataclass(frozen=True)
class _Scan:
    pixels: np.ndarray
    ppi: float
    pose: Pose | None
    trouble: str  # what to say if there is no pose


def find_region(source: Source, *, roi: bool = False, ppi: float | None = None) -> Region:
    """Cut the region from a photo of a hand, or from a scan of a palm.

    With `roi`, the source is a region that is already cut. `ppi` is a scan's resolution, in place of its tag.

    Examples
    --------
    >>> model = thenar.hand.Model()
    >>> model.enroll("ann", [thenar.hand.find_region("hand.png")])
    1
    >>> model.identify(thenar.hand.find_region("hand.png"))[0].identity
    'ann'
    """
    with naming(name_of(source), UnreadableError):
        record, *others = read_records(source)
        if others or not record.pixels:
            raise ThenarError("it is not one image; give a photo of one hand")
        grey = as_grey(record.pixels())
        if min(grey.shape) < LEAST_SIDE:
            raise NoHandError(f"no hand was found in so few pixels; give at least {LEAST_SIDE} a side")
        region = _whole(grey) if roi else _cut(grey, replace(record, declared_ppi=ppi or record.declared_ppi))
        pixels = region.pixels.astype(np.float32)
        if np.abs(pixels - cv2.GaussianBlur(pixels, (0, 0), 3)).mean() < LEAST_TEXTURE:
            raise NoHandError("no hand was found: the region is blank; give a photo in which the creases show")
        return replace(region, source=hashlib.sha256(grey[::4, ::4].tobytes()).hexdigest()[:32])


def _cut(grey: np.ndarray, record: Record) -> Region:
    """A scan has no fingers to go by, but it has ridges, and so a pose."""
    scan = _register(grey, record)
    if scan and scan.pose and scan.pose.trust == "full":
        return _from_scan(scan, scan.pose, record.aspect)
    valleys = find_valleys(grey)
    # The ragged edge of a print has shallow dips that would pass for valleys.
    inked = scan is not None and np.median(grey[::8, ::8]) > MID_GREY
    if valleys and (not inked or valleys.merit > CLEAR_VALLEYS):
        span = valleys.m2 - valleys.m1
        return _square(grey, valleys.m1 + span * complex((1 - SIDE) / 2, DROP), span * SIDE)
    if scan and scan.pose:  # its centre is in doubt, but the confirmation tries many shifts
        return _from_scan(scan, scan.pose, record.aspect)
    if scan and inked:
        raise NoHandError("no hand was found: it shows ridges, but " + scan.trouble)
    raise NoHandError(
        "no hand was found; show an open palm with the fingers apart on a plain ground, "
        "or give " + setting("roi", True) + " for a region that is already cut"
    )


def _pixels(grey: np.ndarray, corner: complex, side: complex, size: int) -> np.ndarray:
    return cut(grey, corner + side * (0.5 + 0.5j) / size, side / size, (size, size))


def _square(grey: np.ndarray, corner: complex, side: complex) -> Region:
    corners = corner + side * np.array([0, 1, 1 + 1j, 1j])
    return Region(_pixels(grey, corner, side, SIZE), np.column_stack([corners.real, corners.imag]))


def _whole(grey: np.ndarray) -> Region:
    height, width = grey.shape
    pixels = cv2.resize(grey, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
    return Region(pixels, corners, grey if _is_region_of_scan(grey) else None)


def _is_region_of_scan(grey: np.ndarray) -> bool:
    """As `thenar hand roi` saves one."""
    if grey.shape != (RIDGE_SIZE, RIDGE_SIZE):
        return False
    from thenar.extraction.period import measure_period
    from thenar.extraction.resolution import fits_500

    return fits_500(measure_period(cv2.resize(grey, (SCAN_SIDE, SCAN_SIDE), interpolation=cv2.INTER_CUBIC)))


def _register(grey: np.ndarray, record: Record) -> _Scan | None:
    """None for an image that is too small to be the scan of a palm, or that shows no ridges."""
    if min(grey.shape) < LEAST_SCAN_SIDE:
        return None
    from thenar.extraction.inputs import register
    from thenar.extraction.period import measure_period
    from thenar.extraction.resolution import settle_ppi

    if not measure_period(grey):
        return None
    pixels = squared(grey, record.aspect)
    try:
        ppi = record.declared_ppi or settle_ppi(pixels, record.tagged_ppi)[0]
        pose = register(pixels, ppi=ppi)
    except NoRidgesError:
        return None
    except ResolutionError:
        return _Scan(pixels, PPI, None, "not at a known resolution; tag the scan with it, or resample it to 500 ppi")
    advice = api("Gallery.enroll") + " and " + api("Gallery.search") + " take part of one"
    return _Scan(pixels, ppi, pose, "no whole palm; " + advice)


def _from_scan(scan: _Scan, pose: Pose, aspect: float) -> Region:
    left, right = pose.to_image(np.array([(-1, -1), (1, -1)]) * SCAN_SIDE / 2) @ [1, 1j] * (scan.ppi / PPI)
    negative = 255 - scan.pixels  # creases are light in a scan and dark in a photo
    square = _square(negative, left, right - left)
    return Region(square.pixels, square.corners / (1, aspect), _pixels(negative, left, right - left, RIDGE_SIZE))
