"""The unsolved marks that new prints fit."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from thenar.base.errors import ThenarError
from thenar.gallery.candidates import Candidate
from thenar.gallery.facts import Filter
from thenar.gallery.gallery import Gallery
from thenar.gallery.records import Enrolment
from thenar.operations.results import damage_failures
from thenar.operations.search import candidate_json

MOST_HITS = 100  # for one print


@dataclass(frozen=True)
class Hit:
    name: str  # the new print's
    identity: str
    mark: Candidate

    def to_json(self) -> dict[str, Any]:
        return candidate_json(self.mark) | {"probe": self.name, "enrolled_as": self.identity}


def find_hits(gallery: Gallery, prints: Iterable[Enrolment], workers: int, failures: list[ThenarError]) -> list[Hit]:
    """Each damaged mark is added to `failures`, once."""
    if not gallery.count(unsolved=True):
        return []
    hits = []
    for one in prints:
        (found,) = gallery.searches([one.template], MOST_HITS, wanted=Filter(unsolved=True), workers=workers)
        marks = [mark for mark in found.candidates if mark.decision in ("match", "review")]
        hits += [Hit(one.name, one.identity, mark) for mark in marks if not _is_itself(gallery, one, mark)]
        known = set(map(str, failures))
        failures += [error for error in damage_failures(gallery.path, found.damage) if str(error) not in known]
    return hits


def _is_itself(gallery: Gallery, one: Enrolment, mark: Candidate) -> bool:
    if not one.facts.unsolved or mark.print not in {row.print for row in gallery.prints(one.identity, unsolved=True)}:
        return False
    return gallery.template(mark.print).minutiae.tolist() == one.template.minutiae.tolist()
