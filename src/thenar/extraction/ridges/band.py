"""The image reduced to what lies near the ridge frequency.

Ridges are at least 6 px apart, so half the resolution loses nothing of them and costs a quarter.
"""

import cv2
import numpy as np

from thenar.model.template import BLOCK

CELL = BLOCK // 2  # a block, in half-resolution pixels


def blur(values: np.ndarray, sigma: float) -> np.ndarray:
    size = 2 * round(2.5 * sigma) + 1
    return cv2.GaussianBlur(values, (size, size), sigma, borderType=cv2.BORDER_REPLICATE)


def block_means(values: np.ndarray) -> np.ndarray:
    return cv2.resize(values, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)


def halve(image: np.ndarray) -> np.ndarray:
    """Half the size, padded to whole blocks, as float32."""
    padded = cv2.copyMakeBorder(image, 0, -image.shape[0] % BLOCK, 0, -image.shape[1] % BLOCK, cv2.BORDER_REPLICATE)
    smooth = cv2.GaussianBlur(padded, (3, 3), 0.7)
    return cv2.resize(smooth, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.float32)


def ridge_band(half: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The band at even contrast with ridges positive, and the contrast that was divided out."""
    band = blur(half, 2.1) - half
    contrast = np.sqrt(blur(band * band, 2.5))
    return band / (contrast + 0.5), contrast
