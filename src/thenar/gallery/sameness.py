"""Whether a print that is enrolled is added, skipped, or put in the place of one that its identity has."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from thenar.gallery.facts import Facts
from thenar.model.template import Template

SAME_PART = 0.8  # the least share of each reading's minutiae that lies among the other's


class Held(NamedTuple):
    """A stored print of the same identity, which has the new one's values or its source."""

    template: Template | None  # None if it is damaged
    facts: Facts | None  # None if they are damaged
    is_copy: bool  # it has the same values
    same_source: bool  # it is another reading of the same print of the same file


class Decision(NamedTuple):
    action: Literal["add", "skip", "replace"]
    replaced: tuple[int, ...] = ()  # places among the held prints, whose facts pass to the new one
    new: bool = False  # false if the identity has a sound copy, even with fewer facts


def decide(template: Template, facts: Facts, held: Sequence[Held]) -> Decision:
    """Only a copy of the print, or the one reading that it corrects, gives way to it."""
    copies = [place for place, one in enumerate(held) if one.is_copy]
    known = [one.facts for one in held if one.is_copy and one.template and one.facts]
    corrected = corrected_by(template, facts, held)
    replaced = tuple(sorted({*copies} if corrected is None else {*copies, corrected}))
    if not replaced:
        return Decision("add", new=True)
    if len(known) == len(replaced) and not any(map(facts.adds_to, known)):
        return Decision("skip")
    return Decision("replace", replaced, new=not known)


def corrected_by(template: Template, facts: Facts, held: Sequence[Held]) -> int | None:
    """The place of the reading that is of the same part of the source, if any."""
    likeness = {place: _likeness(template, facts, one) for place, one in enumerate(held) if one.same_source}
    best = max(likeness, key=lambda place: (likeness[place], held[place].is_copy), default=None)
    return best if best is not None and likeness[best] >= SAME_PART else None


def _likeness(template: Template, facts: Facts, held: Held) -> float:
    """From 0 for another part of the source to 1 for the same."""
    earlier = held.facts or Facts()
    plain = not facts.edited and not len(template.outline)
    if held.template is None:  # only its facts can say which part it was
        return float(plain and not earlier.edited and (earlier.whole or not earlier.source))
    if held.is_copy:
        return 1
    # Before templates kept their outlines, the facts said only that there was one.
    outline_is_known = len(held.template.outline) or earlier.whole or not earlier.source
    same_outline = outline_is_known and np.array_equal(template.outline, held.template.outline)
    if same_outline and not facts.edited and not earlier.edited:
        return 1
    if plain and (earlier.edited or len(held.template.outline)):  # a person's work never gives way to a program's
        return 0
    return min(_share_among(template, held.template), _share_among(held.template, template))


def _share_among(a: Template, b: Template) -> float:
    """Of the first one's minutiae, those that lie in the hull of the second's."""
    hull = Template.from_minutiae(b.minutiae)
    return float(hull.covers(a.minutiae[:, :2] * a.ppi / b.ppi).sum() / max(len(a), 1))
