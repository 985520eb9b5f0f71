"""What the ridge reader sees of an image."""

from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.ridges.band import block_means, blur, ridge_band

CHANNELS = 2
RELIEF_UNIT = 5  # grey levels; relief is linear below this and logarithmic above


class Look(NamedTuple):
    """A half-resolution image, as the reader and the later stages see it."""

    band: np.ndarray
    contrast: np.ndarray
    view: np.ndarray


def look_at(half: np.ndarray, inside: np.ndarray | None = None) -> Look:
    """The reader sees nothing where `inside` is 0."""
    band, contrast = ridge_band(half)
    view = reader_view(half, band)
    return Look(band, contrast, view if inside is None else view * inside)


def reader_view(half: np.ndarray, band: np.ndarray) -> np.ndarray:
    """Shaped (CHANNELS, rows, columns), at half resolution, with dark positive.

    The band shows a faint ridge as well as a strong one, but it shows the grain of blank paper as well too.
    The relief keeps the true contrast, and the shapes of letters and strokes.
    """
    shading = cv2.resize(blur(block_means(half), 1.0), half.shape[::-1])
    relief = (shading - half) / np.float32(RELIEF_UNIT)
    return np.stack([band, np.copysign(0.6 * cv2.log(1 + np.abs(relief)), relief)])
