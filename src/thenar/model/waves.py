"""A print's ridges as a template keeps them: one small plane wave for each cell of a grid."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from thenar import _core

NORMAL_SHIFT, PERIOD_SHIFT, CLARITY_SHIFT = _core.WAVE_NORMAL_SHIFT, _core.WAVE_PERIOD_SHIFT, _core.WAVE_CLARITY_SHIFT
PHASES, NORMALS, PERIODS = 1 << NORMAL_SHIFT, 1 << (PERIOD_SHIFT - NORMAL_SHIFT), 1 << (CLARITY_SHIFT - PERIOD_SHIFT)
LEAST_PERIOD, PERIOD_STEP = _core.WAVE_LEAST_PERIOD, _core.WAVE_PERIOD_STEP
LEAST_CELL = _core.WAVE_LEAST_CELL  # px


@dataclass(frozen=True, eq=False)
class Waves:
    """At an offset r from a cell's centre, the ridges' height is cos(phase + 2 pi (r . normal) / period)."""

    cell: int  # px; the grid starts at the print's top left corner
    codes: np.ndarray  # uint16, one for each cell

    @classmethod
    def encode(cls, cell: int, phase: np.ndarray, normal: np.ndarray, period: np.ndarray, clarity: np.ndarray) -> Self:
        """Angles are radians, the normal's counter-clockwise as seen. Clarity is 0 for no ridges, or 1 to 3."""
        half_turns, normal_step = np.divmod(np.rint(normal * NORMALS / np.pi).astype(int), NORMALS)
        phase = np.where(half_turns % 2, -phase, phase)  # the same wave, with its normal reversed
        phase_step = np.rint(phase * PHASES / (2 * np.pi)).astype(int) % PHASES
        period_step = np.rint(np.log(period / LEAST_PERIOD) / np.log(PERIOD_STEP)).clip(0, PERIODS - 1).astype(int)
        codes = phase_step | normal_step << NORMAL_SHIFT | period_step << PERIOD_SHIFT | clarity << CLARITY_SHIFT
        return cls(cell, np.where(clarity > 0, codes, 0).astype(np.uint16))

    def heights(self) -> np.ndarray:
        """The ridges at 500 ppi, from 1 on a ridge to -1 in a valley, and 0 where there are none."""
        codes = self.codes[:, None, :, None]
        phase = (codes % PHASES) * (2 * np.pi / PHASES)
        normal = (codes >> NORMAL_SHIFT) % NORMALS * (np.pi / NORMALS)
        period = LEAST_PERIOD * PERIOD_STEP ** ((codes >> PERIOD_SHIFT) % PERIODS)
        offsets = np.arange(self.cell) - (self.cell - 1) / 2
        along = offsets * np.cos(normal) - offsets[:, None, None] * np.sin(normal)
        heights = np.cos(phase + 2 * np.pi * along / period) * (codes >> CLARITY_SHIFT > 0)
        return heights.reshape(np.multiply(self.codes.shape, self.cell))
