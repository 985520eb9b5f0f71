"""Reading a clean print by its spectra, and then by two passes of Gabor filters."""

from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.minutiae.enhancement import Pattern, near_mask
from thenar.extraction.minutiae.gabor import gabor, kernel_choice
from thenar.extraction.ridges.band import block_means, blur, halve, ridge_band
from thenar.extraction.ridges.fields import as_field, as_pairs, gradient_field
from thenar.extraction.ridges.mask import Proof, foreground
from thenar.training.reader.teacher.flow import ridge_flow
from thenar.training.reader.teacher.spectra import block_waves

MIN_CONTRAST = 0.4  # grey levels
FAINT = 0.2  # of the print's contrast
MIN_QUALITY = 0.15
PROOF = Proof(skin=0, certainty=0, beside_skin=0, area=30, clear=0.36, clear_area=6)
ALONG, ACROSS = 5.8, 4  # px; the first pass's spreads
SECOND_SPREAD = 0.8  # of those
IMAGE_IN_FIELD, IMAGE_IN_PATTERN = 0.6, 0.3  # how much of the unfiltered band the second pass sees
BLOCKS_IN_FIELD = 0.05


class Filtered(NamedTuple):
    pattern: Pattern
    field: np.ndarray  # this and the rest are by block
    period: np.ndarray
    quality: np.ndarray
    mask: np.ndarray


def read_with_filters(image: np.ndarray) -> Filtered:
    band, contrast = ridge_band(halve(image))
    block_contrast = block_means(contrast)
    field, period, strength = ridge_flow(block_waves(band, block_contrast > MIN_CONTRAST))
    quality = _quality(strength, block_contrast)
    mask = foreground(quality, np.ones_like(quality), MIN_QUALITY, PROOF)

    wanted = near_mask(mask)
    first = gabor(band, kernel_choice(field, period, wanted), ALONG, ACROSS)
    # Blocks are too coarse for the bends at cores and triradii, which the first pass has made plain to see.
    fine = gradient_field(first + np.float32(IMAGE_IN_FIELD) * band)
    fine += BLOCKS_IN_FIELD * as_field(cv2.resize(as_pairs(field), fine.shape[::-1]))
    mixed = first + np.float32(IMAGE_IN_PATTERN) * band
    second = gabor(mixed, kernel_choice(fine, period, wanted), SECOND_SPREAD * ALONG, SECOND_SPREAD * ACROSS)
    return Filtered(Pattern(second, fine), field, period, quality, mask)


def _quality(strength: np.ndarray, contrast: np.ndarray) -> np.ndarray:
    """The strength of the ridge wave, lowered where it is far fainter than the print: a ghost or a smear."""
    weight = strength**4
    typical = (contrast * weight).sum() / (weight.sum() + 1e-9)
    presence = contrast**2 / (contrast**2 + (FAINT * typical) ** 2 + 0.25)
    return (blur(strength, 1.0) * presence).clip(0, 1)
