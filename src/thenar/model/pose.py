"""Where a palm lies in its image."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from thenar.base.errors import ThenarError

Hand = Literal["unknown", "left", "right"]
Trust = Literal["rotation", "full"]
HANDS: tuple[Hand, ...] = get_args(Hand)  # in the core's order
TRUSTS: tuple[Trust, ...] = get_args(Trust)


@dataclass(frozen=True)
class Pose:
    """Carries a print into the palm frame: fingers up, origin at the palm's centre, y down.

    Attributes
    ----------
    hand
        "left", "right" or "unknown".
    rotation
        Radians by which the palm is turned counter-clockwise from upright.
    shift
        Added to image coordinates (500 ppi), it brings the palm's centre to the origin.
    trust
        "full" takes the narrow gate. "rotation" takes the wide one: the hand and the shift are in doubt.
    confidence
        From 0 to 1: the share of the print whose ridge flow agrees with the pose (the paper's q2).

    Examples
    --------
    >>> thenar.Pose("left", 0.0, (-1000, -1000)).to_palm((1000, 400)).tolist()
    [0.0, -600.0]
    """

    hand: Hand
    rotation: float
    shift: tuple[float, float]
    trust: Trust = "full"
    confidence: float = 1.0

    def __post_init__(self) -> None:
        if self.hand not in HANDS or self.trust not in TRUSTS:
            raise ThenarError(f"a pose's hand must be one of {HANDS}, and its trust one of {TRUSTS}")
        if not abs(self.rotation) <= 2 * math.pi + 1e-6:
            raise ThenarError(f"a rotation of {self.rotation} is more than a turn; give it in radians")

    def to_palm(self, points: ArrayLike) -> np.ndarray:
        """Image coordinates, shaped (..., 2), in the palm frame."""
        return (np.asarray(points, float) + self.shift) @ self._matrix().T

    def to_image(self, points: ArrayLike) -> np.ndarray:
        """Palm-frame coordinates, shaped (..., 2), in the image."""
        return np.asarray(points, float) @ self._matrix() - self.shift

    def _matrix(self) -> np.ndarray:
        cos, sin = math.cos(self.rotation), math.sin(self.rotation)
        return np.array([[cos, -sin], [sin, cos]])
