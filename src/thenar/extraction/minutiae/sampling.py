"""Reading coarse maps at minutiae."""

import numpy as np
from scipy.ndimage import map_coordinates


def sample(values: np.ndarray, rows: np.ndarray, step: int) -> np.ndarray:
    """The values at each row's x and y, from a grid of `step` px."""
    return map_coordinates(values, (rows[:, 1::-1].T + 0.5) / step - 0.5, order=1, mode="nearest")
