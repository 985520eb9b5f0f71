"""Reading coarse maps at minutiae."""

import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from thenar.model.minutiae import Minutiae
from thenar.model.template import BLOCK


def sample(values: np.ndarray, minutiae: Minutiae, step: int) -> np.ndarray:
    """The value at each minutia, from a grid of `step` px."""
    places = (np.array([minutiae.y, minutiae.x]) + 0.5) / step - 0.5
    return map_coordinates(values, places, order=1, mode="nearest")


def depth_in(mask: np.ndarray, minutiae: Minutiae) -> np.ndarray:
    """How many px each minutia lies inside a mask of blocks."""
    blocks = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    return sample(BLOCK * (blocks - 0.5), minutiae, BLOCK)
