"""What a search is the same in, on one machine and on a cluster. The rules themselves are the core's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from thenar import _core
from thenar.model.template import Template

EXHAUSTIVE = 0  # in place of a shortlist's size
MOST_CANDIDATES = 2**31


class Selection(NamedTuple):
    """Which prints are searched, by their sorted keys."""

    only: np.ndarray | None = None  # None for all
    without: np.ndarray | None = None  # none of these is among `only`

    def count(self, held: int) -> int:
        if self.only is not None:
            return len(self.only)
        return max(held - (0 if self.without is None else len(self.without)), 0)


class Request(NamedTuple):
    top: int
    exhaustive: bool
    among: Selection = Selection()
    fixed_shortlist: int | None = None

    def shortlist(self, probe: Template, prints: int) -> int:
        """How many of this many prints the screen passes on to the matcher."""
        if self.exhaustive:
            return EXHAUSTIVE
        return self.fixed_shortlist or _core.shortlist_size(probe.core, prints, min(self.top, MOST_CANDIDATES))


class Found(NamedTuple):
    prints: int  # how many were searched
    scored: list[np.ndarray]  # for each probe: the id, score and support of each print that was matched, best first
    outdated: int  # how many of all the prints are by an earlier extractor


def merge(shares: Sequence[np.ndarray], shortlist: int) -> np.ndarray:
    """One search's result, from those of its shares of the prints. Each must have kept a whole shortlist."""
    return _core.merge(np.concatenate(shares), shortlist)
