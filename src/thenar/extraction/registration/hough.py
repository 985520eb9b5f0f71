"""The generalised Hough transform against a mean left palm (paper, 2.2).

Every block votes, by its quality, for each pose under which it agrees with the reference. Over all shifts
that is a correlation, so it is done with FFTs.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from thenar.extraction.registration import view
from thenar.model.pose import Hand, Pose

SIZE, CELL = 56, 48  # the reference's cells a side, and their width in px
PADDED = 72
MAX_SHIFT = 10  # cells: 480 px
TURNS = np.radians(np.arange(-15, 16, 3))  # around the network's rotation
# A block d off the reference casts cos(d)^8 of a vote: half at 24 degrees. These are its Fourier weights.
HARMONICS = np.array([35, 56, 28, 8], np.float32) / 128


@dataclass(frozen=True)
class Votes:
    """For one hand: the share of the print that votes for each turn, y shift and x shift from a start."""

    hand: Hand
    start: Pose
    shares: np.ndarray

    @property
    def q2(self) -> float:
        return float(self.shares.max())

    def best(self, turn_cost: float = 0, shift_cost: float = 0) -> Pose:
        """The winning pose. Straying costs the given share for each square radian and square px."""
        shifts = np.arange(-MAX_SHIFT, MAX_SHIFT + 1) * CELL
        costs = turn_cost * TURNS[:, None, None] ** 2 + shift_cost * np.add.outer(shifts**2, shifts**2)
        merit = self.shares - costs
        peak = np.unravel_index(merit.argmax(), merit.shape)
        turn, y, x = (
            np.interp(peak[axis] + _vertex(merit, peak, axis), np.arange(len(values)), values)
            for axis, values in enumerate((TURNS, shifts, shifts))
        )
        rotation = float(np.angle(np.exp(1j * (self.start.rotation + turn))))
        centre = Pose(self.hand, rotation, self.start.shift).to_image((x, y))
        return Pose(
            self.hand,
            rotation,
            (-float(centre[0]), -float(centre[1])),
            "full",
            float(np.clip(self.shares[peak], 0, 1)),
        )


class Reference:
    """`field` is shaped (SIZE, SIZE, 3): the mean doubled angle's two parts, and how often there is skin."""

    def __init__(self, field: np.ndarray) -> None:
        self._spectra = {}
        for hand, oriented in (("left", field), ("right", view.mirror(field))):
            self._spectra[hand] = (
                _harmonics(oriented, np.minimum(4 * oriented[..., 2], 1)).conj() * HARMONICS[:, None, None]
            )

    def vote(self, channels: np.ndarray, start: Pose) -> tuple[Votes, Votes]:
        """For a left and for a right hand. `channels` holds the weighted field and the weight."""
        smooth = cv2.blur(channels, (3, 3))
        total = channels[..., 2].sum() * (16 / CELL) ** 2 + 1e-6  # blocks beyond the reference vote for nothing
        shifts = np.arange(-MAX_SHIFT, MAX_SHIFT + 1)
        shares: dict[str, list[np.ndarray]] = {"left": [], "right": []}
        for turn in TURNS:
            turned = view.view_from(smooth, Pose("unknown", start.rotation + turn, start.shift), SIZE, CELL)
            spectra = _harmonics(turned, turned[..., 2])
            for hand, reference in self._spectra.items():
                shares[hand].append(np.fft.ifft2((spectra * reference).sum(0)).real[np.ix_(shifts, shifts)] / total)
        return Votes("left", start, np.array(shares["left"])), Votes("right", start, np.array(shares["right"]))


def _harmonics(field: np.ndarray, weight: np.ndarray) -> np.ndarray:
    doubled = np.exp(1j * np.arctan2(field[..., 1], field[..., 0]))
    return np.fft.fft2(np.cumprod([weight, *[doubled] * (len(HARMONICS) - 1)], 0), (PADDED, PADDED))


def _vertex(values: np.ndarray, peak: tuple[np.intp, ...], axis: int) -> float:
    """How far the summit of a parabola lies from the peak, along one axis."""
    line = np.moveaxis(values, axis, -1)[tuple(np.delete(peak, axis))]
    if not 0 < peak[axis] < len(line) - 1:
        return 0
    before, at, after = line[peak[axis] - 1 : peak[axis] + 2]
    return float(0.5 * (before - after) / (before - 2 * at + after - 1e-12))
