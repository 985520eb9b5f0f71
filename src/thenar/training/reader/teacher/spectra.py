"""The strongest few waves in each block. On the thenar the strongest is often a crease."""

import cv2
import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from thenar.extraction.ridges.band import CELL
from thenar.training.reader.teacher._waves import find_peaks

WINDOW = 32  # half-resolution px
SIGMA = 6.1  # of the window's Gaussian taper
PEAKS = 4
MIN_PERIOD, MAX_PERIOD = 5.5, 17.0  # px
_TOP = 13  # the highest frequency bin that is needed


def block_waves(band: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Shaped (rows, columns, PEAKS, 3): x and y frequency in cycles a pixel, and strength from 0 to about 1."""
    margin = (WINDOW - CELL) // 2
    padded = cv2.copyMakeBorder(band, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=0)
    taper = np.exp(-0.5 * ((np.arange(WINDOW) - (WINDOW - 1) / 2) / SIGMA) ** 2).astype(np.float32)
    taper *= 2**0.25 / taper.sum()  # a clean wave of unit contrast then has strength 1
    # Windows overlap fourfold, so each image row is transformed once and shared between them.
    strips = sliding_window_view(padded, WINDOW, axis=1)[:, ::CELL]
    across = np.concatenate(
        [scipy.fft.rfft(strips[top : top + 64] * taper)[..., :_TOP] for top in range(0, len(strips), 64)]
    )
    waves = np.zeros((*wanted.shape, PEAKS, 3), np.float32)
    for row in np.flatnonzero(wanted.any(1)):
        columns = np.flatnonzero(wanted[row])
        window = across[row * CELL : row * CELL + WINDOW, columns] * taper[:, None, None]
        spectra = np.abs(scipy.fft.fft(window, axis=0, overwrite_x=True), order="C")
        waves[row, columns] = find_peaks(spectra, PEAKS, 2 * WINDOW / MAX_PERIOD, 2 * WINDOW / MIN_PERIOD)
    waves[..., :2] /= 2 * WINDOW
    return waves
