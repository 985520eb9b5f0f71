"""Synthetic templates by the million."""

import zlib

import numpy as np

import thenar
from thenar.synthesis.sketch import Sketch

SEED = 9400
STORED = np.dtype([("x", "<i2"), ("y", "<i2"), ("direction", "<u2"), ("quality", "u1")])  # a minutia in a file
CHECKSUM = 4  # bytes
SECTION_HEAD = 11  # bytes before the first minutia: a tag, a flag, a size and their count


def sketch(index, impression, registered=True, hand=None):
    return Sketch(SEED, index, hand).template(impression, registered=registered)


class Dealer:
    """Makes strangers from a few templates, by moving their minutiae at random. A sketch takes 50 times as long.

    Each keeps its model's pose, outline, ridges and qualities. The minutiae in a square of `group` px move together,
    by up to `reach` px.
    """

    def __init__(self, models, reach, group=1):
        self._models = [(model.to_bytes()[:-CHECKSUM], len(model)) for model in models]
        self._reach = reach
        self._group = group

    def deal(self, number):
        content, count = self._models[number % len(self._models)]
        content = bytearray(content)
        minutiae = np.frombuffer(content, STORED, count, content.index(b"MINU") + SECTION_HEAD)
        rng = np.random.default_rng([SEED, number])
        turned = (minutiae["x"] + 1j * minutiae["y"]) * np.exp(2j * np.pi * rng.random()) / self._group
        groups = np.unique(np.round(turned + rng.random(2) @ [1, 1j]), return_inverse=True)[1]
        right, down = rng.integers(-self._reach, self._reach + 1, (2, count), np.int16)[:, groups]
        minutiae["x"] += right
        minutiae["y"] += down
        return thenar.Template.from_bytes(content + zlib.crc32(content).to_bytes(CHECKSUM, "little"))


def turned_fragment(template, rng, count=100):
    """The minutiae nearest to one, at any rotation and with no pose."""
    x, y, direction = template.minutiae.T
    places = x + 1j * y
    centre = places[rng.integers(len(places))]
    near = np.argsort(abs(places - centre))[: count + 1]
    radius, near = abs(places[near[-1]] - centre), near[:-1]
    rotation, middle = rng.uniform(-3, 3), 1024 + 1024j
    moved = (places[near] - centre) * np.exp(1j * rotation) + middle
    blocks = np.add.outer(1j * np.arange(8, 2048, 16), np.arange(8, 2048, 16)) - middle
    before = blocks * np.exp(-1j * rotation) + centre
    mask = template.covers(np.dstack([before.real, before.imag])) & (abs(blocks) < radius)
    rows = np.column_stack(
        [moved.real, moved.imag, direction[near] - rotation, template.kinds[near], template.qualities[near]]
    )
    source = template.core.source()
    return thenar.Template(type(template.core)(rows, mask, thenar._core.Pose(), source))
