"""Smooth random fields."""

import cv2
import numpy as np


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], scale: float) -> np.ndarray:
    """About unit variance, with blobs of about `scale` pixels."""
    coarse = rng.standard_normal([int(side / scale) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC) * np.float32(1.15)


def ramp(values: np.ndarray) -> np.ndarray:
    """From 0 to 1 as the values go from -1/2 to 1/2."""
    return np.clip(values + np.float32(0.5), 0, 1)


class Ripple:
    """A smooth random displacement of the plane. Points are complex: x + iy."""

    def __init__(self, rng: np.random.Generator, size: float, wavelength: float, waves: int = 6) -> None:
        self.waves = 2 * np.pi / wavelength * rng.uniform(0.6, 1.4, waves) * np.exp(2j * np.pi * rng.random(waves))
        self.phases = 2 * np.pi * rng.random(waves)
        self.heights = size / np.sqrt(waves) * (rng.standard_normal(waves) + 1j * rng.standard_normal(waves))
        # A turn or shift of the whole palm belongs to its pose, so those are taken out.
        grid = np.add.outer(np.linspace(-700, 700, 5), 1j * np.linspace(-800, 800, 5)).ravel()
        moved = self._raw(grid)
        self.shift, self.turn = moved.mean(), (moved @ grid.conj()).imag / (grid @ grid.conj()).real

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return self._raw(points) - self.shift - 1j * self.turn * points

    def _raw(self, points: np.ndarray) -> np.ndarray:
        angles = (points[..., None] * self.waves.conj()).real + self.phases
        return (np.sin(angles.astype(np.float32)) * self.heights).sum(-1)
