"""From an image at 500 ppi to its mask, orientation, period and quality, on 16 x 16 blocks."""

from dataclasses import dataclass

import numpy as np

from thenar.extraction.ridges.band import block_means, halve, ridge_band
from thenar.extraction.ridges.flow import ridge_flow
from thenar.extraction.ridges.mask import foreground, ridge_quality
from thenar.extraction.ridges.spectra import block_waves
from thenar.model.parameters import DEFAULTS, Parameters

MIN_CONTRAST = 0.4  # grey levels


@dataclass(frozen=True)
class Ridges:
    size: tuple[int, int]  # the image's width and height
    band: np.ndarray  # half resolution; even contrast, ridges positive
    contrast: np.ndarray  # half resolution; grey levels
    brightness: np.ndarray  # grey levels; this and the rest are by block
    field: np.ndarray  # doubled angles, as complex numbers of size 1
    period: np.ndarray  # px
    quality: np.ndarray  # 0 to 1
    mask: np.ndarray

    @property
    def orientation(self) -> np.ndarray:
        """Radians from 0 to pi, counter-clockwise as seen."""
        return np.angle(self.field) / 2 % np.pi


def analyse(image: np.ndarray, parameters: Parameters = DEFAULTS, region: np.ndarray | None = None) -> Ridges:
    """With a `region`, which has a value for each pixel, nothing outside it is looked at."""
    half = halve(image)
    band, contrast = ridge_band(half)
    outlined = np.ones_like(half) if region is None else halve(region.astype(np.uint8))
    band *= outlined
    block_contrast = block_means(contrast * outlined)
    field, period, strength = ridge_flow(block_waves(band, block_contrast > MIN_CONTRAST))
    quality = ridge_quality(strength, block_contrast)
    if region is None:
        mask = foreground(quality, parameters.min_ridge_quality)
    else:  # an examiner has seen ridges here, however poor
        mask = (block_means(outlined) > 0.5) & (quality > 0.6 * parameters.min_ridge_quality)
    return Ridges((image.shape[1], image.shape[0]), band, contrast, block_means(half), field, period, quality, mask)
