"""From a search's scores to its ranked identities."""

import functools
from collections.abc import Iterator
from dataclasses import InitVar, dataclass, field
from typing import NamedTuple

import numpy as np

from thenar import _core
from thenar.base.parallel import attempt
from thenar.gallery.facts import UNSOLVED, Facts, Filter, position_of
from thenar.gallery.records import Row
from thenar.gallery.transaction import Transaction
from thenar.matching.comparison import Comparison, compare, core_matcher
from thenar.matching.decisions import Decision, decide, is_poor, search_review
from thenar.matching.placement import Placement
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.positions import positions_differ
from thenar.model.template import Template


class Basis(NamedTuple):
    """What a score came from. A search keeps scores alone, so the two are compared again if anyone asks why."""

    probe: Template
    reference: Template
    parameters: Parameters
    calibration: Calibration | None


@dataclass(frozen=True)
class Candidate:
    """An identity in a search's ranking. One with "match" or "review" also says how the probe lies on it."""

    identity: str
    score: float  # of its best print, as `compare` gives it
    match: bool  # allowing for how many prints were searched
    print: int  # that print's number, for `Gallery.template`
    name: str  # and the name that it was enrolled under
    decision: Decision  # allowing for their number too
    position: int = 0  # that print's ANSI/NIST-ITL code, made more exact by a palm's pose
    meta: dict[str, str] = field(default_factory=dict, hash=False)
    basis: InitVar[Basis | None] = None

    def __post_init__(self, basis: Basis | None) -> None:
        vars(self)["_basis"] = basis  # no field, so that `asdict` gives plain values

    @property
    def comparison(self) -> Comparison | None:
        """Of the probe with the print."""
        basis = vars(self)["_basis"]
        if basis is None:
            return None
        return compare(basis.probe, basis.reference, parameters=basis.parameters, calibration=basis.calibration)

    @property
    def positions_differ(self) -> bool:
        """Whether it fits a probe whose position is of other skin, so that one of them is labelled wrongly."""
        basis = vars(self)["_basis"]
        return basis is not None and positions_differ(position_of(basis.probe), self.position)

    @functools.cached_property
    def points(self) -> np.ndarray:
        """Shaped (n, 4): for each pair, x and y in the probe's own pixels, and then in the print's."""
        comparison = self.comparison
        return np.zeros((0, 4)) if comparison is None else comparison.points

    @functools.cached_property
    def placement(self) -> Placement | None:
        comparison = self.comparison
        return None if comparison is None else comparison.placement


@dataclass(frozen=True)
class Search:
    candidates: list[Candidate]
    damage: list[str]  # a line for each damaged print that is known; the candidates may lack it
    decision: Decision  # that of the best candidate
    sufficient: bool  # false if the probe has too little detail ever to reach the threshold
    prints: int  # how many were searched
    threshold: float
    outdated: int  # prints in the gallery that are by an earlier extractor
    probes: list[int] = field(default_factory=list)  # where several were fused, each candidate's best


class Held(NamedTuple):
    """A print that may be a candidate."""

    row: Row
    content: bytes
    facts: Facts
    position: int

    @property
    def template(self) -> Template:
        return Template.from_bytes(self.content)


@dataclass(frozen=True)
class Judge:
    """The terms of one search."""

    wanted: Filter
    prints: int
    outdated: int
    given_threshold: float | None
    parameters: Parameters
    calibration: Calibration | None

    @property
    def threshold(self) -> float:
        return _core.search_threshold(self.prints) if self.given_threshold is None else self.given_threshold

    def conclude(self, db: Transaction, probe: Template, scored: np.ndarray, top: int) -> Search:
        damage = {key: found.damage for key, found in db.damaged().items()}
        best: dict[str | int, Candidate] = {}
        sufficient = self.is_sufficient(probe, float(scored["score"][:1].sum()))
        doubtful = is_poor(probe) or not sufficient
        for held, score in self.sound(db, scored, damage):
            whose = held.row.print if self.wanted.unsolved else held.row.identity  # a case's marks may be anybody's
            if whose not in best:
                best[whose] = self.candidate(probe, held, score, doubtful)
            if len(best) == top:
                break
        return self.search(list(best.values()), sorted(damage.values()), sufficient)

    def sound(self, db: Transaction, scored: np.ndarray, damage: dict[int, str]) -> Iterator[tuple[Held, float]]:
        """The prints that can be vouched for, with their scores. A line for each of the others goes in `damage`."""
        for key, score in zip(map(int, scored["id"]), map(float, scored["score"]), strict=True):
            found = db.examine(key)
            if found is None:  # it was removed during the search
                continue
            if found.damage:
                damage[key] = found.damage + (f" (it matches the probe, at {score:.0f})" * (score >= self.threshold))
            if not found.row or not found.template or (position := _position(db, key, found.template)) is None:
                continue
            # An enrolment or damage may have come between the filter and the search.
            if self.wanted.passes(found.facts.tags(position)) if found.facts else self._is_of_kind(db, key):
                yield Held(found.row, found.template, found.facts or Facts(), position), score

    def candidate(self, probe: Template, held: Held, score: float, doubtful: bool) -> Candidate:
        decision = self._decide(score, doubtful)
        worth_a_look = decision in ("match", "review")  # a batch could not hold every candidate's template
        return Candidate(
            held.row.identity,
            score,
            decision == "match",
            held.row.print,
            held.row.name,
            decision,
            held.position,
            held.facts.meta,
            Basis(probe, held.template, self.parameters, self.calibration) if worth_a_look else None,
        )

    def search(self, candidates: list[Candidate], damage: list[str], sufficient: bool) -> Search:
        decision = candidates[0].decision if candidates else "inconclusive"  # nothing could be compared
        return Search(candidates, damage, decision, sufficient, self.prints, self.threshold, self.outdated)

    def is_sufficient(self, probe: Template, best: float) -> bool:
        matcher = core_matcher(self.parameters, self.calibration)
        return bool(best >= self.threshold) or matcher.sufficient(probe.core, probe.core, self.threshold)

    def _decide(self, score: float, doubtful: bool) -> Decision:
        return decide(score, self.threshold, search_review(self.prints), doubtful)

    def _is_of_kind(self, db: Transaction, key: int) -> bool:
        return (key in db.tagged({UNSOLVED})) == self.wanted.unsolved


def _position(db: Transaction, key: int, content: bytes) -> int | None:
    """None if the template cannot be read."""
    if (position := db.position_of(key)) is not None:
        return position
    template = attempt(Template.from_bytes, content)
    if isinstance(template, Template):
        return position_of(template)
    db.examine(key, parse=True)  # so that the store remembers it
    return None
