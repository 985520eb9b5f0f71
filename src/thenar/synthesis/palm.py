"""A synthetic person's palm."""

import numpy as np

from thenar.model.pose import Hand
from thenar.synthesis.anatomy import draw_anatomy
from thenar.synthesis.impression import Impression, press
from thenar.synthesis.pressing import FRAMES, Kind, Pressing
from thenar.synthesis.skin import Sheet

MAX_ROTATION = 20  # degrees


class Palm:
    """The same seed and index always give the same palm. Even indices are left hands unless told otherwise.

    Examples
    --------
    >>> palm = thenar.synthesis.Palm(seed=1, index=0)
    >>> palm.hand, palm.impression(1, "writer").image.shape
    ('left', (2500, 900))
    """

    def __init__(self, seed: int, index: int, hand: Hand | None = None) -> None:
        self._key = (seed, index)
        self.hand: Hand = hand or ("right" if index % 2 else "left")
        self.anatomy = draw_anatomy(self._rng(0))
        self.sheet = Sheet(self.anatomy, self._rng(1), fingers=False)
        self._fingers: Sheet | None = None

    def impression(self, number: int, kind: Kind = "palm", max_rotation: float = MAX_ROTATION) -> Impression:
        rng = self._rng(3, list(FRAMES).index(kind), number)
        sheets = [self.sheet]
        if kind in ("full", "upper") or (kind == "palm" and rng.random() < 0.2):
            self._fingers = self._fingers or Sheet(self.anatomy, self._rng(2), fingers=True)
            sheets.append(self._fingers)
        return press(sheets, Pressing(rng, self.hand, kind, max_rotation), rng)

    def _rng(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._key, spawn_key=purpose))
