"""Whose palm is this?"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from thenar import _core
from thenar.calibration import Calibration
from thenar.errors import ThenarError
from thenar.files import PathLike
from thenar.gallery.cache import BATCH, Cache
from thenar.gallery.store import Row, Store, Transaction
from thenar.matching import core_matcher, core_of, threads
from thenar.parallel import Progress, chunks, silent
from thenar.parameters import DEFAULTS, Parameters
from thenar.template import Template

if TYPE_CHECKING:
    from distributed import Client

MAX_IDENTITY = 1000  # characters


@dataclass(frozen=True)
class Candidate:
    identity: str
    score: float  # of its best print, as `compare` gives it
    match: bool  # allowing for the gallery's size
    print: int  # that print's number, for `Gallery.template`
    name: str  # and the name that it was enrolled under


class Enrolment(NamedTuple):
    identity: str
    template: Template
    name: str = ""
    source: bytes = b""  # a digest of what it was extracted from, by which `has_source` knows it again


class Gallery:
    """Templates under identities, in one SQLite file that the first enrolment creates.

    Any number of threads and processes may enrol, remove and search at once.

    Parameters
    ----------
    client
        A Dask client, to spread searches over its workers. The results are the same.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        parameters: Parameters | None = None,
        calibration: Calibration | None = None,
        client: "Client | None" = None,
        progress: Progress = silent,
    ) -> None:
        self.path = Path(path).resolve()
        self._store = Store(self.path)
        self._store.exists()  # refuses a file that is something else
        parameters = parameters or DEFAULTS
        # Other parameters would fight over the file with other processes, so their cylinders stay in memory.
        on_disk = parameters == DEFAULTS and os.access(self.path.parent, os.W_OK)
        self._open_cache = lambda: Cache(self._store, core_matcher(parameters, calibration), on_disk, progress)
        self._cache, self._shards = self._open_cache(), None
        if client:
            from thenar.cluster.shards import Shards

            self._shards = Shards(client, self._store, parameters, calibration)

    def enroll(self, identity: str, template: Template, name: str = "") -> bool:
        """Add a print, for good once this returns. False if the identity has it already."""
        return bool(self.enroll_many([Enrolment(identity, template, name)]))

    def enroll_many(self, prints: Iterable[tuple], *, workers: int = -1) -> int:
        """Add tuples of identity, template and optional name, all or none. Returns how many were new."""
        enrolments = [Enrolment(*fields) for fields in prints]
        for enrolment in enrolments:
            check_identity(enrolment.identity)
            core_of(enrolment.template)
        with self._store.writing(create=True) as db:
            keys = [db.insert(e.identity, str(e.name), e.template.to_bytes(), e.source) for e in enrolments]
            new = [(key, e.template) for key, e in zip(keys, enrolments, strict=True) if key is not None]
            for some in chunks(new, BATCH):
                self._cache.add([key for key, _ in some], [template for _, template in some], threads(workers))
        return len(new)

    def remove(self, identity: str) -> int:
        """Erase an identity's prints from the store and the cache, and return how many there were."""
        check_identity(identity)
        with self._store.writing() as db:
            count = db.erase(identity)
            self._cache.erase_all_but(db.keys())
        if not count:
            raise ThenarError(f"{self.path}: nobody is enrolled as {identity!r}; `thenar gallery list` shows who is")
        if self._shards:
            self._shards.update()
        return count

    def search(self, probe: Template, top: int = 10, *, exhaustive: bool = False, workers: int = -1) -> list[Candidate]:
        """The `top` identities, best first. Only those whose `match` is true are identifications.

        A quick first stage shortlists for the full matcher, unless `exhaustive` is set or the probe is small.
        """
        return self.search_many([probe], top, exhaustive=exhaustive, workers=workers)[0]

    def search_many(
        self, probes: Sequence[Template], top: int = 10, *, exhaustive: bool = False, workers: int = -1
    ) -> list[list[Candidate]]:
        """`search` for each probe."""
        if top < 1:
            raise ThenarError(f"top is {top}; ask for at least one candidate")
        for probe in probes:
            core_of(probe)
        results = []
        for some in chunks(probes, 16) or [[]]:  # an exhaustive search returns a score for every print
            count, found = (self._shards or self._cache).search(some, min(top, 2**31), exhaustive, threads(workers))
            with self._store.reading() as db:
                results += [_rank(db, scored, top, _core.search_threshold(count)) for scored in found]
        return results

    @property
    def threshold(self) -> float:
        """The least score that is a match: a stranger reaches it in under one search in 1,000."""
        return _core.search_threshold(len(self))

    def prints(self, identity: str | None = None) -> list[Row]:
        """The number, identity and name of every print, or of one identity's."""
        with self._store.reading() as db:
            return db.rows(identity)

    def template(self, number: int) -> Template:
        with self._store.reading() as db:
            content = db.template("print", number)
        if content is None:
            raise ThenarError(f"{self.path}: there is no print {number}; `Gallery.prints` lists them")
        return Template.from_bytes(content)

    def has_source(self, identity: str, source: bytes) -> bool:
        if not self._store.exists():
            return False
        with self._store.reading() as db:
            return db.has_source(identity, source)

    def check(self, *, workers: int = -1) -> list[str]:
        """What is wrong with the store, if anything. If nothing is, the cache is tested and mended."""
        with self._store.writing() as db:
            problems = db.problems()
            for row in db.rows():
                try:
                    Template.from_bytes(db.template("print", row.print) or b"")
                except ThenarError as error:
                    problems.append(f"print {row.print} of {row.identity}: {error}")
            if not problems:
                self._cache.check(db, threads(workers))
        return problems

    def compact(self, *, workers: int = -1) -> None:
        """Give back the disk space of removed prints."""
        with self._store.writing() as db:
            self.close()  # Windows will not delete a file that is mapped
            self._cache.discard()
            self._cache.check(db, threads(workers))
        self._store.compact()

    def close(self) -> None:
        """Let go of the memory that searches mapped. Nothing is lost without this."""
        self._cache = self._open_cache()

    def __len__(self) -> int:
        """How many prints there are."""
        if not self._store.exists():
            return 0
        with self._store.reading() as db:
            return db.count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def check_identity(identity: str) -> None:
    if not isinstance(identity, str) or not 0 < len(identity) <= MAX_IDENTITY or "\0" in identity:
        raise ThenarError(f"an identity must be text of 1 to {MAX_IDENTITY} characters, not {str(identity)[:40]!r}")


def _rank(db: Transaction, scored: np.ndarray, top: int, threshold: float) -> list[Candidate]:
    best: dict[str, Candidate] = {}
    for key, score in zip(scored["id"], scored["score"], strict=True):
        if len(best) == top:
            break
        if row := db.row(int(key)):  # else it was removed during the search
            best.setdefault(
                row.identity,
                Candidate(row.identity, float(score), bool(score >= threshold), row.print, row.name),
            )
    return list(best.values())
