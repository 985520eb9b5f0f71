"""A template together with what it was made from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from thenar.formats.record import Markup
from thenar.model.template import Template

if TYPE_CHECKING:
    from thenar.extraction.ridges.analysis import Ridges


@dataclass(frozen=True)
class Print:
    name: str
    template: Template
    image: np.ndarray | None = None  # at 500 ppi
    ridges: "Ridges | None" = None
    source: Callable[[], np.ndarray] | None = None  # decodes the image at its own resolution, in square pixels
    markup: Markup = field(default_factory=Markup)

    @property
    def note(self) -> str:
        """What the user should be told of how it was read, if anything."""
        if self.source and not self.template.extracted:
            return f"{self.name}: used the minutiae that came with the image; `afresh=True` extracts new ones"
        if self.template.ppi_source == "ridges":
            return f"{self.name}: read at {self.template.ppi:g} ppi, which its ridges fit best; `ppi=` sets another"
        return ""
