"""Finding people who are enrolled under two identities."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from thenar import _core
from thenar.base.parallel import Progress
from thenar.gallery.cache import Cache, State
from thenar.gallery.facts import UNSOLVED
from thenar.gallery.records import Row
from thenar.gallery.store import Store
from thenar.gallery.transaction import Transaction
from thenar.matching.decisions import Decision

SCREENED = 0  # for each print; 0 leaves it to the core
STEPS = 1000  # of the progress that is shown

Pair = tuple[int, int, float]  # two keys and their score


@dataclass(frozen=True)
class Duplicate:
    """The best pair of prints of two identities."""

    first: Row
    second: Row
    score: float
    decision: Decision  # "match" allows for every pair in the gallery, and "review" only for one search of it


def thresholds(prints: int, given: float | None) -> tuple[float, float]:
    """The least score of a match, and of a pair for review."""
    pairs = prints * (prints - 1) // 2
    return given or _core.search_threshold(pairs), given or _core.search_threshold(prints)


def find_pairs(store: Store, cache: Cache, least: float, threads: int, progress: Progress) -> list[Pair]:
    with store.reading() as db:
        keys, owners = db.owners()
        people = ~np.isin(keys, db.tagged({UNSOLVED}))

    def sweep(state: State) -> list[Pair]:
        steps = iter(progress(range(STEPS), "Looking for duplicates", STEPS))
        shown = 0

        def advance(share: float) -> None:
            nonlocal shown
            shown += len(list(islice(steps, max(round(share * STEPS) - shown, 0))))

        pairs = state.core.find_duplicates(
            ids=keys[people],
            owners=owners[people],
            threshold=least,
            screened=SCREENED,
            threads=threads,
            fetch=cache.fetch,
            progress=advance,
        )
        list(steps)  # which ends the display
        return pairs

    return cache.with_index(sweep, threads)


def best_of_each(db: Transaction, pairs: list[Pair], threshold: float) -> list[Duplicate]:
    best: dict[frozenset[str], Duplicate] = {}
    for first, second, score in sorted(pairs, key=lambda pair: (pair[2], pair), reverse=True):
        loaded = db.load(first), db.load(second)
        rows = sorted((one.row for one in loaded if one and one.row), key=lambda row: row.print)
        if len(names := frozenset(row.identity for row in rows)) == 2:
            best.setdefault(names, Duplicate(rows[0], rows[1], score, "match" if score >= threshold else "review"))
    return list(best.values())
