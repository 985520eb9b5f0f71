"""Templates that are drawn, and not read from an image. A pair has the same few minutiae, whatever its ridges.

Real strangers seldom pair so well, so they cannot teach the ridge check to overrule minutiae.
"""

from typing import NamedTuple

import numpy as np

from thenar import Template
from thenar.model.minutiae import Minutiae
from thenar.model.template import BLOCK, CURRENT_EXTRACTOR
from thenar.model.waves import LEAST_CELL, Waves

SIDE = 288  # px
CENTRES = (np.arange(SIDE // LEAST_CELL) + 0.5) * LEAST_CELL - 0.5
PLACES = CENTRES - 1j * CENTRES[:, None]  # y points up
FORKS, LISTED = (10, 28), (5, 10)  # how many in a print, and of those the minutiae that both list
PERIODS, MOST_NOISE, MOST_JITTER = (8.5, 10.5), 0.4, 3  # px, radians of the phase, and px
SMOOTHING = 8, 30  # px around a fork, over which its flow and period are smoothed


class Forks(NamedTuple):
    at: np.ndarray  # complex
    senses: np.ndarray

    @classmethod
    def random(cls, count, rng):
        return cls(rng.uniform(0, SIDE, (count, 2)) @ [1, -1j], rng.choice([-1, 1], count))

    def first(self, count):
        return Forks(self.at[:count], self.senses[:count])

    def joined(self, other):
        return Forks(*map(np.append, self, other))


def drawn(listed, forks, wave, rng):
    """`wave` is the slope of the phase far from any fork, as a complex number."""
    offsets = PLACES[..., None] - forks.at
    phase = (PLACES * wave.conjugate()).real + (forks.senses * np.angle(offsets)).sum(-1)
    phase += rng.normal(0, rng.uniform(0, MOST_NOISE), phase.shape)
    slope = wave + (1j * forks.senses * offsets / (np.abs(offsets) ** 2 + rng.uniform(*SMOOTHING) ** 2)).sum(-1)
    waves = Waves.encode(LEAST_CELL, phase, np.angle(slope), 2 * np.pi / np.abs(slope), np.full(phase.shape, 3))
    at = listed.at + rng.normal(0, rng.uniform(0, MOST_JITTER), (len(listed.at), 2)) @ [1, 1j]
    directions = np.angle(-1j * listed.senses * wave)
    minutiae = Minutiae(at.real, -at.imag, directions, np.zeros(len(at)), rng.integers(60, 100, len(at)))
    mask = np.ones((SIDE // BLOCK,) * 2)
    return Template.assemble(minutiae, mask, None, size=(SIDE, SIDE), extractor=CURRENT_EXTRACTOR, waves=waves)


def drawn_pairs(count, rng):
    """So many mates, and three times as many strangers."""
    mates, strangers = [], []
    for _ in range(count):
        wave = 2 * np.pi / rng.uniform(*PERIODS) * np.exp(2j * np.pi * rng.random())
        skins = [Forks.random(rng.integers(*FORKS), rng) for _ in range(2)]
        shared = Forks.random(rng.integers(*LISTED), rng)
        mates.append([drawn(shared, shared.joined(skins[0]), wave, rng) for _ in range(2)])
        strangers.append([drawn(shared, shared.joined(skin), wave, rng) for skin in skins])
        strangers.append([drawn(shared, shared.first(0), wave, rng) for _ in range(2)])
        strangers.append([drawn(skin, skin, wave, rng) for skin in skins])
    return mates, strangers
