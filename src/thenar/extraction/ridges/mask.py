"""Which blocks show ridges."""

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur

MIN_ISLAND = 30  # blocks
MAX_HOLE = 24  # blocks
FAINT = 0.2  # of the print's contrast
CLEAR = 0.36  # a quality that noise and smears hardly reach
MIN_CLEAR_SHARE = 0.02  # of each area
MIN_CLEAR = 10  # blocks in the whole image; the creases in a photo give a few


def ridge_quality(strength: np.ndarray, contrast: np.ndarray) -> np.ndarray:
    """The strength of the ridge wave, lowered where it is far fainter than the print: a ghost or a smear."""
    weight = strength**4
    typical = (contrast * weight).sum() / (weight.sum() + 1e-9)
    presence = contrast**2 / (contrast**2 + (FAINT * typical) ** 2 + 0.25)
    return (blur(strength, 1.0) * presence).clip(0, 1)


def foreground(quality: np.ndarray, least: float) -> np.ndarray:
    """Areas above `least` in which ridges show clearly somewhere, with small holes filled."""
    labels, areas = _regions((quality > least) & ((quality > CLEAR).sum() >= MIN_CLEAR))
    clear = np.bincount(labels[quality > CLEAR], minlength=len(areas))
    mask = (labels > 0) & ((areas >= MIN_ISLAND) & (clear > MIN_CLEAR_SHARE * areas))[labels]
    labels, areas = _regions(~np.pad(mask, 1))
    return mask | ((areas < MAX_HOLE)[labels[1:-1, 1:-1]] & (quality > 0.3 * least))


def _regions(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    return labels, stats[:, cv2.CC_STAT_AREA]
