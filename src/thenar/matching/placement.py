"""Where one print lies on another."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from thenar._core import INTERDIGITAL_ABOVE, THENAR_BEYOND
from thenar.model.pose import Pose
from thenar.model.template import Template

LEAST_SHARE = 0.15  # of the pairs, for a region to be named
REGIONS = ("interdigital", "thenar", "hypothenar")


@dataclass(frozen=True)
class Placement:
    """The turn, scale and shift that best lay the first print's paired minutiae on the second's.

    Attributes
    ----------
    rotation
        Degrees by which the first must be turned counter-clockwise, after any mirroring.
    centre, box
        The middle of the paired minutiae, and their left, top, right and bottom, in the second source's pixels.
    regions
        The parts of the second palm that hold them, the fullest first. Empty unless it has a full pose.
    matrix
        Two rows that take x, y and 1 in the first print to x and y in the second, both at 500 ppi.
    """

    rotation: float
    centre: tuple[float, float]
    box: tuple[float, float, float, float]
    regions: tuple[str, ...]
    matrix: tuple[tuple[float, float, float], tuple[float, float, float]]

    @classmethod
    def of(cls, matrix: np.ndarray, second: Template, paired: np.ndarray) -> Self:
        """From the core's matrix, and the indices of the second print's paired minutiae."""
        across, down = matrix.tolist()
        in_source = second.source_minutiae[paired, :2]
        return cls(
            rotation=math.degrees(math.atan2(across[1], down[1])),  # from the y axis, which mirroring leaves alone
            centre=tuple(in_source.mean(0).tolist()),
            box=(*in_source.min(0).tolist(), *in_source.max(0).tolist()),
            regions=regions_of(second.minutiae[paired, :2], second.pose),
            matrix=(tuple(across), tuple(down)),
        )


def regions_of(points: np.ndarray, pose: Pose | None) -> tuple[str, ...]:
    if not pose or pose.trust != "full" or pose.hand == "unknown":
        return ()
    x, y = pose.to_palm(points).T
    towards_thumb = x if pose.hand == "left" else -x
    region = np.where(y < INTERDIGITAL_ABOVE, 0, np.where(towards_thumb > THENAR_BEYOND, 1, 2))
    shares = np.bincount(region, minlength=len(REGIONS)) / len(points)
    return tuple(REGIONS[k] for k in np.argsort(-shares, kind="stable") if shares[k] >= LEAST_SHARE)
