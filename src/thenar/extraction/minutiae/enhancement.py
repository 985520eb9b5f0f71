"""The last cleaning of the ridge pattern, and its binarisation."""

from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.minutiae.gabor import gabor, kernel_choice
from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import CELL
from thenar.extraction.ridges.fields import gradient_field
from thenar.model.parameters import Parameters

FLOW_IN_FIELD = 0.25  # of the reader's flow, beside the pattern's own gradients, which fail where it is faint
IMAGE_IN_PATTERN = 2.0  # of the band, beside the reader's pattern, where the reader is sure


class Pattern(NamedTuple):
    heights: np.ndarray  # half resolution; ridges positive, and 0 far from the mask
    field: np.ndarray  # its orientation, on the fine grid


def enhance(ridges: Ridges, parameters: Parameters) -> Pattern:
    """A small Gabor filter along the reader's flow. The image restores short ridges that the reader smoothed away."""
    reading = ridges.reading
    field = gradient_field(reading.pattern) + np.float32(FLOW_IN_FIELD) * reading.flow
    choice = kernel_choice(field, ridges.period, near_mask(ridges.mask))
    image_share = cv2.resize(np.float32(IMAGE_IN_PATTERN) * reading.confidence, ridges.band.shape[::-1])
    mixed = reading.pattern + image_share * ridges.band
    return Pattern(gabor(mixed, choice, parameters.gabor_along, parameters.gabor_across), field)


def near_mask(mask: np.ndarray) -> np.ndarray:
    """The half-resolution pixels in the mask or within a block of it."""
    reach = cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8))
    return reach.repeat(CELL, 0).repeat(CELL, 1).view(bool)


def binarise(heights: np.ndarray) -> np.ndarray:
    """Ridges as ones, at full resolution."""
    return (cv2.resize(heights, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC) > 0).view(np.uint8)
