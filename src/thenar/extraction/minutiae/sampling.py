"""Reading coarse maps at minutiae."""

import cv2
import numpy as np

from thenar.model.minutiae import Minutiae
from thenar.model.template import BLOCK


def sample(values: np.ndarray, minutiae: Minutiae, step: int) -> np.ndarray:
    """The bilinear value at each minutia, from a grid of `step` px."""
    last = np.subtract(values.shape, 1)[:, None]
    places = ((np.array([minutiae.y, minutiae.x]) + 0.5) / step - 0.5).clip(0, last)
    top, left = np.floor(places).astype(int)
    bottom, right = np.ceil(places).astype(int)
    down, across = places % 1
    above = (1 - across) * values[top, left] + across * values[top, right]
    below = (1 - across) * values[bottom, left] + across * values[bottom, right]
    return (1 - down) * above + down * below


def depth_in(mask: np.ndarray, minutiae: Minutiae) -> np.ndarray:
    """How many px each minutia lies inside a mask of blocks."""
    blocks = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    return sample(BLOCK * (blocks - 0.5), minutiae, BLOCK)
