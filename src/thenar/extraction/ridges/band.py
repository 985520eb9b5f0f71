"""The image reduced to what lies near the ridge frequency.

Ridges are at least 6 px apart, so half the resolution loses nothing of them and costs a quarter.
"""

import cv2
import numpy as np

from thenar.model.template import BLOCK

CELL = BLOCK // 2  # a block, in half-resolution pixels
FINE = 8  # px; the step of the reader's maps


def blur(values: np.ndarray, sigma: float) -> np.ndarray:
    size = 2 * round(2.5 * sigma) + 1
    return cv2.GaussianBlur(values, (size, size), sigma, borderType=cv2.BORDER_REPLICATE)


def shrink(values: np.ndarray, times: int) -> np.ndarray:
    return cv2.resize(values, None, fx=1 / times, fy=1 / times, interpolation=cv2.INTER_AREA)


def block_means(values: np.ndarray) -> np.ndarray:
    return shrink(values, CELL)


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
