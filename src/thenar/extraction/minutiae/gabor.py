"""Gabor filters that follow the ridges, at half resolution."""

import functools

import cv2
import numpy as np

from thenar.extraction.minutiae._gabor import filter_by_choice

ORIENTATIONS = 32
PERIODS = np.geomspace(6, 16, 11)  # px


def kernel_choice(field: np.ndarray, period: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The kernel for each pixel of `wanted`, from a field and a period on any coarser grid."""
    size = wanted.shape[::-1]
    steps = np.log(period / PERIODS[0]) / np.log(PERIODS[1] / PERIODS[0])
    scale = cv2.resize(steps.clip(0, len(PERIODS) - 1).astype(np.float32) + 0.5, size).astype(np.int16)
    angle = cv2.phase(*(cv2.resize(np.ascontiguousarray(part, np.float32), size) for part in (field.real, field.imag)))
    turn = (angle * np.float32(ORIENTATIONS / (2 * np.pi)) + 0.5).astype(np.int16) & (ORIENTATIONS - 1)
    return np.where(wanted, scale * ORIENTATIONS + turn, np.int16(-1))


def gabor(band: np.ndarray, choice: np.ndarray, along: float, across: float) -> np.ndarray:
    """The even response: a wave that fits its kernel passes unchanged. Spreads are px at a period of 10."""
    return filter_by_choice(band, _bank(along, across), choice)


@functools.lru_cache(maxsize=8)
def _bank(along: float, across: float) -> np.ndarray:
    y, x = np.mgrid[-14:15:2, -14:15:2]
    angle = (np.arange(ORIENTATIONS) * np.pi / ORIENTATIONS)[:, None, None]
    period = PERIODS[:, None, None, None]
    u, v = x * np.cos(angle) - y * np.sin(angle), x * np.sin(angle) + y * np.cos(angle)
    envelope = np.exp(-0.5 * ((u / along) ** 2 + (v / across) ** 2) * 10 / period) * (np.hypot(x, y) < 16.5)
    wave = np.cos(2 * np.pi * v / period)
    total = functools.partial(np.sum, axis=(-2, -1), keepdims=True)
    kernels = envelope * (wave - total(envelope * wave) / total(envelope))
    kernels /= total(kernels * wave)
    return np.pad(kernels.reshape(-1, 15, 15), ((0, 0), (0, 0), (0, 1))).astype(np.float32)
