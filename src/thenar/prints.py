"""A template together with what it was made from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from thenar.template import Template

if TYPE_CHECKING:
    from thenar.ridges import Ridges


@dataclass(frozen=True)
class Print:
    name: str
    template: Template
    image: np.ndarray | None = None  # at 500 ppi
    ridges: "Ridges | None" = None
    source: Callable[[], np.ndarray] | None = None  # decodes the image at its own resolution

    @property
    def note(self) -> str:
        """What the user should be told of how it was read, if anything."""
        if self.source and not self.template.extracted:
            return f"{self.name}: used the minutiae that came with the image; --afresh extracts new ones"
        return ""
