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
from thenar.matching.comparison import Comparison, compare
from thenar.matching.decisions import DECISIONS, LEADS, Decision
from thenar.matching.placement import Placement
from thenar.matching.search import Found, Ranking
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.positions import positions_differ
from thenar.model.template import Template


class Basis(NamedTuple):
    """What a score came from. A search keeps no pairs of minutiae, so the two are compared if anyone asks for them."""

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

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "comparison"}  # which cannot be pickled

    @functools.cached_property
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

    @property
    def points(self) -> np.ndarray:
        """Shaped (n, 4): for each pair, x and y in the probe's own pixels, and then in the print's."""
        comparison = self.comparison
        return np.zeros((0, 4)) if comparison is None else comparison.points

    @property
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
class Ranker:
    """Puts names to the prints that one search compared."""

    db: Transaction
    wanted: Filter
    found: Found
    given_threshold: float | None
    parameters: Parameters
    calibration: Calibration | None

    @property
    def threshold(self) -> float:
        return self.given_threshold or _core.search_threshold(self.found.prints)

    def rank(self, probe: Template, ranking: Ranking, top: int) -> Search:
        best: dict[str | int, Candidate] = {}
        for held, score, decision in self.sound(ranking):
            whose = held.row.print if self.wanted.unsolved else held.row.identity  # a case's marks may be anybody's
            if whose not in best:
                best[whose] = self.candidate(probe, held, score, decision)
            if len(best) == top:
                break
        return self.search(list(best.values()), ranking.sufficient)

    def sound(self, ranking: Ranking) -> Iterator[tuple[Held, float, Decision]]:
        """The prints that can be vouched for, with their scores and decisions."""
        for compared in ranking.compared:
            key = int(compared["id"])
            score = float(compared["score"])
            held = self.held(key)
            if score >= self.threshold:
                self.db.note_match(key, score)
            if held:
                yield held, score, DECISIONS[compared["decision"]]

    def held(self, key: int) -> Held | None:
        """A removal or an enrolment may have come since the filter, so it is applied again."""
        found = self.db.load(key)
        if not (found and found.row and found.template):
            return None
        position = _position(self.db, key, found.template)
        if position is None:
            return None
        if found.facts:
            passes = self.wanted.passes(found.facts.tags(position))
        else:
            passes = (key in self.db.tagged({UNSOLVED})) == self.wanted.unsolved
        return Held(found.row, found.template, found.facts or Facts(), position) if passes else None

    def candidate(self, probe: Template, held: Held, score: float, decision: Decision) -> Candidate:
        worth_a_look = decision in LEADS  # a batch could not hold every candidate's template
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

    def search(self, candidates: list[Candidate], sufficient: bool) -> Search:
        decision = candidates[0].decision if candidates else "inconclusive"  # nothing could be compared
        damage = sorted(self.db.damage.values())
        return Search(candidates, damage, decision, sufficient, self.found.prints, self.threshold, self.found.outdated)


def _position(db: Transaction, key: int, content: bytes) -> int | None:
    """None if the template cannot be read."""
    if (position := db.position_of(key)) is not None:
        return position
    template = attempt(Template.from_bytes, content)
    if isinstance(template, Template):
        return position_of(template)
    db.load(key, parse=True)  # so that the store remembers it
    return None
