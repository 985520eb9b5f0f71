"""A template together with what it was made from."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from thenar.base.errors import ThenarError
from thenar.base.messages import setting
from thenar.base.printable import counted
from thenar.formats.record import Markup
from thenar.model.template import FIRST_EXTRACTOR, Template
from thenar.model.verdicts import LEAST_MINUTIAE

if TYPE_CHECKING:
    from thenar.extraction.pipeline import Extraction
    from thenar.extraction.ridges.analysis import Ridges


@dataclass(frozen=True)
class Print:
    name: str
    template: Template
    image: np.ndarray | None = None  # at 500 ppi
    ridges: "Ridges | None" = None
    source: Callable[[], np.ndarray] | None = None  # decodes the image at its own resolution, in square pixels
    markup: Markup = field(default_factory=Markup)
    extraction: "Extraction | None" = None
    assessed: tuple[str, ...] | None = None  # the extraction's reasons, which outlast it
    imported: bool = False  # whether the minutiae are the file's
    edited: bool = False  # whether a person changed them

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why the template has its verdict, in words."""
        return _reasons_without_image(self.template) if self.assessed is None else self.assessed

    @property
    def note(self) -> str:
        """What the user should be told of how it was read, if anything."""
        if self.source and self.imported:
            ridges = "with its ridges" if self.template.waves else "without its ridges"
            advice = setting("afresh", True) + " extracts new ones"
            return f"{self.name}: used the minutiae that came with the image, {ridges}; " + advice
        if self.template.ppi_source == "ridges":
            advice = setting("ppi") + " sets another"
            return f"{self.name}: read at {self.template.ppi:g} ppi, which its ridges fit best; " + advice
        return ""


def with_image(print_: Print) -> Print:
    """For a picture of an examiner's minutiae over the image that came with them."""
    if print_.image is None and print_.source:
        from thenar.extraction.resolution import to_standard

        with contextlib.suppress(ThenarError):  # the minutiae can be drawn without it
            return replace(print_, image=to_standard(print_.source(), print_.template.ppi))
    return print_


def _reasons_without_image(template: Template) -> tuple[str, ...]:
    reasons = []
    if len(template) < LEAST_MINUTIAE:
        reasons.append(f"it has only {counted(len(template), 'minutia', 'minutiae')}")
    if not template.quality:
        reasons.append("its minutiae came with no quality, so only their number was judged")
    elif not template.extracted:
        reasons.append("its quality is another program's figure")
    elif template.extractor == FIRST_EXTRACTOR:
        reasons.append("its quality is from Thenar 0.2.0, which did not notice smear or faintness; extract it again")
    elif template.verdict != "good":
        reasons.append(f"its quality was {template.quality} when it was extracted; inspect the image to learn why")
    return tuple(reasons)
