"""Signs that a print is about to be enrolled under the wrong name."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from thenar.gallery.facts import position_of
from thenar.gallery.hits import Hit
from thenar.gallery.records import Enrolment
from thenar.matching.decisions import LEADS
from thenar.model.positions import VAGUE_POSITIONS

if TYPE_CHECKING:
    from thenar.gallery.gallery import Gallery


@dataclass(frozen=True, kw_only=True)
class Conflict(Hit):
    """An enrolled print, as a candidate for the new one."""

    reason: Literal["another identity", "own print"]  # which it matches, or which it should match and does not


def find_conflicts(gallery: "Gallery", new: Enrolment, workers: int) -> list[Conflict]:
    if not len(gallery):
        return []
    own = gallery.prints(new.identity)
    numbers = {row.print for row in own}
    matches = [one for one in gallery.search(new.template, workers=workers) if one.match and one.print not in numbers]

    position = position_of(new.template)
    compared = [] if position in VAGUE_POSITIONS else [gallery.candidate(row.print, new.template) for row in own]
    same_skin = [one for one in compared if one.position == position]
    explained = any(one.decision in LEADS for one in same_skin)  # then an old print is the odd one
    unmatched = [] if explained else [one for one in same_skin if one.decision == "no match"]
    return [
        *(Conflict.of(one, new, reason="another identity") for one in matches),
        *(Conflict.of(one, new, reason="own print") for one in unmatched),
    ]
