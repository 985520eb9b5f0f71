"""What the network sees: a print reduced to a few channels, turned and centred at will."""

import cv2
import numpy as np

from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import blur
from thenar.model.pose import Pose
from thenar.model.template import BLOCK

SIZE = 128  # cells a side
CELL = 24  # px
CHANNELS = 4
CENTRE_UNIT = 500  # px; the network gives the palm's centre in these


def block_channels(ridges: Ridges) -> np.ndarray:
    """For each block: the two parts of the orientation field, the quality and the local grey level.

    All are zero off the ridges, so that neither margins nor the scanner's background can matter.
    """
    weight = np.minimum(2 * ridges.quality, 1) * ridges.mask
    inside = ridges.mask.astype(np.float32)
    grey = (ridges.brightness - blur(ridges.brightness * inside, 4) / (blur(inside, 4) + 1e-6)) * inside
    grey = np.tanh(grey / (2 * np.sqrt((grey**2).sum() / max(inside.sum(), 1)) + 1e-3))
    return np.dstack([ridges.field.real * weight, ridges.field.imag * weight, weight, grey]).astype(np.float32)


def centroid(weight: np.ndarray) -> np.ndarray:
    """x and y in px, from a weight for each block."""
    moments = cv2.moments(weight.astype(np.float32))
    return (np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1e-6) + 0.5) * BLOCK


def cell_centres(size: int = SIZE, cell: float = CELL) -> np.ndarray:
    """Shaped (size, size, 2), in px from the middle of a view."""
    steps = (np.arange(size) - (size - 1) / 2) * cell
    return np.dstack(np.meshgrid(steps, steps))


def resample(channels: np.ndarray, places: np.ndarray, turn: float | np.ndarray = 0) -> np.ndarray:
    """The channels at the given px of the image, with `turn` radians taken off the orientation."""
    view = cv2.remap(channels, (places / BLOCK - 0.5).astype(np.float32), None, cv2.INTER_LINEAR)
    doubled = 2 * np.asarray(turn, np.float32)
    cos, sin, x, y = np.cos(doubled), np.sin(doubled), view[..., 0], view[..., 1]
    view[..., 0], view[..., 1] = x * cos + y * sin, y * cos - x * sin
    return view


def view_from(channels: np.ndarray, pose: Pose, size: int = SIZE, cell: float = CELL) -> np.ndarray:
    """The print as it lies in the frame that the pose leads to."""
    return resample(channels, pose.to_image(cell_centres(size, cell)), pose.rotation)


def mirror(view: np.ndarray) -> np.ndarray:
    mirrored = cv2.flip(view, 1)
    mirrored[..., 1] *= -1
    return mirrored
