"""What is kept of a region, at the scale of its creases and, for a scan, at that of its ridges."""

from dataclasses import dataclass

import numpy as np

from thenar.hand import code, scan
from thenar.hand.gist import gist
from thenar.hand.region import Region


@dataclass(frozen=True)
class Scale:
    """How the descriptions of one scale are shaped and compared."""

    gist_size: int
    code_shape: tuple[int, int, int]
    harmonics: tuple[int, int]  # how many times each of the code's channels turns with the hand
    warps: tuple[tuple[float, float], ...]  # degrees and scale
    rough_warps: int  # how many of them, from the first, are tried on every photo
    slip: int  # cells by which a block may move on its own
    power: float  # takes an agreement to a score, so that one threshold serves both scales


CREASES = Scale(
    gist_size=1024,
    code_shape=(code.SIZE, code.SIZE, 4),
    harmonics=(2, 4),
    warps=((0, 1), *((turn, size) for turn in (-12, -6, 0, 6, 12) for size in (0.92, 1, 1.08) if turn or size != 1)),
    rough_warps=1,
    slip=2,
    power=1,
)
RIDGES = Scale(
    gist_size=len(scan.FREQUENCIES) * scan.ORIENTATIONS * scan.GRID**2,
    code_shape=(scan.SIZE, scan.SIZE, 4),
    harmonics=(2, 2),
    warps=tuple((turn, size) for size in (1, 0.95, 1.05) for turn in (0, -3, 3, -6, 6, -9, 9)),
    rough_warps=3,
    slip=3,
    power=2 / 3,
)


@dataclass(frozen=True)
class Features:
    gist: np.ndarray
    code: np.ndarray


@dataclass(frozen=True)
class Description:
    creases: Features
    ridges: Features | None = None
    source: str = ""  # the region's


def describe(region: Region) -> Description:
    creases = Features(gist(region.pixels), code.encode(region.pixels))
    if region.ridges is None:
        return Description(creases, None, region.source)
    responses = scan.responses(region.ridges)
    return Description(creases, Features(scan.gist(responses), scan.encode(responses)), region.source)
