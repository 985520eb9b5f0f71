"""Moves minutiae to where they would be at any pressure."""

import numpy as np

from thenar.model.minutiae import ENDING

TRACED_WEIGHT = 0.35
SLIDE = 0.2  # periods


def place(rows: np.ndarray, field: np.ndarray, period: np.ndarray) -> np.ndarray:
    """`field` and `period` have a value for each minutia.

    The flow gives a steadier direction than the skeleton, which gives its sense. Pressure turns an ending
    into a bifurcation, and the skeleton puts the two on either side of the same feature, so both slide to it.
    """
    along, traced = np.exp(0.5j * np.angle(field)), np.exp(1j * rows[:, 2])
    along *= np.sign((along * traced.conj()).real)
    direction = np.angle((1 - TRACED_WEIGHT) * along + TRACED_WEIGHT * traced)
    slide = np.where(rows[:, 3] == ENDING, -SLIDE, SLIDE) * period
    x, y = rows[:, 0] + slide * np.cos(direction), rows[:, 1] - slide * np.sin(direction)
    return np.column_stack([x, y, direction, rows[:, 3]])
