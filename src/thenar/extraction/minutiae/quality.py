"""A quality for each minutia: the chance, in percent, that another impression shows it too."""

import cv2
import numpy as np
from scipy.spatial import KDTree

from thenar.extraction.minutiae.sampling import sample
from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import blur
from thenar.model.template import BLOCK

# Logistic regression on the cues below, in their order; bench/fit_quality.py fits it.
WEIGHTS = np.array([-3.31, -1.35, 0.3, 0.6, 0.35, 1.35, 3.78, 0.99, 0.66, 0.82, -0.64, 0.27, -0.35, -3.15, 0.47])


def cues(rows: np.ndarray, ridges: Ridges, enhanced: np.ndarray, field: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """One row for each minutia. `field` is on an 8 px grid, and `depth` is px into the mask."""

    def shrink(values: np.ndarray) -> np.ndarray:
        return cv2.resize(values, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)

    def near(values: np.ndarray, sigma: float) -> np.ndarray:
        return sample(blur(values, sigma / 8), rows, 8)

    power, fit, contrast = (
        shrink(enhanced * enhanced),
        shrink(enhanced * ridges.band),
        shrink(ridges.contrast),
    )
    strength = np.abs(field)
    distances, nearest = KDTree(rows[:, :2]).query(rows[:, :2], 7, distance_upper_bound=60)
    alike = np.cos(np.append(rows[:, 2], 0)[nearest[:, 1:]] - rows[:, 2:3]) > 0
    close = np.exp(-0.5 * (distances[:, 1:] / 18) ** 2)
    typical = np.median(ridges.contrast[4::8, 4::8][ridges.mask])
    return np.column_stack(
        [
            np.ones(len(rows)),
            sample(ridges.quality, rows, BLOCK),
            near(fit, 5) / np.sqrt(near(power, 5) + 1e-4),  # how well the image bears out the enhancement
            near(fit, 12) / np.sqrt(near(power, 12) + 1e-4),
            np.sqrt(near(power, 5)),
            np.sqrt(near(power, 12)),
            np.sqrt(near(power, 32)),
            np.hypot(near(field.real.copy(), 12), near(field.imag.copy(), 12)) / (near(strength, 12) + 1e-6),
            np.log((near(contrast, 5) + 1) / (near(contrast, 32) + 1)),  # low in a crease or a blot
            np.log((near(contrast, 12) + 1) / (typical + 1)).clip(-2, 0),
            np.exp(-sample(depth, rows, BLOCK) / 20),
            (close * alike).sum(1),
            (close * ~alike).sum(1),
            np.exp(-distances[:, 1] / 8),
            np.abs(np.log(sample(blur(ridges.period, 3), rows, BLOCK) / sample(ridges.period, rows, BLOCK))),
        ]
    )


def qualities(cue_rows: np.ndarray) -> np.ndarray:
    return (100 / (1 + np.exp(-(cue_rows * WEIGHTS).sum(1)))).round().clip(1, 100)
