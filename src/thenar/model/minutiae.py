"""Minutiae as named columns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

OTHER, ENDING, BIFURCATION = range(3)  # as ISO 19794-2 numbers them


@dataclass(frozen=True, eq=False)
class Minutiae:
    """One value a minutia in each column. Indexing selects minutiae, as it would an array's rows.

    Examples
    --------
    >>> minutiae = Minutiae.from_rows([(10, 20, 0.5, ENDING, 80), (30, 40, 1.5, BIFURCATION, 30)])
    >>> minutiae[minutiae.quality > 50].xy
    array([[10., 20.]])
    """

    x: np.ndarray  # px from the left
    y: np.ndarray  # px from the top
    direction: np.ndarray  # radians, counter-clockwise as seen
    kind: np.ndarray  # OTHER, ENDING or BIFURCATION
    quality: np.ndarray  # 1 to 100, or 0 for unknown

    @classmethod
    def from_rows(cls, rows: ArrayLike) -> Self:
        """From rows of x, y, direction, kind and quality."""
        return cls(*np.asarray(rows, float).T)

    @classmethod
    def concatenate(cls, parts: Iterable["Minutiae"]) -> Self:
        return cls.from_rows(np.vstack([part.rows() for part in parts]))

    def rows(self) -> np.ndarray:
        """Shaped (n, 5), as `from_rows` and the core take them."""
        return np.column_stack([self.x, self.y, self.direction, self.kind, self.quality])

    @property
    def xy(self) -> np.ndarray:
        """Shaped (n, 2)."""
        return np.column_stack([self.x, self.y])

    @property
    def points(self) -> np.ndarray:
        """Shaped (n, 3): x, y and direction."""
        return np.column_stack([self.x, self.y, self.direction])

    def moved_to(self, xy: np.ndarray) -> Self:
        x, y = xy.T
        return replace(self, x=x, y=y)

    def __getitem__(self, chosen: np.ndarray | slice) -> Self:
        return type(self)(
            self.x[chosen], self.y[chosen], self.direction[chosen], self.kind[chosen], self.quality[chosen]
        )

    def __len__(self) -> int:
        return len(self.x)
