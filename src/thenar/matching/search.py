"""The core's search, as a gallery, a cluster's worker and an evaluation all ask for it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from thenar import _core
from thenar.matching.decisions import DECISIONS
from thenar.model.template import Template

MOST_CANDIDATES = 2**31
ALL_ROUNDS, FIRST_ROUND, LATER_ROUND = range(3)  # these and the states are as in thenar.h
SEEN, DAMAGED_SUMMARY, UNREAD, WAITING = range(4)

Fetch = Callable[[list[int]], list[bytes]]  # the stored template of each key; empty for one that is gone


def remove_from(index: _core.Index, keys: list[int]) -> bool:
    """Whether it held any of them."""
    held = np.intersect1d(index.ids(), np.array(keys, np.uint64)).tolist()
    for key in held:
        index.remove(key)
    return bool(held)


class Generation(NamedTuple):
    """Enough of a store to tell later whether it has changed, and whether prints have only been added."""

    revision: int
    prints: int
    last: tuple[int, int] | None  # the number and the key of the latest


class Selection(NamedTuple):
    """Which prints are searched, by their sorted keys."""

    only: np.ndarray | None = None  # None for all
    without: np.ndarray | None = None  # none of these is among `only`

    def count(self, held: int) -> int:
        if self.only is not None:
            return len(self.only)
        return max(held - (0 if self.without is None else len(self.without)), 0)


class Ranking(NamedTuple):
    """For one probe. `thenar_ranking` in thenar.h describes the fields."""

    compared: np.ndarray
    sufficient: bool
    cuts: np.ndarray

    def likely(self) -> list[int]:
        """The keys of the prints that match, or are for review."""
        return self.compared["id"][self.compared["decision"] >= DECISIONS.index("review")].tolist()

    def keys_of(self, state: int) -> np.ndarray:
        return np.sort(self.compared["id"][self.compared["state"] == state])

    @classmethod
    def merged(cls, shards: Sequence[Self], later_round: Callable[[np.ndarray], Sequence[Self]]) -> Self:
        """What one search of all the shards' prints would give, from their first rounds and any that it needs."""
        cuts = shards[0].cuts
        sufficient = any(shard.sufficient for shard in shards)
        lists = np.concatenate([shard.compared for shard in shards])
        while True:
            ranking = cls(_core.merge_shards(lists, cuts), sufficient, cuts)
            waiting = ranking.keys_of(WAITING)
            if not len(waiting):
                return ranking
            answers = later_round(waiting)
            sufficient = sufficient or any(answer.sufficient for answer in answers)
            lists = np.concatenate([lists[~np.isin(lists["id"], waiting)], *(answer.compared for answer in answers)])


class Request(NamedTuple):
    top: int
    threshold: float | None = None
    exhaustive: bool = False
    among: Selection = Selection()
    round: int = ALL_ROUNDS

    def run(
        self, index: _core.Index, probe: Template, searched: int, threads: int, fetch: Fetch | None = None
    ) -> Ranking:
        """`searched` counts the selected prints of all shards."""
        found = index.search(
            probe.core,
            only=self.among.only,
            without=self.among.without,
            top=min(self.top, MOST_CANDIDATES),
            threshold=self.threshold or 0,
            exhaustive=self.exhaustive,
            threads=threads,
            among=searched,
            round=self.round,
            fetch=fetch,
        )
        return Ranking(found.compared, found.sufficient, found.cuts)


class Found(NamedTuple):
    prints: int  # how many were searched
    rankings: list[Ranking]
    outdated: int  # how many of all the prints are by an earlier extractor
