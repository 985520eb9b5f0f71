"""The ridge reader's network, run with ONNX Runtime. docs/reader.md is its model card."""

import functools
import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thenar.base.networks import open_network
from thenar.extraction.ridges.band import FINE

SHIPPED = Path(__file__).parent / "fitted" / "reader.onnx"
FORMAT = "thenar-reader-1"  # names the view and the outputs that a saved network was made for
INPUT, OUTPUTS = "view", ("pattern", "maps")
STRIDE = 16  # half-resolution px, as are the next three; the network takes whole multiples of it
FOLD = FINE // 2
TILE = 1024  # the most that is read at once, which bounds the memory
MARGIN = 48  # of context around a tile


class Reading(NamedTuple):
    """What the reader makes of a view. All but the pattern are on the fine grid."""

    pattern: np.ndarray  # half resolution; ridges from 1 to valleys at -1, and flatter where unsure
    flow: np.ndarray  # an orientation field, shorter than 1 where unsure
    skin: np.ndarray  # the chance that skin touched here
    confidence: np.ndarray  # from 0 to 1: how well the pattern is expected to follow the true ridges


class Network:
    def __init__(self, content: bytes) -> None:
        self._session = open_network(content, FORMAT, "train it again")

    def read(self, view: np.ndarray) -> Reading:
        _, rows, columns = view.shape
        pattern = np.empty((rows, columns), np.float32)
        maps = np.empty((4, rows // FOLD, columns // FOLD), np.float32)
        for down, across in itertools.product(_spans(rows), _spans(columns)):
            tile_pattern, tile_maps = self._run(view[:, down.seen, across.seen])
            pattern[down.kept, across.kept] = tile_pattern[down.inner, across.inner]
            inner_maps = tile_maps[:, _folded(down.inner), _folded(across.inner)]
            maps[:, _folded(down.kept), _folded(across.kept)] = inner_maps
        return Reading(pattern, maps[0] + 1j * maps[1], maps[2], maps[3])

    def _run(self, view: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        padded = np.pad(view, [(0, 0), *((0, -side % STRIDE) for side in view.shape[1:])], "symmetric")
        pattern, maps = self._session.run(OUTPUTS, {INPUT: padded[None]})
        return pattern[0, 0], maps[0]


@functools.cache
def shipped_network() -> Network:
    return Network(SHIPPED.read_bytes())


class _Span(NamedTuple):
    """One tile, along one side of the view."""

    seen: slice  # with its margins
    kept: slice  # without them
    inner: slice  # the same, counted from the start of what is seen


def _spans(length: int) -> list[_Span]:
    count = 1 if length <= TILE else -(-length // (TILE - 2 * MARGIN))
    step = -(-length // (count * STRIDE)) * STRIDE
    spans = []
    for start in range(0, length, step):
        stop = min(start + step, length)
        first = max(start - MARGIN, 0)
        spans.append(_Span(slice(first, stop + MARGIN), slice(start, stop), slice(start - first, stop - first)))
    return spans


def _folded(span: slice) -> slice:
    return slice(span.start // FOLD, span.stop // FOLD)
