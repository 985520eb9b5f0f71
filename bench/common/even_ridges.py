"""Synthetic strangers whose ridges are clear, straight and evenly spaced, so that only their minutiae differ.

Wherever a few of those pair by chance, the ridges between them agree too. Up to three times as many lie in them as in
real skin.
"""

import cv2
import numpy as np

from bench.common.templates import read_all

SEEDS = {"tuning": 0, "held-out": 1}
COUNT = 160
SIDES = 256, 420  # px
AREAS = 2600, 6000  # px squared, for each minutia
PERIOD, MOST_WOBBLE = 9.5, 1.5  # px, and radians of the phase
MARGIN = 12  # px


def even_image(rng):
    side = int(rng.integers(*SIDES))
    count = int(side**2 / rng.uniform(*AREAS))

    def noise(size):
        return cv2.resize(rng.normal(size=(side // size + 2,) * 2), (side, side), interpolation=cv2.INTER_CUBIC)

    y, x = np.indices((side, side), np.float32)
    forks = zip(rng.uniform(0, side, (count, 2)).tolist(), rng.choice([-1, 1], count), strict=True)
    phase = 2 * np.pi * y / PERIOD + sum(sense * np.arctan2(y - down, x - right) for (right, down), sense in forks)
    phase += rng.uniform(0, MOST_WOBBLE) * noise(100) + 0.25 * noise(8)
    grey = 140 + 80 * np.tanh(1.5 * np.cos(phase) + 0.45 * noise(3) + 0.3 * noise(20)) + 6 * noise(1)
    return np.pad(grey.clip(0, 255).astype(np.uint8), MARGIN, constant_values=255)


def even_prints(part):
    """Those that the reader takes for skin."""
    rng = np.random.default_rng(SEEDS[part])
    return list(filter(None, read_all([even_image(rng) for _ in range(COUNT)])))
