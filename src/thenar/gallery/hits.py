"""The unsolved marks that new prints fit."""

from dataclasses import dataclass, fields
from typing import Any, Self

from thenar.gallery.candidates import Candidate
from thenar.gallery.records import Enrolment

MOST_HITS = 100  # for one print


@dataclass(frozen=True, kw_only=True)
class Hit(Candidate):
    """An unsolved mark, whose `identity` is its case, as a candidate for a print that was enrolled."""

    probe: str  # that print's name
    enrolled_as: str

    @classmethod
    def of(cls, mark: Candidate, print_: Enrolment, **more: Any) -> Self:
        values = {one.name: getattr(mark, one.name) for one in fields(mark)}
        return cls(**values, **more, basis=vars(mark)["_basis"], probe=print_.name, enrolled_as=print_.identity)


class Added(int):
    """How many prints were new, with the unsolved marks that the prints fit."""

    hits: list[Hit]

    def with_hits(self, hits: list[Hit]) -> Self:
        self.hits = hits
        return self


class AddedOne(Added):
    """Whether a print was new. A bool can have no attributes, so this only looks like one."""

    def __repr__(self) -> str:
        return repr(bool(self))
