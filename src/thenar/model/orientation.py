"""Which way up a mark lies, as someone judged it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from thenar.base.errors import ThenarError

ANY_WAY = 180  # degrees either way

OrientationLike = float | Sequence[float] | str


class Orientation(NamedTuple):
    """How far a print is turned counter-clockwise from fingers up, as in field 9.301 of ANSI/NIST-ITL."""

    degrees: float
    within: float = 30  # degrees either way

    @classmethod
    def of(cls, given: OrientationLike) -> Self:
        """From the degrees alone or both values, as numbers or as "DEGREES,WITHIN"."""
        try:
            values = np.array(given.split(",") if isinstance(given, str) else given, float, ndmin=1)
            orientation = cls(*map(float, values.tolist()))
        except (TypeError, ValueError):
            raise ThenarError(
                f"{given!r:.40} is no orientation; give its degrees, and perhaps within how many"
            ) from None
        if not (abs(orientation.degrees) <= 2 * ANY_WAY and 0 <= orientation.within <= ANY_WAY):
            raise ThenarError("an orientation is from -360 to 360 degrees, and is known to within 0 to 180")
        return orientation

    def mirrored(self) -> Self:
        return self._replace(degrees=-self.degrees)

    def __str__(self) -> str:
        return f"{self.degrees:g},{self.within:g}"
