"""Marks that are made from clean prints, so that it is known where they lie."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.ridges.band import halve
from thenar.synthesis.noise import ramp
from thenar.training.reader.grounds import log_uniform
from thenar.training.reader.wear import Wear, sample, stretched

SIDE = 384  # px
RADII = 110, 190  # px, of the skin that touched
SCALES = 0.85, 1.2
STRAIN = 0.04


class Worn(NamedTuple):
    image: np.ndarray  # at 500 ppi
    to_print: np.ndarray  # takes x, y and 1 in the mark to x and y in the print


def wear_for_marks(seed: int | Sequence[int], grounds: Sequence[np.ndarray]) -> Wear:
    return Wear(np.random.default_rng(seed), grounds, SIDE // 2)


def worn_mark(image: np.ndarray, centre: np.ndarray, wear: Wear) -> Worn:
    """The skin around x and y of a print, at any turn, a little stretched, and never mirrored."""
    rng = wear.rng
    wear.restock()
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1 / log_uniform(rng, *SCALES))[:, :2]
    linear = turn @ (np.eye(2) + rng.normal(0, STRAIN, (2, 2)))
    ink = stretched(1 - halve(sample(image, linear, centre, SIDE, fill=255)) / 255)
    distance = np.hypot(*(2 * np.indices(wear.shape) - SIDE / 2)) / rng.uniform(*RADII)
    contact = ramp(6 * (1 - distance + 0.15 * wear.noise(50) + 0.03 * wear.noise(9))).astype(np.float32)
    half = wear.photograph(wear.as_mark(ink, contact))
    pixels = cv2.resize(half, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC).clip(0, 255).astype(np.uint8)
    return Worn(pixels, np.column_stack([linear, centre - linear @ np.full(2, (SIDE - 1) / 2)]))
