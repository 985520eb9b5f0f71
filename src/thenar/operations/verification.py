"""Is this print that of the person who claims it?"""

from dataclasses import dataclass
from typing import Any

from thenar.extraction.inputs import ReadOptions
from thenar.extraction.prints import Print
from thenar.gallery.gallery import Gallery
from thenar.operations.comparison import Compared
from thenar.operations.inputs import Input, notes_on


@dataclass(frozen=True)
class Verified(Compared):
    identity: str
    print: int  # the number of the one that fits best

    def to_json(self) -> dict[str, Any]:
        return {"identity": self.identity, "print": self.print, **super().to_json()}


def verify(
    gallery: Gallery, identity: str, probe: Input, options: ReadOptions, threshold: float | None = None
) -> Verified:
    gallery.require(identity)  # before any extraction
    first = probe.read(options)
    comparison = gallery.verify(identity, first.template, threshold=threshold)
    second = Print(f"print {comparison.print}", comparison.templates[1])
    return Verified(first, second, comparison, identity, comparison.print, notes=notes_on(first))
