"""The GIST and the code of a scan, from Gabor energy at the frequency of its ridges.

The GIST holds the flow of the ridges, which strangers may share. The code holds what is left without that flow:
the small changes of direction, spacing and strength at each minutia and wrinkle.
"""

import functools

import cv2
import numpy as np
import scipy.fft

from thenar.hand.region import RIDGE_SIZE

FREQUENCIES = (0.2, 0.27)  # cycles a pixel of the region: periods of 12.5 and 9.3 px at 500 ppi
ORIENTATIONS, GRID = 8, 16
RADIAL_SHARPNESS, ANGULAR_SHARPNESS = 30, 2 * np.pi
SIZE = 128  # cells a side of the energy and the code
SHADING, CONTRAST = 3, 6  # px; the blur that is taken away, and the one over which contrast is levelled
NOISE = 4  # grey levels
FLOW = 3  # cells; the blur that is taken as the flow


@functools.cache
def _bank() -> tuple[np.ndarray, np.ndarray]:
    """The flat indices of each filter's pass band and its gain there, shaped (scales, orientations, SIZE, SIZE)."""
    directions = np.exp(1j * np.pi * np.arange(ORIENTATIONS) / ORIENTATIONS)
    centres = np.outer(FREQUENCIES, directions)[..., None, None]
    offsets = np.arange(SIZE) - SIZE // 2
    rows = np.round(centres.imag * RIDGE_SIZE).astype(int) + offsets[:, None]
    columns = np.round(centres.real * RIDGE_SIZE).astype(int) + offsets
    relative = (columns + 1j * rows) / RIDGE_SIZE / centres
    gains = np.exp(-RADIAL_SHARPNESS * (np.abs(relative) - 1) ** 2 - ANGULAR_SHARPNESS * np.angle(relative) ** 2)
    # The small transform samples the response coarsely; this shift centres each sample on what it stands for.
    centring = np.exp(1j * np.pi * (rows + columns) * (1 / SIZE - 1 / RIDGE_SIZE)) * (SIZE / RIDGE_SIZE) ** 2
    return rows % RIDGE_SIZE * RIDGE_SIZE + columns % RIDGE_SIZE, (gains * centring).astype(np.complex64)


def responses(pixels: np.ndarray) -> np.ndarray:
    """The size of each filter's response, shaped (scales, orientations, SIZE, SIZE)."""
    image = pixels.astype(np.float32)
    image -= cv2.GaussianBlur(image, (0, 0), SHADING)
    image /= NOISE + np.sqrt(cv2.GaussianBlur(image * image, (0, 0), CONTRAST))
    bands, gains = _bank()
    return np.abs(scipy.fft.ifft2(scipy.fft.fft2(image).ravel()[bands] * gains, overwrite_x=True))


def gist(sizes: np.ndarray) -> np.ndarray:
    """4,096 values. Each cell's are shares of their sum, which pressure and the hollow of the palm hardly change."""
    cell = SIZE // GRID
    means = sizes.reshape(-1, GRID, cell, GRID, cell).mean((2, 4))
    totals = means.sum(0)
    return (means / (totals + 0.5 * totals.mean() + 1e-9)).ravel()


def encode(sizes: np.ndarray) -> np.ndarray:
    """Shaped (128, 128, 4), as int8. Each scale has a complex channel: its energy's first harmonic over orientation."""
    doubled = np.arange(ORIENTATIONS) * 2 * np.pi / ORIENTATIONS
    harmonic = np.column_stack([np.cos(doubled), -np.sin(doubled)]).astype(np.float32)
    code = ((sizes**2).transpose(2, 3, 0, 1) @ harmonic).reshape(SIZE, SIZE, -1)
    code -= cv2.GaussianBlur(code, (0, 0), FLOW)
    size = np.linalg.norm(code, axis=2, keepdims=True)
    return np.round(127 * code / (size + size.mean() + 1e-9)).astype(np.int8)
