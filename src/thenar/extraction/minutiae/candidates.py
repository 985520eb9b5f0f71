"""Minutiae by crossing number, less the artefacts of thinning."""

import numpy as np
from scipy.spatial import KDTree

from thenar.extraction.minutiae._skeleton import trace_minutiae
from thenar.model.minutiae import BIFURCATION, ENDING

TRACE_LENGTH = 18  # px
ARTEFACT_SIZE = 0.7  # periods


def read_minutiae(skeleton: np.ndarray) -> np.ndarray:
    """Rows of x, y, direction and kind."""
    traced = trace_minutiae(skeleton, TRACE_LENGTH)
    x, y, count = traced[:, :3].T
    ends = traced[:, 3:].reshape(-1, 3, 3)
    branches = (ends[..., 0] - x[:, None]) - 1j * (ends[..., 1] - y[:, None])
    branches /= np.abs(branches) + 1e-9
    # A bifurcation points between its two closest branches, which is away from the third.
    others = branches.sum(1, keepdims=True) - branches
    fork = np.take_along_axis(others - 0.5 * branches, np.abs(others).argmax(1)[:, None], 1)[:, 0]
    direction = np.angle(np.where(count == 1, branches[:, 0], fork))
    return np.column_stack([x, y, direction, np.where(count == 1, ENDING, BIFURCATION)])


def without_artefacts(rows: np.ndarray, period: np.ndarray) -> np.ndarray:
    """Which minutiae to keep.

    A true minutia adds a ridge. A spur, bridge, break, island or lake adds one and takes it away again
    within a period, so it shows as two close minutiae that point opposite ways.
    """
    i, j = KDTree(rows[:, :2]).query_pairs(ARTEFACT_SIZE * period.max(initial=1), output_type="ndarray").T
    gap = np.hypot(*(rows[i, :2] - rows[j, :2]).T) / period[i]
    cancel = (gap < ARTEFACT_SIZE) & (np.cos(rows[i, 2] - rows[j, 2]) < 0)
    keep = np.ones(len(rows), bool)
    order = np.lexsort((j[cancel], i[cancel], gap[cancel]))
    for first, second in zip(i[cancel][order].tolist(), j[cancel][order].tolist(), strict=True):
        if keep[first] and keep[second]:
            keep[first] = keep[second] = False
    return keep
