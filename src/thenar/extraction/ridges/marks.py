"""Reading harder, for a crime-scene mark: at many turns, in both polarities, and without its ground."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur
from thenar.extraction.ridges.network import FOLD, STRIDE, Network, Reading
from thenar.extraction.ridges.view import Look

TURNS = 8  # at which each look is read in each polarity
READINGS = 4  # among which the turns are shared out
BUDGET = 6 * 512**2  # half-resolution px of one view, times its turns
LEAST_CROPPED = 256**2  # half-resolution px; finding where the skin lies in a smaller view would save nothing
SOME_SKIN = 0.15  # its chance at a first look, times the confidence
MARGIN = 48  # half-resolution px around that
DECISIVENESS = 4  # the power of the confidence by which readings are weighed
ALTERED_WEIGHT = 0.3  # of any look but the first, since taking a ground away harms straight ridges too
CHOICE_SPREAD = 3  # steps of the fine grid over which that confidence is judged

Read = Callable[[np.ndarray], Reading]
Window = tuple[slice, slice]  # half-resolution rows and columns


class MarkReading(NamedTuple):
    look: Look
    mean: Reading
    readings: list[Reading]  # each from a share of the turns, so that their errors differ


def read_mark(network: Network, looks: Sequence[Look]) -> MarkReading:
    """Each place takes most from the look and the polarity that are read best around it."""
    views = [(polarity, polarity * look.view) for look, polarity in itertools.product(looks, (1, -1))]
    window = _window_on_skin(network, [view for _, view in views])
    count = int(np.clip(BUDGET // looks[0].band[window].size, 1, TURNS))
    shares = min(count, READINGS)
    by_view = []
    for polarity, view in views:
        passes = [_read_window(network.read, view, window, step, count, polarity) for step in range(count)]
        by_view.append([mean_of(passes[first::shares]) for first in range(shares)])
    confidences = [np.mean([reading.confidence for reading in readings], 0) for readings in by_view]
    weights = np.array([(blur(confidence, CHOICE_SPREAD) + 0.02) ** DECISIVENESS for confidence in confidences])
    weights[2:] *= ALTERED_WEIGHT
    weights /= weights.sum(0)
    by_look = weights[::2] + weights[1::2]
    readings = [
        Reading(*(_blend(parts, weights) for parts in zip(*of_views, strict=True)))
        for of_views in zip(*by_view, strict=True)
    ]
    look = Look(*(_blend(parts, by_look) for parts in zip(*looks, strict=True)))
    return MarkReading(look, mean_of(readings), readings)


def _window_on_skin(network: Network, views: Sequence[np.ndarray]) -> Window:
    """So that a mark gets as many turns in a wide photograph as in a close one."""
    _, rows, columns = views[0].shape
    if rows * columns > LEAST_CROPPED:
        likely = np.max([blur(found.skin * found.confidence, 2) for found in map(network.read, views)], 0) > SOME_SKIN
        if likely.any():
            return _span(likely.any(1), rows), _span(likely.any(0), columns)
    return slice(0, rows), slice(0, columns)


def _span(inside: np.ndarray, length: int) -> slice:
    first, last = FOLD * np.flatnonzero(inside)[[0, -1]]
    return slice(max(first - MARGIN, 0) // STRIDE * STRIDE, min((last + MARGIN) // STRIDE * STRIDE + STRIDE, length))


def _read_window(read: Read, view: np.ndarray, window: Window, step: int, count: int, polarity: int) -> Reading:
    """One of `count` passes, with zeros outside the window. The later half are mirrored too."""
    # The steps go round the circle, and also meet the grid of pixels at a new angle each time.
    degrees = (90 + 90 / count) * (step + (polarity < 0 and count > 1) / 2)
    found = read_turned(read, view[:, *window], degrees, 2 * step >= count)
    margins = np.array([(span.start, length - span.stop) for span, length in zip(window, view.shape[1:], strict=True)])
    return Reading(np.pad(polarity * found.pattern, margins), *(np.pad(part, margins // FOLD) for part in found[1:]))


def mean_of(readings: Sequence[Reading]) -> Reading:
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
