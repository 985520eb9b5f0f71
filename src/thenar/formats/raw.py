"""Bare grey pixels from a sensor, whose size the user gives."""

import numpy as np

from thenar.formats.embedded import Embedded
from thenar.formats.record import Record


def read_raw(content: bytes, size: tuple[int, int]) -> list[Record]:
    """Of one byte a pixel, or of two pixels a byte."""
    depth = 8 if len(content) == size[0] * size[1] else 4
    return [Record(Embedded(content, size, depth, packed=depth == 4).pixels, size=size, format="raw")]


def is_packed(content: bytes, size: tuple[int, int]) -> bool:
    """Whether each half of a byte is a pixel. Whole bytes, given twice their true size, would have the same length."""
    if len(content) != (size[0] * size[1] + 1) // 2:
        return False
    high, low = (half.astype(np.int8) for half in np.divmod(np.frombuffer(content, np.uint8), 16))
    # A pixel is more like its neighbour than like the one after. The low half of a whole byte is like neither.
    return bool(np.abs(high - low)[:-1].sum() <= np.abs(np.diff(high)).sum())
