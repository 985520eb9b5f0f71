"""The distance between ridges in an image of any resolution, from a sample of patches."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

ZOOMS = (1, 2, 4, 8)  # the image is reduced by each, so that at one of them a patch holds a handful of ridges
PATCH = 32  # px of a reduced image, as is the next
PERIODS = (2.4, 9.0)
PATCHES = 200  # at each zoom
SHADING = 2.1  # px; the blur that is taken away
MIN_CONTRAST = 1.0  # grey levels
CLEAR = 0.4  # the share of a patch's power in its strongest wave
MIN_PATCHES = 4
AGREEMENT = 0.25  # periods agree when their logarithms differ by less
MIN_AGREED = 0.6  # of the votes


def measure_period(image: np.ndarray) -> float | None:
    """The typical distance between ridges, if it is from about 3 to 70 px and enough of the image agrees on it."""
    logs, votes = [], []
    for zoom in ZOOMS:
        if min(image.shape) < 2 * PATCH:
            break
        periods, shares = _strongest_waves(_patches(image))
        clear = (shares > CLEAR) & (periods > PERIODS[0]) & (periods < PERIODS[1])
        if clear.sum() >= max(MIN_PATCHES, len(clear) // 40):
            logs.append(np.log(zoom * periods[clear]))
            votes.append((shares[clear] - CLEAR) / len(clear))
        image = cv2.pyrDown(image)
    return _consensus(np.concatenate(logs), np.concatenate(votes)) if logs else None


def _patches(image: np.ndarray) -> np.ndarray:
    """Shaped (n, PATCH, PATCH), evenly spread."""
    step = max(PATCH // 2, int(np.sqrt(image.size / PATCHES)))
    windows = sliding_window_view(image, (PATCH, PATCH))[::step, ::step]
    patches = windows.reshape(-1, PATCH, PATCH).astype(np.float32)
    return patches - patches.mean((1, 2), keepdims=True)


def _strongest_waves(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The period of each patch's strongest wave, and that wave's share of the power."""
    taper = np.hanning(PATCH + 2)[1:-1].astype(np.float32)
    window = np.outer(taper, taper)
    fy, fx = np.meshgrid(np.fft.fftfreq(PATCH), np.fft.rfftfreq(PATCH), indexing="ij")
    waves = (fx + 1j * fy).ravel().astype(np.complex64)
    frequency = np.abs(waves)
    gain = 1 - np.exp(-2 * (np.pi * SHADING * frequency) ** 2)
    gain[waves.real == 0] *= np.sqrt(0.5)  # that column holds each wave twice
    power = (np.abs(np.fft.rfft2(patches * window)).reshape(len(patches), -1) * gain) ** 2

    strongest = waves[power.argmax(1), None]
    distance = np.minimum(np.abs(waves - strongest), np.abs(waves + strongest))
    peak = power * (distance < np.maximum(1.5 / PATCH, 0.22 * np.abs(strongest)))
    floor = (MIN_CONTRAST * PATCH) ** 2 * (window**2).sum() / 2  # the power of a wave that faint
    return (peak.sum(1) + 1e-6) / (peak @ frequency + 1e-6), peak.sum(1) / (power.sum(1) + floor)


def _consensus(logs: np.ndarray, votes: np.ndarray) -> float | None:
    """The mean of the periods around the one that most votes agree with."""
    agreeing = np.abs(logs[:, None] - logs) < AGREEMENT
    weights = votes * agreeing[(agreeing @ votes).argmax()]
    if weights.sum() < MIN_AGREED * votes.sum():
        return None
    return float(np.exp(np.average(logs, weights=weights)))
