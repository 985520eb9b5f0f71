"""Seeking prints among those of a gallery."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from thenar import _core
from thenar.base.errors import DamageWarning, OutdatedWarning, ThenarError, naming
from thenar.base.parallel import chunks, threads
from thenar.gallery import duplicates, people
from thenar.gallery.candidates import Basis, Candidate, Ranker, Search
from thenar.gallery.database import EnrolmentDatabase
from thenar.gallery.duplicates import Duplicate
from thenar.gallery.facts import PEOPLE, Filter, Where, position_of
from thenar.gallery.refreshing import outdated_line
from thenar.matching.comparison import THRESHOLD, Comparison, compare, core_of
from thenar.matching.decisions import check_threshold, verification_threshold
from thenar.matching.search import Request
from thenar.model.template import Template

PROBES_AT_ONCE = 16  # an exhaustive search returns a score for every print
ATTEMPTS = 2  # at a search, while the gallery keeps changing


class Verification(Comparison):
    """A comparison with the best of a person's prints, whose number is `print`."""

    __slots__ = ("print",)

    def __init__(self, best: Comparison, number: int) -> None:
        super().__init__(best._raw, best.threshold, best._matcher, *best.templates)
        self.print = number


class SearchableDatabase(EnrolmentDatabase):
    """The part of a `Gallery` that searches and verifies."""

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
