"""Minutiae with no image, in a few milliseconds, for tests at scale."""

import functools
from dataclasses import replace

import cv2
import numpy as np

from thenar.model.minutiae import Minutiae
from thenar.model.pose import Hand
from thenar.model.template import BLOCK, FIRST_EXTRACTOR, Template
from thenar.synthesis.anatomy import as_xy, draw_anatomy
from thenar.synthesis.noise import smooth_noise
from thenar.synthesis.palm import MAX_ROTATION
from thenar.synthesis.pressing import Pressing, hollow

FLOWS = 512  # ridge flows are slow to draw, so palms share them; that only makes strangers more alike
CELL, CELLS = 32, 72
GRID = np.add.outer(1j * np.arange(CELLS), np.arange(CELLS)) * CELL - (1 + 1j) * (CELLS - 1) * CELL / 2
DENSITY = 1 / 2300  # true minutiae for each square px
# Together these leave 55% of a print's minutiae paired within the overlap, as in the real pair.
FOUND, FALSE_SHARE = 0.72, 0.27
POSITION_NOISE, DIRECTION_NOISE, KIND_SWAPS = 2.2, np.radians(5), 0.2
POSE_NOISE, SHIFT_NOISE = np.radians(2), 30  # what registration is out by


@functools.lru_cache(maxsize=FLOWS)
def _ground(number: int) -> tuple[np.ndarray, np.ndarray]:
    """The cells that are on the palm, and each cell's ridge orientation."""
    anatomy = draw_anatomy(np.random.default_rng([FLOWS, number]))
    corners = as_xy((anatomy.outline - GRID[0, 0]) / CELL).round().astype(np.int32)
    inside = cv2.fillPoly(np.zeros(GRID.shape, np.uint8), [corners], 1)
    return cv2.erode(inside, None).view(bool), np.angle(anatomy.flow(GRID)).astype(np.float32) / 2


class Sketch:
    """The true minutiae of one palm. The same seed and index always give the same ones."""

    def __init__(self, seed: int, index: int, hand: Hand | None = None) -> None:
        self._key = (seed, index)
        self.hand: Hand = hand or ("right" if index % 2 else "left")
        rng = self._rng(0)
        self._inside, self._orientation = _ground(int(rng.integers(FLOWS)))
        self._lean = np.exp(1j * (1.5 * smooth_noise(rng, GRID.shape, 12)))  # neighbours tend to point one way
        self._clarity = smooth_noise(rng, GRID.shape, 10)
        self._cells, self._rows = self._scatter(rng, self._inside, round(self._inside.sum() * CELL**2 * DENSITY))

    def template(self, number: int, max_rotation: float = MAX_ROTATION, registered: bool = True) -> Template:
        rng = self._rng(1 + number)
        pressing = Pressing(rng, self.hand, "palm", max_rotation)
        touching = self._inside & (hollow(rng, GRID) > 0)
        clarity = 0.7 * (self._clarity + smooth_noise(rng, GRID.shape, 10))
        chance = (FOUND + 0.18 * clarity) * touching
        true = self._rows[rng.random(len(self._rows)) < chance.flat[self._cells]]
        true[:, :3] += rng.standard_normal((len(true), 3)) * (POSITION_NOISE, POSITION_NOISE, DIRECTION_NOISE)
        true[:, 3] = np.where(rng.random(len(true)) < KIND_SWAPS, 3 - true[:, 3], true[:, 3])
        _, false = self._scatter(rng, touching * np.exp(-clarity), round(len(true) * FALSE_SHARE / (1 - FALSE_SHARE)))
        quality = np.append(rng.normal(69, 17, len(true)), rng.normal(45, 17, len(false))).clip(20, 98).round()
        minutiae = Minutiae.from_rows(pressing.carry(np.column_stack([np.vstack([true, false]), quality])))
        in_frame = (minutiae.xy >= 0) & (minutiae.xy < pressing.size)
        minutiae = minutiae[np.flatnonzero(in_frame.all(1))]

        pose = pressing.pose
        mirror = (-1 if pressing.mirrored else 1, 1)
        corners = pose.to_palm((np.array([(0, 0), (1, 0), (0, 1)]) + 0.5) * BLOCK) * mirror
        origin, right, down = corners / CELL + (CELLS - 1) / 2
        to_cells = np.column_stack([right - origin, down - origin, origin])
        blocks = cv2.warpAffine(touching.view(np.uint8), to_cells, (128, 128), flags=cv2.WARP_INVERSE_MAP)
        x, y = rng.normal(pose.shift, SHIFT_NOISE).tolist()
        pose = replace(pose, rotation=pose.rotation + rng.normal(0, POSE_NOISE), shift=(x, y))
        return Template.assemble(
            minutiae, blocks, pose if registered else None, size=pressing.size, extractor=FIRST_EXTRACTOR
        )

    def _scatter(self, rng: np.random.Generator, weight: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Random cells, and rows of x, y, direction and kind within them."""
        running = np.cumsum(weight, dtype=float)
        cells = np.searchsorted(running, np.sort(rng.random(count)) * running[-1])
        along = self._orientation.flat[cells]
        flipped = rng.random(count) < 0.5 - 0.35 * (np.exp(1j * along) * self._lean.flat[cells].conj()).real
        places = as_xy(GRID.flat[cells]) + rng.uniform(-CELL / 2, CELL / 2, (count, 2))
        return cells, np.column_stack(
            [places, along + np.pi * flipped + rng.normal(0, 0.12, count), rng.integers(1, 3, count)]
        )

    def _rng(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._key, spawn_key=(4, purpose)))
