"""One print as a file holds it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from thenar.template import Template


@dataclass(frozen=True)
class Record:
    """An image, minutiae, or both. Each is decoded only when called for."""

    pixels: Callable[[], np.ndarray] | None = None  # 8-bit grey
    template: Callable[[], Template] | None = None
    declared_ppi: float | None = None  # by a biometric format, which is believed
    tagged_ppi: float | None = None  # by an ordinary image, which is often wrong
    position: int = 0
