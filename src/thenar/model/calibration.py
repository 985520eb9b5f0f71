"""The mapping from the matcher's raw statistic to a score."""

from pathlib import Path
from typing import Self

from thenar import _core
from thenar.base.errors import UnreadableError, naming
from thenar.base.files import PathLike, write_private


class Calibration:
    """A replacement for the shipped calibration, as `thenar train calibration` fits it.

    Examples
    --------
    >>> a = thenar.Template.load("left-1.thenar")
    >>> b = thenar.Template.load("left-2.thenar")
    >>> thenar.compare(a, b, calibration=thenar.Calibration.load("mine.calibration")).match
    True
    """

    def __init__(self, text: str) -> None:
        _core.Matcher({}, text)  # refuses what the core cannot read
        self.text = text

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with naming(path, UnreadableError):
            return cls(Path(path).read_text("utf-8-sig", errors="replace"))

    def save(self, path: PathLike) -> None:
        write_private(path, self.text.encode())
