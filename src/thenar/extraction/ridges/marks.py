"""Reading harder, for a crime-scene mark: from every side, in both polarities, and without its ground."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur
from thenar.extraction.ridges.network import Network, Reading
from thenar.extraction.ridges.view import Look

# Whether the view is flipped left to right, flipped top to bottom, and transposed. The first four are as far
# apart as four can be, for an image too large for all eight.
SIDES = ((0, 0, 0), (1, 1, 0), (1, 0, 1), (0, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1))
BUDGET = 8 * 512**2  # half-resolution px that one view may cost
DECISIVENESS = 4  # the power of the confidence by which readings are weighed
ALTERED_WEIGHT = 0.3  # of any look but the first, since taking a ground away harms straight ridges too
CHOICE_SPREAD = 3  # steps of the fine grid over which that confidence is judged


def read_mark(network: Network, looks: Sequence[Look]) -> tuple[Look, Reading]:
    """Each place takes most from the look and the polarity that are read best around it."""
    readings = []
    for look, polarity in itertools.product(looks, (1, -1)):
        reading = read_from_all_sides(network, polarity * look.view)
        readings.append(reading._replace(pattern=polarity * reading.pattern))
    weights = np.array([(blur(reading.confidence, CHOICE_SPREAD) + 0.02) ** DECISIVENESS for reading in readings])
    weights[2:] *= ALTERED_WEIGHT
    weights /= weights.sum(0)
    by_look = weights[::2] + weights[1::2]
    return (
        Look(*(_blend(parts, by_look) for parts in zip(*looks, strict=True))),
        Reading(*(_blend(parts, weights) for parts in zip(*readings, strict=True))),
    )


def read_from_all_sides(network: Network, view: np.ndarray) -> Reading:
    """The mean of several readings, whose errors differ."""
    count = int(np.clip(BUDGET // view[0].size, 1, len(SIDES)))
    readings = [_read_from(network, view, *side) for side in SIDES[:count]]
    return Reading(*(np.mean(parts, 0) for parts in zip(*readings, strict=True)))


def _blend(parts: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """The weights are on the fine grid, and the parts on any."""
    size = parts[0].shape[:-3:-1]
    return np.sum([cv2.resize(weight, size) * part for weight, part in zip(weights, parts, strict=True)], 0)


def _read_from(network: Network, view: np.ndarray, across: int, down: int, transposed: int) -> Reading:
    flip = np.s_[..., :: 1 - 2 * down, :: 1 - 2 * across]
    reading = network.read(view[flip].swapaxes(1, 2) if transposed else view[flip])
    pattern, flow, skin, confidence = ((part.T if transposed else part)[flip] for part in reading)
    if transposed:
        flow = -flow.conj()
    if across != down:
        flow = flow.conj()
    return Reading(pattern, flow, skin, confidence)
