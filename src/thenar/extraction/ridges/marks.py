"""Reading harder, for a crime-scene mark: at many turns, in both polarities, and without its ground."""

import itertools
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur
from thenar.extraction.ridges.network import FOLD, Network, Reading
from thenar.extraction.ridges.view import Look

TURNS = 8  # at which each look is read in each polarity
BUDGET = 6 * 512**2  # half-resolution px of one view, times its turns
DECISIVENESS = 4  # the power of the confidence by which readings are weighed
ALTERED_WEIGHT = 0.3  # of any look but the first, since taking a ground away harms straight ridges too
CHOICE_SPREAD = 3  # steps of the fine grid over which that confidence is judged

Read = Callable[[np.ndarray], Reading]


def read_mark(network: Network, looks: Sequence[Look]) -> tuple[Look, Reading]:
    """Each place takes most from the look and the polarity that are read best around it."""
    count = int(np.clip(BUDGET // looks[0].band.size, 1, TURNS))
    readings = []
    for look, polarity in itertools.product(looks, (1, -1)):
        # The steps go round the circle, and also meet the grid of pixels at a new angle each time.
        turns = [(90 + 90 / count) * (step + (polarity < 0 and count > 1) / 2) for step in range(count)]
        reading = read_at_turns(network.read, polarity * look.view, turns)
        readings.append(reading._replace(pattern=polarity * reading.pattern))
    weights = np.array([(blur(reading.confidence, CHOICE_SPREAD) + 0.02) ** DECISIVENESS for reading in readings])
    weights[2:] *= ALTERED_WEIGHT
    weights /= weights.sum(0)
    by_look = weights[::2] + weights[1::2]
    return (
        Look(*(_blend(parts, by_look) for parts in zip(*looks, strict=True))),
        Reading(*(_blend(parts, weights) for parts in zip(*readings, strict=True))),
    )


def read_at_turns(read: Read, view: np.ndarray, turns: Sequence[float]) -> Reading:
    """The mean of readings at these degrees, whose errors differ. The later half are mirrored too."""
    readings = [read_turned(read, view, turn, 2 * place >= len(turns)) for place, turn in enumerate(turns)]
    return Reading(*(np.mean(parts, 0) for parts in zip(*readings, strict=True)))


def read_turned(read: Read, view: np.ndarray, degrees: float, mirrored: bool) -> Reading:
    """The reading of a view that is first mirrored and then turned, brought back to where it was."""
    linear = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2].round(12) * (-1 if mirrored else 1, 1)
    size = np.array(view.shape[:0:-1])
    turned_size = FOLD * np.ceil(np.abs(linear) @ size / FOLD).astype(int)

    def warp(values: np.ndarray, step: int, flags: int) -> np.ndarray:
        shift = (turned_size / step - 1) / 2 - linear @ (size / step - 1) / 2
        target = (size if flags & cv2.WARP_INVERSE_MAP else turned_size) // step
        return cv2.warpAffine(values, np.column_stack([linear, shift]), target.tolist(), flags=flags)

    found = read(np.stack([warp(channel, 1, cv2.INTER_CUBIC) for channel in view]))
    pattern = warp(found.pattern, 1, cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
    maps = np.dstack([found.flow.real, found.flow.imag, found.skin, found.confidence])
    cosine, sine, skin, confidence = cv2.split(warp(maps, FOLD, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP))
    flow = (cosine + 1j * sine) * np.complex64(np.exp(-2j * np.radians(degrees)))
    return Reading(pattern, flow.conj() if mirrored else flow, skin, confidence)


def _blend(parts: Sequence[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """The weights are on the fine grid, and the parts on any."""
    size = parts[0].shape[:-3:-1]
    return np.sum([cv2.resize(weight, size) * part for weight, part in zip(weights, parts, strict=True)], 0)
