"""What a gallery's cache holds of a print."""

import os
import tempfile
from pathlib import Path

from thenar import _core

SLOTS, STARS, BODIES = 64, 64 + 256 * 64, 64 + 256 * 1024  # where each part of the first shelf starts


def dots_of(template):
    """The first few, by which to look for the print in a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cache")
        _core.append_to_cache(os.fsencode(path), [1], [template.core], 1)
        return path.read_bytes()[BODIES : BODIES + 32]
