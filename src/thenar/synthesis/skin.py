"""The master pattern of one palm, from which all its impressions are made."""

import functools

import cv2
import numpy as np

from thenar.extraction.minutiae._skeleton import thin
from thenar.extraction.minutiae.candidates import read_minutiae, without_artefacts
from thenar.extraction.minutiae.enhancement import binarise
from thenar.extraction.minutiae.gabor import gabor, kernel_choice
from thenar.synthesis.anatomy import Anatomy, as_xy, heading
from thenar.synthesis.creases import finger_creases, palm_creases
from thenar.synthesis.noise import smooth_noise

ROUNDS = 11
TYPICAL_PERIOD, ARTEFACT_SIZE = 11.0, 0.7  # px, and periods
# Left, top, width and height in the palm frame.
PALM_BOX = (-1312, -1248, 2560, 2464)
FINGER_BOX = (-1312, -3008, 2560, 2560)


def grow_ridges(rng: np.random.Generator, choice: np.ndarray, rounds: int) -> np.ndarray:
    """In the manner of Cappelli's SFinGe: noise, filtered again and again. Minutiae arise where waves meet."""
    pattern = rng.standard_normal(choice.shape, np.float32)
    for _ in range(rounds):
        pattern = np.clip(4 * gabor(pattern, choice, 6.2, 5), -1, 1)
    return gabor(pattern, choice, 4.5, 4)


class Sheet:
    """The ridges and creases of the palm, or of the fingers."""

    def __init__(self, anatomy: Anatomy, rng: np.random.Generator, fingers: bool) -> None:
        left, top, width, height = FINGER_BOX if fingers else PALM_BOX
        self.origin = complex(left, top)
        shape = (height // 2, width // 2)
        grid = self.origin + np.add.outer(1j * np.arange(16, height, 32), np.arange(16, width, 32))
        ridged, pressed = _finger_areas(anatomy) if fingers else _palm_areas(anatomy)
        self.depth = self._depth(pressed, shape)
        self.flow = anatomy.finger_flow if fingers else anatomy.flow
        # Ridges are finest under and on the fingers, and coarsest on the hypothenar.
        period = anatomy.period * (1 + (grid.imag / 5000).clip(-0.12, 0.04) - grid.real / 16000)
        period = (period * (1 + 0.04 * smooth_noise(rng, grid.shape, 9))).clip(9, 14)
        choice = kernel_choice(self.flow(grid), period, self._depth(ridged, shape).repeat(4, 0).repeat(4, 1) > -70)

        self.pattern = grow_ridges(rng, choice, ROUNDS)  # half resolution, ridges positive
        self.creases = np.zeros((height, width), np.uint8)  # 255 where a crease leaves no ink
        (finger_creases if fingers else palm_creases)(self.creases, self.origin, anatomy, rng)
        self._ridged = ridged

    @functools.cached_property
    def minutiae(self) -> np.ndarray:
        """Rows of x, y, direction and kind, in the palm frame."""
        found = read_minutiae(thin(binarise(self.pattern)))
        found = found[without_artefacts(found, np.full(len(found), TYPICAL_PERIOD), ARTEFACT_SIZE)]
        rows = np.column_stack([found.points, found.kind])
        x, y = (rows[:, :2] // 8).astype(int).T
        rows = rows[self._depth(self._ridged, self.pattern.shape)[y, x] > -50]
        rows[:, :2] += as_xy(np.array(self.origin))
        return rows

    def _depth(self, polygons: list[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
        """The signed distance in px into the polygons, on a grid of 8 px."""
        inside = np.zeros((shape[0] // 4, shape[1] // 4), np.uint8)
        for polygon in polygons:
            cv2.fillPoly(inside, [as_xy((polygon - self.origin) / 8).astype(np.int32)], 1)
        return 8 * (cv2.distanceTransform(inside, cv2.DIST_L2, 5) - cv2.distanceTransform(1 - inside, cv2.DIST_L2, 5))


def _palm_areas(anatomy: Anatomy) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Where there are ridges, and where a flat hand presses. Only a writer's palm shows the side of the hand."""
    side = anatomy.outline[anatomy.outline.real < -300]
    return [anatomy.outline, side - 260, side - 130], [anatomy.outline]


def _finger_areas(anatomy: Anatomy) -> tuple[list[np.ndarray], list[np.ndarray]]:
    pads = []
    ring = heading(np.arange(0, 360, 10))
    rounded = np.sign(ring.real) * np.abs(ring.real) ** 0.55 + 1j * np.sign(ring.imag) * np.abs(ring.imag) ** 0.55
    for finger in anatomy.fingers:
        for start, end in [(0.06, 0.34), (0.38, 0.63), (0.67, 1.0)]:
            along = finger.length * ((start + end) + (end - start) * rounded.real) / 2
            pads.append(finger.base + finger.axis * (along + 1j * finger.half_width * rounded.imag))
    return pads, pads
