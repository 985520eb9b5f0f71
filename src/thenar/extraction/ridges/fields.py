"""Orientation fields: arrays of doubled angles as complex numbers, so that they can be averaged.

The angle is that of the ridges, counter-clockwise as seen.
"""

import cv2
import numpy as np

from thenar.extraction.ridges.band import FINE, blur, shrink

GRADIENT_SPREAD = 1.15  # steps of the fine grid


def as_pairs(field: np.ndarray) -> np.ndarray:
    """The real and imaginary parts as two channels, which OpenCV can work on."""
    return np.ascontiguousarray(field, np.complex64).view(np.float32).reshape(*field.shape, 2)


def as_field(pairs: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(pairs).view(np.complex64)[..., 0]


def blur_field(field: np.ndarray, sigma: float) -> np.ndarray:
    return as_field(blur(as_pairs(field), sigma))


def unit(field: np.ndarray) -> np.ndarray:
    return field / (np.abs(field) + np.float32(1e-20))


def gradients(pattern: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return cv2.Scharr(pattern, cv2.CV_32F, 1, 0, scale=1 / 32), cv2.Scharr(pattern, cv2.CV_32F, 0, 1, scale=1 / 32)


def gradient_field(pattern: np.ndarray) -> np.ndarray:
    """The flow of a half-resolution pattern, on the fine grid. Its size is the pattern's squared slope."""
    gx, gy = gradients(pattern)
    doubled = cv2.merge([gy * gy - gx * gx, 2 * gx * gy])
    return as_field(blur(shrink(doubled, FINE // 2), GRADIENT_SPREAD))
