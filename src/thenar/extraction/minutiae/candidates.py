"""Minutiae by crossing number, less the artefacts of thinning."""

import numpy as np

from thenar.extraction.minutiae._skeleton import trace_minutiae
from thenar.extraction.minutiae.neighbours import close_pairs
from thenar.model.minutiae import BIFURCATION, ENDING, Minutiae

TRACE_LENGTH = 18  # px
ARTEFACT_SIZE = 0.52  # periods; the reader mends most flaws, so a wider pair is likely to be real


def read_minutiae(skeleton: np.ndarray) -> Minutiae:
    traced = trace_minutiae(skeleton, TRACE_LENGTH)
    x, y, count = traced[:, :3].T
    ends = traced[:, 3:].reshape(-1, 3, 3)
    branches = (ends[..., 0] - x[:, None]) - 1j * (ends[..., 1] - y[:, None])
    branches /= np.abs(branches) + 1e-9
    # A bifurcation points between its two closest branches, which is away from the third.
    others = branches.sum(1, keepdims=True) - branches
    fork = np.take_along_axis(others - 0.5 * branches, np.abs(others).argmax(1)[:, None], 1)[:, 0]
    direction = np.angle(np.where(count == 1, branches[:, 0], fork))
    kind = np.where(count == 1, ENDING, BIFURCATION)
    return Minutiae.from_rows(np.column_stack([x, y, direction, kind, np.zeros(len(x))]))


def without_artefacts(minutiae: Minutiae, period: np.ndarray, size: float = ARTEFACT_SIZE) -> np.ndarray:
    """Which minutiae to keep.

    A true minutia adds a ridge. A spur, bridge, break, island or lake adds one and takes it away again
    within a period, so it shows as two close minutiae that point opposite ways.
    """
    i, j, distance = close_pairs(minutiae.xy, size * period.max(initial=1))
    gap = distance / period[i]
    cancel = (gap < size) & (np.cos(minutiae.direction[i] - minutiae.direction[j]) < 0)
    keep = np.ones(len(minutiae), bool)
    order = np.lexsort((j[cancel], i[cancel], gap[cancel]))
    for first, second in zip(i[cancel][order].tolist(), j[cancel][order].tolist(), strict=True):
        if keep[first] and keep[second]:
            keep[first] = keep[second] = False
    return keep
