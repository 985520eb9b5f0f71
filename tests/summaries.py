"""What a gallery's cache holds of a print."""

import os
import tempfile
from pathlib import Path

from thenar import _core

SLOTS, STRUCTURES, BODIES = 64, 64 + 256 * 64, 64 + 256 * 1024  # where each part of the first segment starts


def packed_minutiae_of(template):
    """The first few, by which to look for the print in a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cache")
        _core.add_to_segments(os.fsencode(path), [1], [template.core], 1)
        return path.read_bytes()[BODIES : BODIES + 32]
