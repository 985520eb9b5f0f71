"""Where the minutiae of a known print lie in another reading of the same skin, by the matcher's own pairs."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import KDTree

from thenar.matching.comparison import compare
from thenar.model.template import Template
from thenar.training.codes.readings import Reading

SURE_SCORE = 70
REACH = 90  # px from a paired minutia, within which the warp is good
SMOOTHING = 3e3
STEP = 10  # px along a minutia, to carry its direction over
LEAST_QUALITY = 30  # of a known print's minutia
SAME_PLACE, SAME_WAY = 11, np.radians(35)  # px and radians


class Overlap(NamedTuple):
    """The arrays have rows of x, y and direction."""

    known: Template
    in_known: np.ndarray
    in_reading: np.ndarray  # the reading's own minutia if it has one there, and otherwise where that would be
    found: np.ndarray  # whether it has
    scale: float  # lengths in the reading over those in the known print


def find_overlaps(readings: Sequence[Reading]) -> list[tuple[Template, list[Overlap]]]:
    """Each reading that has any, with its overlaps."""
    impressions = defaultdict(list)
    for number, reading in enumerate(readings):
        if reading.source == number:
            impressions[reading.skin].append(number)
    carried: dict[int, list[tuple[Template, np.ndarray, np.ndarray]]] = defaultdict(list)
    for numbers in impressions.values():
        for source, known in itertools.permutations(numbers, 2):
            carried[source] += _carried_over(readings[known].template, readings[source].template)
    overlaps = [
        [overlap for one in carried[reading.source] if len((overlap := _overlap(reading, *one)).found)]
        for reading in readings
    ]
    return [(reading.template, some) for reading, some in zip(readings, overlaps, strict=True) if some]


def _carried_over(known: Template, source: Template) -> list[tuple[Template, np.ndarray, np.ndarray]]:
    """The known print and its minutiae near a pair, with where each one's two ends lie in the source; or nothing."""
    result = compare(known, source)
    if result.score < SURE_SCORE:
        return []
    here, there = known.columns.xy[result.pairs[:, 0]], source.columns.xy[result.pairs[:, 1]]
    near = KDTree(here).query(known.columns.xy)[0] < REACH
    points = known.minutiae[near & (known.qualities >= LEAST_QUALITY)]
    x, y, direction = points.T
    ends = np.array([[x, y], [x + STEP * np.cos(direction), y - STEP * np.sin(direction)]]).transpose(2, 0, 1)
    moved = RBFInterpolator(here, there, smoothing=SMOOTHING)(ends.reshape(-1, 2))
    return [(known, points, moved.reshape(ends.shape))]


def _overlap(reading: Reading, known: Template, points: np.ndarray, ends: np.ndarray) -> Overlap:
    back = np.linalg.inv(reading.to_source[:, :2])
    ends = (ends - reading.to_source[:, 2]) @ back.T
    right, down = (ends[:, 1] - ends[:, 0]).T
    inside = reading.template.covers(ends[:, 0])
    expected = np.column_stack([ends[:, 0], np.arctan2(-down, right)])[inside]

    own = reading.template.minutiae
    distances = np.linalg.norm(expected[:, None, :2] - own[:, :2], axis=2)
    distances[np.cos(expected[:, None, 2] - own[:, 2]) < np.cos(SAME_WAY)] = np.inf
    found = distances.min(1) < SAME_PLACE
    in_reading = np.where(found[:, None], own[distances.argmin(1)], expected)
    return Overlap(known, points[inside], in_reading, found, float(np.sqrt(np.linalg.det(back))))
