"""Gabor enhancement and binarisation."""

import cv2
import numpy as np

from thenar.extraction.minutiae.gabor import gabor, kernel_choice
from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import CELL, blur
from thenar.model.parameters import Parameters

IMAGE_IN_FIELD, IMAGE_IN_PATTERN = 0.6, 0.3  # how much of the unfiltered band the second pass sees
SECOND_SPREAD = 0.8  # of the first pass's filter


def enhance(ridges: Ridges, parameters: Parameters) -> tuple[np.ndarray, np.ndarray]:
    """The cleaned ridge pattern at half resolution, and its orientation field at an eighth."""
    reach = cv2.dilate(ridges.mask.astype(np.uint8), np.ones((3, 3), np.uint8))
    wanted = reach.repeat(CELL, 0).repeat(CELL, 1).view(bool)
    choice = kernel_choice(ridges.field, ridges.period, wanted)
    first = gabor(ridges.band, choice, parameters.gabor_along, parameters.gabor_across)
    # Blocks are too coarse for the bends at cores and triradii, which the first pass has made plain to see.
    field = _fine_field(first + np.float32(IMAGE_IN_FIELD) * ridges.band)
    field += (
        0.05
        * cv2.resize(np.dstack([ridges.field.real, ridges.field.imag]), field.shape[::-1]).view(np.complex64)[..., 0]
    )
    choice = kernel_choice(field, ridges.period, wanted)
    spreads = SECOND_SPREAD * parameters.gabor_along, SECOND_SPREAD * parameters.gabor_across
    return gabor(first + np.float32(IMAGE_IN_PATTERN) * ridges.band, choice, *spreads), field


def binarise(enhanced: np.ndarray) -> np.ndarray:
    """Ridges as ones, at full resolution."""
    return (cv2.resize(enhanced, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC) > 0).view(np.uint8)


def _fine_field(pattern: np.ndarray) -> np.ndarray:
    gx, gy = (cv2.Scharr(pattern, cv2.CV_32F, *order, scale=1 / 32) for order in ((1, 0), (0, 1)))
    doubled = cv2.merge([gy * gy - gx * gx, 2 * gx * gy])
    return blur(cv2.resize(doubled, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), 1.15).view(np.complex64)[
        ..., 0
    ]
