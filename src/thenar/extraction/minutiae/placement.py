"""Moves minutiae to where they would be at any pressure."""

from dataclasses import replace

import numpy as np

from thenar.model.minutiae import ENDING, Minutiae

TRACED_WEIGHT = 0.25
SLIDE = 0.2  # periods


def place(minutiae: Minutiae, field: np.ndarray, period: np.ndarray) -> Minutiae:
    """`field` and `period` have a value for each minutia.

    The flow gives a steadier direction than the skeleton, which gives its sense. Pressure turns an ending
    into a bifurcation, and the skeleton puts the two on either side of the same feature, so both slide to it.
    """
    along = np.exp(0.5j * np.angle(field))
    traced = np.exp(1j * minutiae.direction)
    along *= np.sign((along * traced.conj()).real)
    direction = np.angle((1 - TRACED_WEIGHT) * along + TRACED_WEIGHT * traced)
    slide = np.where(minutiae.kind == ENDING, -SLIDE, SLIDE) * period
    x = minutiae.x + slide * np.cos(direction)
    y = minutiae.y - slide * np.sin(direction)
    return replace(minutiae, x=x, y=y, direction=direction)
