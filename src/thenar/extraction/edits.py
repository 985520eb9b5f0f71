"""An examiner's changes to the minutiae that were extracted."""

import math
from dataclasses import dataclass, replace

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

    def apply(self, print_: Print) -> Print:
        template = print_.template
        if not all(0 <= index < len(template) for index in self.deleted):
            raise ThenarError(f"{print_.name}: it has {len(template)} minutiae, and one that was deleted is not there")
        width, height = (side or math.inf for side in template.size)
        if not all(0 <= x < width and 0 <= y < height and math.isfinite(turn) for x, y, turn in self.added):
            raise ThenarError(f"{print_.name}: a minutia that was added lies outside it; give its own pixels")
        rows = np.array([(*point, OTHER, CERTAIN) for point in self.added], float).reshape(-1, 5)
        rows[:, :2] = (rows[:, :2] + 0.5) * PPI / template.ppi - 0.5
        kept = template.columns[np.delete(np.arange(len(template)), list(self.deleted))]
        minutiae = Minutiae.concatenate([kept, Minutiae.from_rows(rows)])
        return replace(print_, template=template.with_minutiae(minutiae, EXAMINER if self.checked else None))
