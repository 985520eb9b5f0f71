"""The GIST descriptor (Oliva and Torralba): Gabor energy at 8 scales and 8 orientations on a 4 x 4 grid."""

import functools

import cv2
import numpy as np
import scipy.fft

from thenar.hand.region import SIZE

SCALES, ORIENTATIONS, GRID = 8, 8, 4
FREQUENCIES = 0.25 / 1.35 ** np.arange(SCALES)  # cycles a pixel


def prefilter(pixels: np.ndarray) -> np.ndarray:
    """Whitening, then local contrast normalisation."""
    image = np.log1p(pixels.astype(np.float32))
    image -= cv2.GaussianBlur(image, (0, 0), 6)
    return image / (0.005 + np.sqrt(cv2.GaussianBlur(image * image, (0, 0), 6)))


def transfer(scale: int, orientation: int) -> np.ndarray:
    """A filter's gain over the spectrum."""
    fy, fx = np.meshgrid(*[np.fft.fftfreq(SIZE)] * 2, indexing="ij")
    turn = np.angle((fx + 1j * fy) * np.exp(-1j * np.pi * orientation / ORIENTATIONS))
    return np.exp(-8 * (np.hypot(fx, fy) / FREQUENCIES[scale] - 1) ** 2 - 2 * np.pi * turn**2)


@functools.cache
def _bank() -> list[tuple[np.ndarray, np.ndarray]]:
    """For each scale, the flat indices of each filter's pass band and its gain there."""
    bank = []
    for scale, frequency in enumerate(FREQUENCIES):
        width = max(16, 2 ** int(np.ceil(np.log2(1.9 * frequency * SIZE))))
        bands = []
        for orientation in range(ORIENTATIONS):
            centre = frequency * SIZE * np.exp(1j * np.pi * orientation / ORIENTATIONS)
            rows, columns = (
                (np.arange(width) - width // 2 + round(part)) % SIZE for part in (centre.imag, centre.real)
            )
            bands.append(rows[:, None] * SIZE + columns)
        # The small transform samples the response coarsely; this shift centres each sample on what it stands for.
        frequencies = np.add.outer(*[np.fft.fftfreq(SIZE)] * 2)
        centring = np.exp(1j * np.pi * frequencies * (SIZE / width - 1)) * (width / SIZE) ** 2
        gains = [(transfer(scale, orientation) * centring).ravel()[band] for orientation, band in enumerate(bands)]
        bank.append((np.array(bands), np.array(gains, np.complex64)))
    return bank


def gist(pixels: np.ndarray) -> np.ndarray:
    """1,024 values. A response's size needs only its own band of the spectrum, so each inverse FFT is small."""
    spectrum = scipy.fft.fft2(prefilter(pixels)).ravel()
    means = []
    for bands, gains in _bank():
        energy = np.abs(scipy.fft.ifft2(spectrum[bands] * gains, overwrite_x=True))
        cell = energy.shape[1] // GRID
        means.append(energy.reshape(ORIENTATIONS, GRID, cell, GRID, cell).mean(2).mean(3))
    return np.ravel(means)
