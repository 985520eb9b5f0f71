"""Changing a gallery, so that its cases follow."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from thenar.base.errors import DamagedStoreError, DamageWarning, NotFoundError, ThenarError, naming
from thenar.base.files import PathLike
from thenar.formats.reading import Source
from thenar.gallery import exporting, merging, refreshing
from thenar.gallery.case_log import carried
from thenar.gallery.cases import Case, read_cases
from thenar.gallery.change import Change
from thenar.gallery.facts import Facts, Filter, Meta, checked_meta
from thenar.gallery.hits import MOST_HITS, Added, AddedOne, Hit
from thenar.gallery.kept import keep_source
from thenar.gallery.records import Enrolment
from thenar.gallery.searching import SearchableDatabase
from thenar.matching.comparison import core_of
from thenar.matching.decisions import LEADS
from thenar.model.cases import CaseEntry, QueuedHit
from thenar.model.template import Template

SOUGHT_AT_ONCE = 256  # prints, among the unsolved marks, between commits of their hits


class Gallery(SearchableDatabase):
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
