"""Whose palm is this?"""

import functools
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from thenar import _core
from thenar.base.errors import DamagedStoreError, DamageWarning, ThenarError
from thenar.base.files import PathLike
from thenar.base.parallel import Progress, chunks, silent, threads
from thenar.gallery.cache import BATCH, Cache
from thenar.gallery.records import Record, Row
from thenar.gallery.sharing import SharedPrints
from thenar.gallery.store import Store
from thenar.gallery.transaction import Enrolment, Insertion, Transaction
from thenar.matching.comparison import core_matcher, core_of
from thenar.matching.decisions import Decision, decide, is_poor, search_review
from thenar.matching.search import Request
from thenar.model.calibration import Calibration
from thenar.model.identities import check_identity, check_new_identity, plain
from thenar.model.parameters import DEFAULTS, Parameters
from thenar.model.template import Template

if TYPE_CHECKING:
    from distributed import Client

BULK = 64  # prints; committing more would keep searches waiting


@dataclass(frozen=True)
class Candidate:
    identity: str
    score: float  # of its best print, as `compare` gives it
    match: bool  # allowing for the gallery's size
    print: int  # that print's number, for `Gallery.template`
    name: str  # and the name that it was enrolled under
    decision: Decision  # allowing for the gallery's size too


@dataclass(frozen=True)
class Search:
    candidates: list[Candidate]
    damage: list[str]  # a line for each damaged print that is known; the candidates may lack it
    decision: Decision  # that of the best candidate
    sufficient: bool  # false if the probe has too little detail ever to reach the threshold


class Gallery:
    """Templates under identities, in one SQLite file that the first enrolment creates.

    Any number of threads and processes may enrol, remove and search at once.

    Parameters
    ----------
    client
        A Dask client, to spread searches over its workers. The results are the same.

    Examples
    --------
    >>> a = thenar.Template.load("left-1.thenar")
    >>> b = thenar.Template.load("left-2.thenar")
    >>> with thenar.Gallery("palms.db") as gallery:
    ...     gallery.enroll("subject-17", a)
    ...     [(candidate.identity, candidate.match) for candidate in gallery.search(b)]
    True
    [('subject-17', True)]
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
        self.parameters = parameters
        self.calibration = calibration
        self._open_cache = lambda: Cache(self._store, core_matcher(parameters, calibration), progress)
        self._cache, self._shards = self._open_cache(), None
        if client:
            from thenar.cluster.shards import Shards

            self._shards = Shards(client, SharedPrints(self._store), parameters, calibration)

    def enroll(self, identity: str, template: Template, name: str = "") -> bool:
        """Add a print, for good once this returns. False if the identity has it already."""
        return bool(self.enroll_many([Enrolment(identity, template, name)]))

    def enroll_many(self, prints: Iterable[tuple], *, workers: int = -1) -> int:
        """Add tuples of identity, template and optional name, all or none. Returns how many were new.

        Examples
        --------
        >>> a = thenar.Template.load("left-1.thenar")
        >>> b = thenar.Template.load("left-2.thenar")
        >>> thenar.Gallery("palms.db").enroll_many([("ann", a), ("ann", a), ("ann", b, "left-2.png")])
        2
        """
        insertions = self.insert([Enrolment(*fields) for fields in prints], workers=workers)
        return sum(insertion.key is not None for insertion in insertions)

    def insert(self, enrolments: Sequence[Enrolment], *, workers: int = -1) -> list[Insertion]:
        """As `enroll_many`, but says what became of each."""
        for enrolment in enrolments:
            check_new_identity(enrolment.identity)
            core_of(enrolment.template)
        with self._store.writing(create=True, bulk=len(enrolments) >= BULK) as db:
            insertions = [db.insert(enrolment) for enrolment in enrolments]
            new = [(i.key, e.template) for i, e in zip(insertions, enrolments, strict=True) if i.key is not None]
            for some in chunks(new, BATCH):
                self._cache.file.add([key for key, _ in some], [template for _, template in some], threads(workers))
            if any(insertion.replaced for insertion in insertions):
                self._cache.file.erase_all_but(db.all_keys())
        return insertions

    def remove(self, identity: str | None = None, *, prints: Iterable[int] = (), look_alikes: bool = False) -> int:
        """Erase an identity's prints from the store and the cache, and return how many there were.

        If several identities look like this one, nothing is erased, and the error lists them with their prints.

        Parameters
        ----------
        prints
            The numbers of the only prints to erase. With an identity, they must be its own or its look-alikes'.
        look_alikes
            Erase every identity that looks like this one.

        Examples
        --------
        >>> gallery = thenar.Gallery("palms.db")
        >>> gallery.enroll("ann", thenar.Template.load("left-1.thenar"))
        True
        >>> gallery.remove("ann"), len(gallery)
        (1, 0)
        """
        numbers = sorted(set(prints))
        if identity is not None:
            check_identity(identity)
        elif not numbers:
            raise ThenarError("give the identity to erase, or the number of a print")
        with self._store.writing() as db:
            if identity is None:
                records = [record for number in numbers for record in db.numbered(number)]
            else:
                records = self._prints_to_erase(db, identity, look_alikes or bool(numbers))
            if absent := set(numbers) - {record.print for record in records}:
                whose = "" if identity is None else f" of {identity!r}"
                raise ThenarError(f"{self.path}: there is no print {min(absent)}{whose}, so nothing was erased")
            erased = db.erase([record for record in records if not numbers or record.print in numbers])
            self._cache.file.erase_all_but(db.all_keys())
        self._cache.forget(erased)
        if self._shards:
            self._shards.update()
        return len(erased)

    def _prints_to_erase(self, db: Transaction, identity: str, look_alikes: bool) -> list[Record]:
        spellings = db.look_alikes(identity)
        if not spellings:
            raise ThenarError(f"{self.path}: nobody is enrolled as {identity!r}; `Gallery.prints` shows who is")
        if not look_alikes and [plain(spelling) for spelling in spellings] != [plain(identity)]:
            choices = "; ".join(
                f"{spelling!a} (`prints={[record.print for record in records]}`)"
                for spelling, records in spellings.items()
            )
            raise ThenarError(
                f"{self.path}: nothing was erased, as these look like {identity!r}: {choices}. Which is meant? "
                "Choose with `prints=`, or erase them all with `look_alikes=True`"
            )
        return [record for records in spellings.values() for record in records]

    def search(self, probe: Template, top: int = 10, *, exhaustive: bool = False, workers: int = -1) -> list[Candidate]:
        """The `top` identities, best first. Only those whose `match` is true are identifications.

        A quick screen shortlists for the full matcher, unless `exhaustive` is set or the gallery is small.
        A damaged print gives a `DamageWarning`, and the rest are searched.
        """
        return self.search_many([probe], top, exhaustive=exhaustive, workers=workers)[0]

    def search_many(
        self, probes: Sequence[Template], top: int = 10, *, exhaustive: bool = False, workers: int = -1
    ) -> list[list[Candidate]]:
        """`search` for each probe."""
        searches = self.searches(probes, top, exhaustive=exhaustive, workers=workers)
        self._warn(line for search in searches for line in search.damage)
        return [search.candidates for search in searches]

    def searches(
        self, probes: Sequence[Template], top: int = 10, *, exhaustive: bool = False, workers: int = -1
    ) -> list[Search]:
        """As `search_many`, but damage is part of each result, and gives no warning."""
        if top < 1:
            raise ThenarError(f"top is {top}; ask for at least one candidate")
        for probe in probes:
            core_of(probe)
        request = Request(top, exhaustive)
        results = []
        for some in chunks(probes, 16) or [[]]:  # an exhaustive search returns a score for every print
            if self._shards:
                found = self._shards.search(some, request)
            else:
                found = self._cache.search(some, request, threads(workers))
            with self._store.reading() as db:
                for probe, scored in zip(some, found.scored, strict=True):
                    results.append(self._conclude(db, probe, scored, top, found.prints))
        return results

    def _conclude(self, db: Transaction, probe: Template, scored: np.ndarray, top: int, prints: int) -> Search:
        threshold = _core.search_threshold(prints)
        ranked, damage = _rank(db, scored, top, threshold)
        best = ranked[0][1] if ranked else 0
        matcher = core_matcher(self.parameters, self.calibration)
        sufficient = best >= threshold or matcher.sufficient(probe.core, probe.core, threshold)  # its own best mate
        doubtful = is_poor(probe) or not sufficient
        judge = functools.partial(decide, threshold=threshold, review=search_review(prints), doubtful=doubtful)
        candidates = [
            Candidate(row.identity, score, score >= threshold, row.print, row.name, judge(score))
            for row, score in ranked
        ]
        return Search(candidates, damage, judge(best), sufficient)

    @property
    def threshold(self) -> float:
        """The least score that is a match: a stranger reaches it in under one search in 1,000."""
        return _core.search_threshold(len(self))

    @property
    def review_threshold(self) -> float:
        """The least score that is worth an examiner's time: a stranger reaches it in under one search in ten."""
        return search_review(len(self))

    def prints(self, identity: str | None = None) -> list[Row]:
        """The number, identity and name of every print, or of one identity's."""
        rows, damage = self.listing(identity)
        self._warn(damage)
        return rows

    def listing(self, identity: str | None = None) -> tuple[list[Row], list[str]]:
        """As `prints`, with a line for each damaged identity or name in place of a warning."""
        with self._store.reading() as db:
            findings = db.listing(identity)
        return [found.row for found in findings if found.row], [found.damage for found in findings if found.damage]

    def template(self, number: int) -> Template:
        with self._store.reading() as db:
            key = db.key_of(number)
            found = None if key is None else db.examine(key)
        if found is None:
            raise ThenarError(f"{self.path}: there is no print {number}; `Gallery.prints` lists them")
        if found.template is None:
            raise DamagedStoreError(f"{self.path}: {found.damage}")
        return Template.from_bytes(found.template)

    def has_source(self, identity: str, source: bytes, recipe: bytes = b"") -> bool:
        """Whether the identity has a sound print that was read from this source in this way."""
        if not self._store.exists():
            return False
        with self._store.reading() as db:
            return db.has_source(identity, source, recipe)

    def upgrade(self) -> None:
        """Bring an older gallery to the present format, as the first enrolment or removal does."""
        if self._store.is_outdated():
            with self._store.writing():
                pass

    def check(self, *, workers: int = -1) -> list[str]:
        """What is wrong with the store, if anything. If nothing is, the cache is tested and mended."""
        problems = self._problems()
        if not problems:
            self._cache.check(threads(workers))
        return problems

    def compact(self, *, workers: int = -1) -> None:
        """Give back the disk space of removed prints. If this fails, the store and the cache serve as before."""
        if problems := self._problems():  # what is left of a print may still be of use in restoring it
            raise DamagedStoreError(f"{self.path}: a damaged gallery is not compacted; {problems[0]}")
        self._cache.compact(threads(workers))
        self._store.compact()

    def _problems(self) -> list[str]:
        # Holding the write lock makes writers wait at their start. At their commit they would keep readers out too.
        with self._store.reading(alone=self._store.is_writable()) as db:
            return db.problems()

    def _warn(self, damage: Iterable[str]) -> None:
        for line in dict.fromkeys(damage):
            warnings.warn(f"{self.path}: {line}", DamageWarning, stacklevel=3)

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


def _rank(db: Transaction, scored: np.ndarray, top: int, threshold: float) -> tuple[list[tuple[Row, float]], list[str]]:
    """The best print of each of the `top` identities with its score, and a line for each damaged print."""
    best: dict[str, tuple[Row, float]] = {}
    damage = {key: found.damage for key, found in db.damaged().items()}
    for key, score in zip(scored["id"], scored["score"], strict=True):
        if len(best) == top:
            break
        found = db.examine(int(key))
        if found is None:  # it was removed during the search
            continue
        match = bool(score >= threshold)
        if found.damage:
            damage[int(key)] = found.damage + (f" (it matches the probe, at {score:.0f})" if match else "")
        if found.row and found.template:
            best.setdefault(found.row.identity, (found.row, float(score)))
    return list(best.values()), sorted(damage.values())
