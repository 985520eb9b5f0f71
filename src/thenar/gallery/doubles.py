"""Finding people who are enrolled under two identities."""

from contextlib import closing
from dataclasses import dataclass
from itertools import chain

import numpy as np

from thenar import _core
from thenar.base.parallel import Progress, attempt, chunks, in_parallel
from thenar.gallery.cache import Cache
from thenar.gallery.cache_file import BATCH
from thenar.gallery.facts import UNSOLVED
from thenar.gallery.records import Row
from thenar.gallery.store import Store
from thenar.matching.decisions import Decision
from thenar.matching.search import Request, Selection
from thenar.model.template import Template

# For each print, how many of those that the directory names are screened. A large one is screened faster, by stars.
SCREENED_FOR_SMALL, SCREENED_FOR_LARGE = 400, 5000
FEWEST_LARGE = 400  # minutiae
COMPARED = 4  # and of those, in full
AT_ONCE = 16  # prints


@dataclass(frozen=True)
class Duplicate:
    """The best pair of prints of two identities."""

    first: Row
    second: Row
    score: float
    decision: Decision  # "match" allows for every pair in the gallery, and "review" only for one search of it


@dataclass(frozen=True)
class Sweep:
    duplicates: list[Duplicate]
    prints: int
    threshold: float
    review_threshold: float
    damage: list[str]


def sweep(store: Store, cache: Cache, threshold: float | None, threads: int, progress: Progress) -> Sweep:
    """Each print meets a fixed number of others, so the time grows with the gallery and not with its square."""
    with store.reading() as db:
        marks = db.tagged({UNSOLVED})
        keys = db.keys_in_order()
    keys = keys[~np.isin(keys, marks)]
    review = threshold or _core.search_threshold(len(keys))
    threshold = threshold or _core.search_threshold(len(keys) * (len(keys) - 1) // 2)
    cache.search([], Request(1, False), threads)  # which mends it, if need be
    directory = _directory(store, keys, threads, progress)

    def mates_of(key: int) -> list[tuple[float, int, int]]:
        with store.reading() as db:
            found = db.examine(key, parse=True)
            if not (found and found.row and found.template):
                return []
            own = np.sort(db.keys_of(found.row.identity))
        probe = Template.from_bytes(found.template)
        screened = SCREENED_FOR_SMALL if len(probe) < FEWEST_LARGE else SCREENED_FOR_LARGE
        among = Selection(directory.likeliest(probe.core, own, screened, COMPARED))
        (scored,) = cache.search([probe], Request(1, False, among, COMPARED), 1).scored
        return [(float(one["score"]), key, int(one["id"])) for one in scored[scored["score"] >= review]]

    batches = chunks(keys.tolist(), AT_ONCE)
    with closing(in_parallel(lambda some: list(chain(*map(mates_of, some))), batches, threads)) as results:
        pairs = list(chain.from_iterable(progress(results, "Looking for duplicates", len(batches))))

    best: dict[frozenset[str], Duplicate] = {}
    with store.reading() as db:
        for score, *both in sorted(pairs, reverse=True):
            rows = sorted((found.row for found in map(db.examine, both) if found and found.row), key=lambda r: r.print)
            if len(names := frozenset(row.identity for row in rows)) == 2:
                best.setdefault(names, Duplicate(rows[0], rows[1], score, "match" if score >= threshold else "review"))
        damage = sorted(found.damage for found in db.damaged().values())
    return Sweep(list(best.values()), len(keys), threshold, review, damage)


def _directory(store: Store, keys: np.ndarray, threads: int, progress: Progress) -> _core.Directory:
    directory = _core.Directory(np.sort(keys))
    batches = chunks(keys.tolist(), BATCH)

    def enter_all(description: str) -> None:
        for some in progress(batches, description, len(batches)):
            with store.reading() as db:
                read = {key: attempt(Template.from_bytes, content) for key, content in db.templates(some).items()}
            sound = {key: one.core for key, one in read.items() if isinstance(one, Template)}
            directory.enter(list(sound), list(sound.values()), threads)

    enter_all("Counting constellations")
    directory.make_room()
    enter_all("Listing constellations")
    return directory
