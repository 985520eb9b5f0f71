"""Whose palm is this?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from thenar import _core
from thenar.base.errors import DamagedStoreError, DamageWarning, NotFoundError, OutdatedWarning, ThenarError, naming
from thenar.base.files import PathLike
from thenar.base.parallel import chunks, threads
from thenar.formats.reading import Source
from thenar.gallery import duplicates, exporting, merging, people, refreshing
from thenar.gallery.candidates import Basis, Candidate, Ranker, Search
from thenar.gallery.case_log import carried
from thenar.gallery.cases import Case, read_cases
from thenar.gallery.change import Change
from thenar.gallery.database import EnrolmentDatabase
from thenar.gallery.duplicates import Duplicate
from thenar.gallery.facts import PEOPLE, Facts, Filter, Meta, Where, checked_meta, position_of
from thenar.gallery.hits import MOST_HITS, Added, AddedOne, Hit
from thenar.gallery.kept import keep_source
from thenar.gallery.records import Enrolment
from thenar.gallery.refreshing import outdated_line
from thenar.matching.comparison import THRESHOLD, Comparison, compare, core_of
from thenar.matching.decisions import LEADS, check_threshold, verification_threshold
from thenar.matching.search import Request
from thenar.model.cases import CaseEntry, QueuedHit
from thenar.model.template import Template

PROBES_AT_ONCE = 16  # an exhaustive search returns a score for every print
SOUGHT_AT_ONCE = 256  # prints, among the unsolved marks, between commits of their hits
ATTEMPTS = 2  # at a search, while the gallery keeps changing


class Verification(Comparison):
    """A comparison with the best of a person's prints, whose number is `print`."""

    __slots__ = ("print",)

    def __init__(self, best: Comparison, number: int) -> None:
        super().__init__(best._raw, best.threshold, best._matcher, *best.templates)
        self.print = number


class Gallery(EnrolmentDatabase):
    """Templates under identities, in one SQLite file that the first enrolment creates.

    Any number of threads and processes may enrol, remove and search at once.

    Parameters
    ----------
    client
        A Dask client, to spread searches over its workers. The results are the same.
    unencrypted
        Allow a cluster on other machines that has no TLS.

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

    def enroll(
        self,
        identity: str,
        template: Template,
        name: str = "",
        *,
        image: Source | None = None,
        meta: Meta | None = None,
        unsolved: bool = False,
    ) -> AddedOne:
        """Add a print, for good once this returns. False if the identity has it already; it then gains the facts.

        The result's `hits` are the unsolved marks that the print fits.

        Parameters
        ----------
        image
            The template's source, to keep for pictures and for `refresh`.
        meta
            Keys and values, which a search can filter on.
        unsolved
            It is a mark of unknown origin, and `identity` is its case's name. Only a search with `unsolved` finds it.
        """
        core_of(template)
        kept = b"" if image is None else keep_source(image, template)
        enrolment = Enrolment(identity, template, name, Facts(checked_meta(meta), bool(unsolved)), kept)
        (insertion,) = self.insert([enrolment])
        return AddedOne(insertion.new).with_hits(self.hits_of([enrolment]) if insertion.beside_marks else [])

    def enroll_many(self, prints: Iterable[tuple], *, workers: int = -1) -> Added:
        """Add tuples of identity, template and optional name, all or none. Returns how many were new, with `hits`.

        Examples
        --------
        >>> a = thenar.Template.load("left-1.thenar")
        >>> b = thenar.Template.load("left-2.thenar")
        >>> thenar.Gallery("palms.db").enroll_many([("ann", a), ("ann", a), ("ann", b, "left-2.png")])
        2
        """
        enrolments = [Enrolment(*fields) for fields in prints]
        insertions = self.insert(enrolments, workers=workers)
        return Added(sum(insertion.new for insertion in insertions)).with_hits(self.hits_of(enrolments, workers))

    def hits_of(self, prints: Iterable[Enrolment], workers: int = -1) -> list[Hit]:
        """The unsolved marks that enrolled prints fit. Each hit then waits in its case."""
        if not self.count(unsolved=True):
            return []
        hits = []
        damage = []
        remaining = iter(prints)
        while some := list(islice(remaining, SOUGHT_AT_ONCE)):
            found = [self._marks_fitting(one, workers) for one in some]
            self._queue(some, [fits for fits, _ in found])
            hits += [hit for fits, _ in found for hit in fits]
            damage += [line for _, lines in found for line in lines]
        self._warn(DamageWarning, damage, stacklevel=4)
        return hits

    def _marks_fitting(self, one: Enrolment, workers: int) -> tuple[list[Hit], list[str]]:
        """With the damage that the search met."""
        (found,) = self.searches([one.template], MOST_HITS, wanted=Filter(unsolved=True), workers=workers)
        own = {row.print for row in self.prints(one.identity, unsolved=True)} if one.facts.unsolved else set()
        fitting = (mark for mark in found.candidates if mark.decision in LEADS)
        others = (
            mark for mark in fitting if not (mark.print in own and self._has_minutiae_of(mark.print, one.template))
        )
        return [Hit.of(mark, one) for mark in others], found.damage

    def _queue(self, prints: list[Enrolment], hits: list[list[Hit]]) -> None:
        with self._changing() as db:
            for one, its_hits in zip(prints, hits, strict=True):
                if (number := db.number_of(one)) is None:  # it has been removed since
                    continue
                db.case_log.note_sought(number)
                db.case_log.add(
                    QueuedHit(mark=hit.print, print=number, score=hit.score, decision=hit.decision)
                    for hit in its_hits
                    if db.key_of(hit.print) is not None
                )

    def cases(self, name: str | None = None) -> list[Case]:
        """Every case, or the one of that name. Hits that a crash left unsought are found first."""
        with self._store.reading() as db:
            unsought = [key for key in map(db.key_of, db.case_log.unsought()) if key is not None]
        if unsought and self._store.is_writable():
            self.hits_of(self._still_there(unsought))
        with self._store.reading() as db:
            cases = read_cases(db, name)
        self._warn(DamageWarning, [*db.damage.values(), *db.case_log.damage])
        return cases

    def record(self, entry: CaseEntry, check: Callable[[Case], None] = lambda case: None) -> None:
        """Add an entry to its mark's case, for good once this returns. `check` sees the case first, and may raise."""
        with self._changing() as db:
            mark = db.row_of(entry.mark)
            cases = read_cases(db, mark.identity) if mark else []
            if not cases or (entry.print is not None and not db.row_of(entry.print)):
                raise NotFoundError(f"{self.path}: the mark or the print has been changed meanwhile; open it again")
            check(cases[0])
            db.case_log.add([entry])

    def revise(self, number: int, template: Template) -> int:
        """Put another template in a print's place, with the same image and facts. Returns its new number."""
        with self._changing() as db:
            with naming(self.path):
                _, held = db.enrolment(self._key_of(db, number))
            if held.template == template:
                return number
            if held.template.size != template.size:
                raise ThenarError(f"{self.path}: print {number} is of another image; add this one beside it")
            edited = held.facts.edited or held.template.minutiae.tolist() != template.minutiae.tolist()
            db.erase(db.numbered(number))
            same_part = np.array_equal(held.template.outline, template.outline)
            image = keep_source(held.image, template) if held.image and not same_part else held.image
            revised = Enrolment(
                held.identity, template, held.name, replace(held.facts, edited=edited), image, succeeds=number
            )
            return self._insert(db, [revised])[0].number

    def _has_minutiae_of(self, number: int, template: Template) -> bool:
        return self.template(number).minutiae.tolist() == template.minutiae.tolist()

    def search(
        self,
        probe: Template,
        top: int = 10,
        *,
        threshold: float | None = None,
        where: Where | None = None,
        unsolved: bool = False,
        exhaustive: bool = False,
        workers: int = -1,
    ) -> list[Candidate]:
        """The `top` identities, best first. Only those whose `match` is true are identifications.

        A damaged print gives a `DamageWarning`, and the rest are searched.

        Parameters
        ----------
        threshold
            The least score that is a match. By default it follows the number of prints searched.
        where
            Search only the prints that have these values, or any of a list, for keys of `meta` or for "position".
        unsolved
            Search the unsolved marks in place of the people.
        exhaustive
            Compare every print in full. Otherwise a quick screen shortlists them, unless they are few.
        """
        wanted = Filter.of(where, unsolved)
        searches = self.searches([probe], top, threshold, wanted, exhaustive=exhaustive, workers=workers)
        return self._candidates(searches)[0]

    def search_many(
        self,
        probes: Sequence[Template],
        top: int = 10,
        *,
        threshold: float | None = None,
        where: Where | None = None,
        unsolved: bool = False,
        exhaustive: bool = False,
        workers: int = -1,
    ) -> list[list[Candidate]]:
        """`search` for each probe."""
        wanted = Filter.of(where, unsolved)
        searches = self.searches(probes, top, threshold, wanted, exhaustive=exhaustive, workers=workers)
        return self._candidates(searches)

    def search_person(
        self,
        probes: Sequence[Template],
        top: int = 10,
        *,
        threshold: float | None = None,
        where: Where | None = None,
        unsolved: bool = False,
        exhaustive: bool = False,
        workers: int = -1,
    ) -> list[Candidate]:
        """One `search` for several prints of one person, with their scores fused.

        Examples
        --------
        >>> a = thenar.Template.load("left-1.thenar")
        >>> gallery = thenar.Gallery("palms.db")
        >>> gallery.enroll("ann", a)
        True
        >>> gallery.search_person([a, thenar.Template.load("left-2.thenar")])[0].match
        True
        """
        wanted = Filter.of(where, unsolved)
        searches = self.searches(
            probes, top, threshold, wanted, exhaustive=exhaustive, one_person=True, workers=workers
        )
        return self._candidates(searches)[0]

    def _candidates(self, searches: list[Search]) -> list[list[Candidate]]:
        self._warn(DamageWarning, (line for search in searches for line in search.damage), stacklevel=4)
        if searches and searches[-1].outdated:
            self._warn(OutdatedWarning, [outdated_line(searches[-1].outdated)], stacklevel=4)
        return [search.candidates for search in searches]

    def searches(
        self,
        probes: Sequence[Template],
        top: int = 10,
        threshold: float | None = None,
        wanted: Filter = PEOPLE,
        *,
        exhaustive: bool = False,
        one_person: bool = False,
        workers: int = -1,
    ) -> list[Search]:
        """As `search_many`, or with `one_person` as `search_person`. Damage is part of each result, not a warning."""
        _check_search(probes, top, threshold)
        if one_person and not 1 <= len(probes) <= people.MOST_PROBES:
            raise ThenarError(f"there are {len(probes)} probes; give from 1 to {people.MOST_PROBES} of one person")
        request = Request(top, threshold, exhaustive)
        results = []
        for some in chunks(probes, people.MOST_PROBES if one_person else PROBES_AT_ONCE) or [[]]:
            with self._searched(some, request, wanted, workers) as ranker:
                if one_person:
                    results.append(people.rank_people(ranker, some, top, workers))
                else:
                    results += [ranker.rank(*pair, top) for pair in zip(some, ranker.found.rankings, strict=True)]
        return results

    @contextmanager
    def _searched(self, probes: Sequence[Template], request: Request, wanted: Filter, workers: int) -> Iterator[Ranker]:
        """A print that is renamed or corrected is erased and added again, so a search that this overtakes is redone."""
        for attempts_left in reversed(range(ATTEMPTS)):
            with self._store.reading() as db:
                request = request._replace(among=db.selection(wanted))
                revision, last = db.revision, db.last()
            if self._shards:
                found = self._shards.search(probes, request)
            else:
                found = self._cache.search(probes, request, threads(workers))
            with self._store.reading() as db:
                if not (attempts_left and db.erased_since(revision) and db.last() != last):
                    db.recall_damage()
                    yield Ranker(db, wanted, found, request.threshold, self.parameters, self.calibration)
                    return

    def verify(self, identity: str, probe: Template, *, threshold: float | None = None) -> Verification:
        """Whether the probe is this person's: its comparison with the best of their prints, which is true if so.

        Each print is a chance for a stranger, so by default the threshold is 60 for one print and 70 for ten.

        Examples
        --------
        >>> gallery = thenar.Gallery("palms.db")
        >>> gallery.enroll("ann", thenar.Template.load("left-1.thenar"))
        True
        >>> gallery.verify("ann", thenar.Template.load("left-2.thenar")).decision
        'match'
        """
        _check_search([probe], 1, threshold)
        with self._store.reading() as db:
            self._require(db, identity)
            with naming(self.path):
                prints = dict(db.enrolment(key, with_image=False) for key in db.keys_of(identity).tolist())
        if threshold is None:
            threshold = verification_threshold(len(prints))
        comparisons = {
            number: compare(
                probe, held.template, threshold=threshold, parameters=self.parameters, calibration=self.calibration
            )
            for number, held in prints.items()
        }
        number, best = max(comparisons.items(), key=lambda one: (one[1].score, one[1].decision == "inconclusive"))
        return Verification(best, number)

    def candidate(self, number: int, probe: Template, threshold: float = THRESHOLD) -> Candidate:
        """An enrolled print, compared with a probe."""
        held = self.stored(number, with_image=False)
        basis = Basis(probe, held.template, self.parameters, self.calibration)
        found = compare(
            probe, held.template, threshold=threshold, parameters=self.parameters, calibration=self.calibration
        )
        position = position_of(held.template)
        return Candidate(
            held.identity,
            found.score,
            found.match,
            number,
            held.name,
            found.decision,
            position,
            held.facts.meta,
            basis,
        )

    def duplicates(self, *, threshold: float | None = None, workers: int = -1) -> list[Duplicate]:
        """The pairs of identities that seem to be one person, best first. Nothing is changed."""
        check_threshold(threshold)
        match, review = duplicates.thresholds(len(self), threshold)
        pairs = duplicates.find_pairs(self._store, self._cache, review, threads(workers), self._progress)
        with self._store.reading() as db:
            db.recall_damage()
            found = duplicates.best_of_each(db, pairs, match)
        self._warn(DamageWarning, sorted(db.damage.values()))
        return found

    def refresh(self, *, workers: int = -1) -> refreshing.Refreshment:
        """Extract the kept images of older templates again. What is done stays done, if this is interrupted."""
        return refreshing.refresh(self._store, self._replace, self.parameters, workers, self._progress)

    def _replace(self, templates: dict[int, Template]) -> None:
        """By the numbers of their prints. One that was removed meanwhile stays removed."""

        def renewed(db: Change) -> Iterator[Enrolment]:
            for number, template in templates.items():
                for record in db.numbered(number):
                    _, held = db.enrolment(record.key)
                    db.erase([record])
                    yield held._replace(template=template, succeeds=number)

        with self._changing(bulk=True) as db:
            self._insert(db, renewed(db))

    def export(self, folder: PathLike) -> exporting.Export:
        """Write every print, image and fact as plain files in a new folder. The result names any damaged print."""
        return exporting.export(self._store, Path(folder), self._progress)

    def merge(self, source: PathLike, *, prefix: str = "", join: bool = False, workers: int = -1) -> Added:
        """Add all that another gallery or an export holds, or none of it. Returns how many were new, with `hits`.

        A name that is in both is refused, unless it has one of the same prints in both. Nothing that is here
        already is replaced.

        Parameters
        ----------
        prefix
            Put this before each of the source's names.
        join
            A name that is in both is one person's.
        """
        if Path(source).resolve() == self.path:
            raise ThenarError(f"{source}: a gallery cannot be merged into itself; name another")
        with merging.opened(Path(source), prefix) as incoming, self._changing(create=True, bulk=True) as db:
            merging.check_names(db, incoming, join)
            prints = self._progress(incoming.read(), "Merging", len(incoming.numbers))
            insertions = self._insert(db, prints, workers, yielding=True)
            numbers = {old: one.number for old, one in zip(incoming.numbers, insertions, strict=True)}
            db.case_log.add(carried(incoming.case_entries, numbers))
        keys = [one.key for one in insertions if one.key is not None and one.new]
        self._warn(DamageWarning, incoming.damage)
        return Added(len(keys)).with_hits(self.hits_of(self._still_there(keys), workers))

    def _still_there(self, keys: list[int]) -> Iterator[Enrolment]:
        for key in keys:
            held = None
            with self._store.reading() as db, suppress(DamagedStoreError):  # it is gone, or `check` will name it
                _, held = db.enrolment(key, with_image=False)
            if held:
                yield held

    @property
    def threshold(self) -> float:
        """The least score that is a match: a stranger reaches it in under one search in 1,000."""
        return _core.search_threshold(len(self))

    @property
    def review_threshold(self) -> float:
        """The least score that is worth an examiner's time: a stranger reaches it in under one search in ten."""
        return _core.search_review(len(self))


def _check_search(probes: Sequence[Template], top: int, threshold: float | None) -> None:
    if top < 1:
        raise ThenarError(f"top is {top}; ask for at least one candidate")
    check_threshold(threshold)
    for probe in probes:
        core_of(probe)
