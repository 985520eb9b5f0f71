"""Finds M1 and M2: the middles of the valleys beside the index finger and beside the little finger.

Points are complex, x + iy.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.signal import find_peaks

SEARCH_SIZE = 400  # px; the longer side at which the outline is traced
LEAST_RADIUS = 14  # px of the palm, at that size
LEAST_SPAN = 32  # px of the photo between M1 and M2; fewer could show no creases
FINGER_PROMINENCE = 0.1  # of the palm's radius; a finger cut off by a ring or a frame is still a stub
VALLEY_DEPTH = 0.2  # of that radius, inside the hull
WALL_HEIGHT = 0.3  # of that radius; a valley's width is taken this far above its lowest point
SPAN, PATCH = 160, 36  # px between the valleys, and around each, when they are looked at closely
FLOOR_DEPTH = 9  # px at that scale


@dataclass(frozen=True)
class Valleys:
    """With the fingers up, M1 is on the left."""

    m1: complex
    m2: complex
    polarity: int  # 1 for a light hand on a dark ground, else -1
    merit: float


@dataclass(frozen=True)
class Gap:
    """Between two fingers."""

    floor: complex
    depth: float
    width: float


def find_valleys(grey: np.ndarray) -> Valleys | None:
    scale = SEARCH_SIZE / max(grey.shape)
    if min(grey.shape) * scale < 2 * LEAST_RADIUS:
        return None
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    small = cv2.GaussianBlur(small, (0, 0), 1.0)
    # Turning a photo often leaves white corners, which would merge with a light hand on a dark ground.
    corners = cv2.dilate((small >= 254).view(np.uint8), np.ones((7, 7), np.uint8)).view(bool)
    filled = np.where(corners, np.uint8(np.median(small[~corners]) if not corners.all() else 0), small)
    views = [filled, small] if corners.any() else [small]
    found = []
    for rank, levels in enumerate(zip(*map(_levels, views), strict=True)):
        for view, level in zip(views, levels, strict=True):
            found += [valleys for sign in (1, -1) for valleys in _from_outlines((view > level) == (sign > 0), sign)]
        found = [valleys for valleys in found if abs(valleys.m2 - valleys.m1) >= LEAST_SPAN * scale]
        if found and rank >= 2:  # the first three levels always compete
            best = max(found, key=lambda valleys: valleys.merit)
            m1, m2 = ((point + 0.5 + 0.5j) / scale - 0.5 - 0.5j for point in (best.m1, best.m2))
            return Valleys(*_refine(grey, m1, m2, best.polarity), best.polarity, best.merit)
    return None


def _levels(grey: np.ndarray) -> Iterator[float]:
    """Below Otsu's level first, since the edges of a hand are in shade; then others, for other grounds."""

    def otsu(values: np.ndarray) -> float:
        return cv2.threshold(values, 0, 1, cv2.THRESH_OTSU)[0] if values.size else 0

    middle = otsu(grey)
    low, high = otsu(grey[grey <= middle]), otsu(grey[grey > middle])
    yield from ((low + middle) / 2, middle, low, (middle + high) / 2, high)


def _from_outlines(binary: np.ndarray, polarity: int) -> Iterator[Valleys]:
    area = np.count_nonzero
    outlines = cv2.findContours(binary.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)[0]
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:3]:
        if cv2.contourArea(outline) < 3 * LEAST_RADIUS**2:
            return
        left, top, width, height = cv2.boundingRect(outline)
        box, offset = binary[top : top + height, left : left + width], np.array([1 - left, 1 - top], np.int32)
        filled = cv2.drawContours(np.zeros((height + 2, width + 2), np.uint8), [outline + offset], 0, 1, cv2.FILLED)
        hull = cv2.fillConvexPoly(np.zeros_like(filled), cv2.convexHull(outline) + offset, 1)
        inside, gaps = filled[1:-1, 1:-1].view(bool), (hull > filled)[1:-1, 1:-1]
        # A hand is solid and the gaps between its fingers are empty, unlike a blot in some texture.
        if area(box & inside) > 0.93 * area(inside) and area(box & gaps) < 0.12 * area(gaps):
            _, radius, _, centre = cv2.minMaxLoc(cv2.distanceTransform(filled, cv2.DIST_L2, 5))
            if radius >= LEAST_RADIUS:
                yield from _between_four_fingers(outline[:, 0] @ [1, 1j], complex(*(centre - offset)), radius, polarity)


def _between_four_fingers(outline: np.ndarray, centre: complex, radius: float, polarity: int) -> Iterator[Valleys]:
    """Three dips in a row, evenly spaced and on one side of the palm. The thumb's lies farther off."""
    reach = np.abs(outline - centre)
    outline, reach = (np.roll(values, -reach.argmax()) for values in (outline, reach))
    dips, found = find_peaks(-np.append(reach, reach[0]), prominence=FINGER_PROMINENCE * radius)
    hull = cv2.convexHull(np.column_stack([outline.real, outline.imag]).astype(np.float32))
    # A straight side dips towards the centre too, but it lies on the hull.
    gaps = [
        _gap(outline, reach, at, depth, radius)
        for at, depth in zip(dips, found["prominences"], strict=True)
        if cv2.pointPolygonTest(hull, (outline[at].real, outline[at].imag), True) > VALLEY_DEPTH * radius
    ]
    for first in range(len(gaps) if 3 <= len(gaps) <= 12 else 0):
        three = (gaps + gaps)[first : first + 3]
        a, b, c = (gap.floor for gap in three)
        a, c = (a, c) if ((centre - a) / (c - a)).imag > 0 else (c, a)
        span = abs(c - a)
        middle, palm = (b - a) / (c - a), (centre - a) / (c - a)
        if (
            0.7 < span / radius < 1.85
            and abs(middle.real - 0.5) < 0.33
            and -0.3 < middle.imag < 0.3
            and abs(palm.real - 0.5) < 0.55
            and 0.4 < palm.imag < 1.6
        ):
            # Long fingers count most, and then even spacing, and outer valleys that are narrower than a hand's side.
            length = min(*(gap.depth for gap in three), radius) / radius
            spacing = (1 - abs(middle.real - 0.5)) * (1 - abs(middle.imag + 0.1))
            yield Valleys(a, c, polarity, length * spacing / (1 + (max(three[0].width, three[2].width) / radius) ** 2))


def _gap(outline: np.ndarray, reach: np.ndarray, at: int, depth: float, radius: float) -> Gap:
    """A wide valley comes nearest to the palm's centre in a corner, so its floor is taken halfway between its walls."""
    above = np.flatnonzero(np.append(reach, np.inf) >= reach[at] + min(WALL_HEIGHT * radius, 0.9 * depth))
    first, last = above[above < at].max(), min(above[above > at].min(), len(reach) - 1)
    between = outline[first : last + 1]
    floor = between[np.abs(np.abs(between - between[0]) - np.abs(between - between[-1])).argmin()]
    return Gap(floor, depth, abs(between[-1] - between[0]))


def cut(grey: np.ndarray, origin: complex, step: complex, size: tuple[int, int]) -> np.ndarray:
    """The image at origin + step * (column + i row), without aliasing."""
    shrink = int(abs(step))
    if shrink > 1:
        grey = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        origin, step = (origin + 0.5 + 0.5j) / shrink - 0.5 - 0.5j, step / shrink
    matrix = np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]])
    return cv2.warpAffine(
        grey, matrix, size, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )


def _refine(grey: np.ndarray, m1: complex, m2: complex, polarity: int) -> tuple[complex, complex]:
    """Look at each valley upright and at one scale, so that the photo's own turn and scale drop out."""
    for _ in range(3):
        step = (m2 - m1) / SPAN
        strip = cut(grey, m1 - step * PATCH * (1 + 1j), step, (SPAN + 2 * PATCH + 1, 2 * PATCH + 1))
        strip = cv2.GaussianBlur(strip if polarity > 0 else 255 - strip, (0, 0), 1.5)
        m1, m2 = m1 + step * _floor(strip[:, : 2 * PATCH + 1]), m2 + step * _floor(strip[:, SPAN:])
    return m1, m2


def _floor(patch: np.ndarray) -> complex:
    """The middle of the floor of the gap that opens above the patch's centre, from that centre."""
    ground, skin = (
        np.quantile(patch[: PATCH + 4, PATCH - 16 : PATCH + 17], 0.04),
        np.median(patch[PATCH + 6 :]),
    )
    lightness = (patch - ground) / max(skin - ground, 1)
    # A finger in shade can join two gaps, and the floor then found is the neighbour's. A darker level parts them.
    shifts = []
    for level in (0.42, 0.3, 0.2):
        shifts.append(shift := _floor_below(lightness, level))
        if abs(shift.real) < 0.6 * PATCH and abs(shift) < 0.8 * PATCH:
            return shift
    # A far floor that no level moves is that of one wide valley.
    return shifts[0] if abs(shifts[0] - shifts[-1]) < FLOOR_DEPTH / 2 else 0


def _floor_below(lightness: np.ndarray, level: float) -> complex:
    gap = np.clip(0.5 + 5 * (level - lightness), 0, 1)
    _, labels = cv2.connectedComponents((gap > 0.5).view(np.uint8), connectivity=4)
    near = np.bincount(labels[PATCH - 16 : PATCH + 4, PATCH - 10 : PATCH + 11].ravel(), minlength=2)[1:]
    if not near.any():
        return 0
    gap *= cv2.dilate((labels == 1 + near.argmax()).view(np.uint8), None)
    # The floor is where the gap has a small fixed area below it, which a shadowed crease hardly moves.
    rows = np.arange(len(gap))
    floor = float(np.interp(-25, -gap.sum(1)[::-1].cumsum()[::-1], rows))
    weight = gap * np.clip(1 - (floor - rows) / FLOOR_DEPTH / 2, 0, 1)[:, None]
    return complex(weight.sum(0) @ rows / max(weight.sum(), 1e-9) - PATCH, floor - PATCH)
