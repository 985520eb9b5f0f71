"""A template together with what it was made from."""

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
