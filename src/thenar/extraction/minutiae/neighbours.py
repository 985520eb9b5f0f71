"""Minutiae that lie close together. SciPy has a tree for this, but importing it takes as long as extracting a palm."""

import numpy as np


def close_pairs(xy: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The lower and the higher index of each pair of points within reach, and their distance."""
    order = np.argsort(xy[:, 1])
    x, y = xy[order].T
    ranks = np.arange(len(xy))
    followers = np.searchsorted(y, y + reach) - ranks - 1  # in the band below each point
    upper = np.repeat(ranks, followers)
    lower = upper + 1 + _places_in_runs(upper)
    distances = np.hypot(x[upper] - x[lower], y[upper] - y[lower])
    close = distances < reach
    first, second = np.sort([order[upper[close]], order[lower[close]]], axis=0)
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
