"""Minutiae that lie close together. SciPy has a tree for this, but importing it takes as long as extracting a palm."""

import numpy as np


def close_pairs(xy: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The lower and the higher index of each pair of points within reach, and their distance."""
    # Columns as wide as the reach are laid end to end, so that a point's neighbours lie in two runs.
    column = 2 * (np.abs(xy).max(initial=0) + reach)
    keys = xy[:, 0].astype(float) // reach * column + xy[:, 1]
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.r_[np.arange(len(xy)) + 1, np.searchsorted(keys, keys + column - reach)]
    ends = np.searchsorted(keys, np.r_[keys, keys + column] + reach)
    runs = np.repeat(np.arange(len(starts)), ends - starts)
    ones, others = np.tile(order, 2)[runs], order[starts[runs] + _places_in_runs(runs)]
    distances = np.hypot(*(xy[ones] - xy[others]).T)
    close = distances < reach
    first, second = np.sort([ones[close], others[close]], axis=0)
    return first, second, distances[close]


def nearest(xy: np.ndarray, count: int, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """The distances and indices of each point's nearest others, in order. Where it has too few, they are infinite."""
    first, second, gaps = close_pairs(xy, reach)
    points, others, gaps = np.r_[first, second], np.r_[second, first], np.r_[gaps, gaps]
    order = np.lexsort((gaps, points))
    places = _places_in_runs(points[order])
    kept = order[places < count]
    cells = points[kept], places[places < count]
    distances = np.full((len(xy), count), np.inf)
    indices = np.zeros((len(xy), count), int)
    distances[cells] = gaps[kept]
    indices[cells] = others[kept]
    return distances, indices


def _places_in_runs(values: np.ndarray) -> np.ndarray:
    """For sorted values, how many equal ones come before each."""
    return np.arange(len(values)) - np.searchsorted(values, values)
