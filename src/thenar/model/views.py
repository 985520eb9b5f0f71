"""How an examiner looked at an image, and measured it. Neither changes the image."""

import math
from dataclasses import dataclass
from typing import Literal, Self, get_args

from thenar.base.errors import ThenarError

Channel = Literal["all", "red", "green", "blue"]
MOST_CONTRAST = 256  # times; it spreads the lower half of 16 bits over all the greys
MM_AN_INCH = 25.4
SHORTEST_RULER = 20  # px; a click is out by one or two


@dataclass(frozen=True)
class View:
    """A level from 0 to 1 is shown as (level + brightness - 0.5) * contrast + 0.5."""

    brightness: float = 0
    contrast: float = 1
    invert: bool = False
    channel: Channel = "all"
    rotation: float = 0  # degrees counter-clockwise, after any mirroring
    mirror: bool = False

    def __post_init__(self) -> None:
        if not (abs(self.brightness) <= 1 and 0 < self.contrast <= MOST_CONTRAST and abs(self.rotation) <= 360):
            raise ThenarError(f"give a brightness from -1 to 1, a contrast up to {MOST_CONTRAST}, and a turn up to 360")
        if self.channel not in get_args(Channel):
            raise ThenarError(f"the channel is one of {', '.join(get_args(Channel))}")

    def __str__(self) -> str:
        changes = {
            f"the {self.channel} channel": self.channel != "all",
            f"brightness {self.brightness:+.3g}": self.brightness != 0,
            f"contrast {self.contrast:.3g} times": self.contrast != 1,
            "inverted": self.invert,
            "mirrored": self.mirror,
            f"turned {self.rotation:g}° counter-clockwise": self.rotation != 0,
        }
        return ", ".join(words for words, made in changes.items() if made) or "none"


@dataclass(frozen=True)
class Ruler:
    """Two points in the image's square pixels, and the true length between them."""

    x1: float
    y1: float
    x2: float
    y2: float
    mm: float

    def __post_init__(self) -> None:
        if not (SHORTEST_RULER <= self.pixels < math.inf and 0 < self.mm < math.inf):
            raise ThenarError(f"a ruler needs two points at least {SHORTEST_RULER} px apart, and their length in mm")

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            x1, y1, x2, y2, mm = map(float, text.split(","))
        except ValueError:
            raise ThenarError('give the ruler as "X1,Y1,X2,Y2,MM"') from None
        return cls(x1, y1, x2, y2, mm)

    @property
    def pixels(self) -> float:
        return math.hypot(self.x2 - self.x1, self.y2 - self.y1)

    @property
    def ppi(self) -> float:
        return round(self.pixels / self.mm * MM_AN_INCH, 1)

    def __str__(self) -> str:
        return f"{self.mm:g} mm from {self.x1:g}, {self.y1:g} to {self.x2:g}, {self.y2:g}, which is {self.ppi:g} ppi"
