"""The distance between the ridges of a clean pattern, place by place."""

import numpy as np

from thenar.extraction.ridges.band import FINE, blur, shrink

LEAST_PERIOD, GREATEST_PERIOD = 5.5, 17  # px
PROBE = 1.0  # half-resolution px
NEAR, FAR, FAR_SHARE = 1.5, 6, 0.03  # blocks; far ridges count only where there are no near ones


def local_period(pattern: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """In px for each block, from a half-resolution pattern and a weight on the fine grid.

    A Gaussian blur keeps exp(-(sigma * omega)^2 / 2) of a wave, whichever way the wave runs.
    """

    def around(values: np.ndarray) -> np.ndarray:
        blocks = shrink(shrink(values, FINE // 2) * weight, 2)
        return blur(blocks, NEAR) + FAR_SHARE * blur(blocks, FAR)

    kept = around(pattern * blur(pattern, PROBE)) / (around(pattern * pattern) + 1e-12)
    omega = np.sqrt(-2 * np.log(kept.clip(0.05, 0.95))) / (2 * PROBE)
    return (2 * np.pi / omega).clip(LEAST_PERIOD, GREATEST_PERIOD)
