"""The minutiae that several readings of a mark agree on, so that no one reading's luck decides."""

from collections.abc import Sequence

import numpy as np

from thenar.model.minutiae import Minutiae

SAME_PLACE = 10  # px
SAME_WAY = np.radians(45)
LEAST_SHARE = 0.5  # of the readings, that must show a minutia which their mean does not


def consensus(of_mean: Minutiae, of_each: Sequence[Minutiae]) -> tuple[Minutiae, np.ndarray]:
    """Each minutia at its mean place, and the share of the readings that show it."""
    found = of_mean
    for reading in of_each:
        new = reading[_counterparts(reading, found) < 0]
        shown = np.mean([_counterparts(new, other) >= 0 for other in of_each], 0)
        found = Minutiae.concatenate([found, new[shown >= LEAST_SHARE]])

    places = found.xy
    counts = np.zeros(len(found))
    for reading in of_each:
        counterparts = _counterparts(found, reading)
        shown = counterparts >= 0
        places[shown] += reading.xy[counterparts[shown]]
        counts += shown
    return found.moved_to(places / (1 + counts[:, None])), counts / len(of_each)


def _counterparts(minutiae: Minutiae, others: Minutiae) -> np.ndarray:
    """The index of each one's likeness among the others, or -1."""
    from scipy.spatial import KDTree  # slow to import, and only marks need it

    def points(some: Minutiae) -> np.ndarray:
        way = SAME_PLACE / SAME_WAY * np.column_stack([np.cos(some.direction), np.sin(some.direction)])
        return np.hstack([some.xy, way])

    distances, nearest = KDTree(points(others)).query(points(minutiae), distance_upper_bound=SAME_PLACE)
    return np.where(np.isfinite(distances), nearest, -1)
