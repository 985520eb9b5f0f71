"""An examiner's changes to the minutiae that were extracted."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from thenar.base.errors import ThenarError
from thenar.extraction.prints import Print
from thenar.model.minutiae import OTHER, Minutiae
from thenar.model.template import EXAMINER, PPI

CERTAIN = 100  # the quality of a minutia that a person placed


@dataclass(frozen=True)
class Edits:
    deleted: tuple[int, ...] = ()  # indices
    added: tuple[tuple[float, float, float], ...] = ()  # x and y in the source's pixels, and direction in radians
    checked: bool = False  # a person has looked at every minutia, so that they count as an examiner's

    @classmethod
    def parse(cls, deleted: str, added: str, checked: bool) -> Self | None:
        """From "I I ..." and "X,Y,RADIANS ...". None where there is no change."""
        try:
            points = tuple(
                (float(x), float(y), float(turn)) for x, y, turn in (one.split(",") for one in added.split())
            )
            edits = cls(tuple(sorted(set(map(int, deleted.split())))), points, checked)
        except ValueError:
            raise ThenarError('give the deleted minutiae as "I I ...", and the added as "X,Y,RADIANS ..."') from None
        return None if edits == cls() else edits

    def __str__(self) -> str:
        deleted = " ".join(map(str, self.deleted)) or "none"
        added = " ".join(",".join(map(str, point)) for point in self.added) or "none"
        return f"deleted: {deleted}; added: {added}" + "; all checked" * self.checked

    def apply(self, print_: Print) -> Print:
        template = print_.template
        if not all(0 <= index < len(template) for index in self.deleted):
            raise ThenarError(f"{print_.name}: it has {len(template)} minutiae, and one that was deleted is not there")
        width, height = (side or math.inf for side in template.size)
        if not all(0 <= x < width and 0 <= y < height and math.isfinite(turn) for x, y, turn in self.added):
            raise ThenarError(f"{print_.name}: a minutia that was added lies outside it; give its own pixels")
        rows = np.array([(*point, OTHER, CERTAIN) for point in self.added], float).reshape(-1, 5)
        rows[:, :2] = (rows[:, :2] + 0.5) * PPI / template.ppi - 0.5
        kept = template.columns[np.delete(np.arange(len(template)), np.array(self.deleted, int))]
        minutiae = Minutiae.concatenate([kept, Minutiae.from_rows(rows)])
        edited = template.with_minutiae(minutiae, EXAMINER if self.checked else None)
        return replace(print_, template=edited, edited=True)
