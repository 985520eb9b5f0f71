"""One print as a file holds it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from thenar.template import Template


@dataclass(frozen=True)
class Record:
    """An image, minutiae, or both. Each is decoded only when called for."""

    pixels: Callable[[], np.ndarray] | None = None  # 8-bit grey
    template: Callable[[float | None], Template] | None = None  # takes the ppi that the user gave, if any
    declared_ppi: float | None = None  # by a biometric format, which is believed
    tagged_ppi: float | None = None  # by an ordinary image, which is often wrong
    position: int = 0


def nominal_ppi(ppi: float) -> float | None:
    """Formats that count in whole pixels a centimetre cannot say 500 or 1000 exactly. None for nonsense."""
    if not 50 <= ppi <= 10000:
        return None
    nearest = 500 * round(ppi / 500)
    return nearest if abs(ppi - nearest) < 0.006 * ppi else ppi
