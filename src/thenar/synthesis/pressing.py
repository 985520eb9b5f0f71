"""How a hand meets the platen: its pose, its distortion, and which skin touches."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from thenar.model.pose import Hand, Pose
from thenar.synthesis.anatomy import as_xy
from thenar.synthesis.noise import Ripple

Kind = Literal["palm", "full", "upper", "lower", "writer", "latent"]


@dataclass(frozen=True)
class Frame:
    size: tuple[int, int]  # width and height
    aim: complex  # the place on a left palm that falls in the middle
    positions: tuple[int, int]  # ANSI/NIST-ITL codes, left and right


FRAMES: dict[Kind, Frame] = {
    "palm": Frame((2040, 2040), 0j, (20, 20)),
    "full": Frame((2750, 4250), -780j, (23, 21)),
    "upper": Frame((2750, 2750), -1500j, (28, 26)),
    "lower": Frame((2750, 2750), 450j, (27, 25)),
    "writer": Frame((900, 2500), -780 + 100j, (24, 22)),
    "latent": Frame((800, 800), 0j, (20, 20)),
}


class Pressing:
    """Maps between an image and the left palm's frame. Points are complex."""

    def __init__(self, rng: np.random.Generator, hand: Hand, kind: Kind, max_rotation: float) -> None:
        self.kind, self.size, self.mirrored = kind, FRAMES[kind].size, hand == "right"
        aim = FRAMES[kind].aim + complex(*rng.normal(0, 30 if kind == "writer" else 75, 2))
        limit = max_rotation
        if kind == "latent":
            aim, limit = complex(rng.choice([-1, 1]) * rng.uniform(200, 520), rng.uniform(-580, 580)), 180
        elif kind != "palm" and max_rotation < 90:  # a long print must fit its box
            limit = max_rotation / 3
        self.aim = aim
        rotation = np.radians(rng.uniform(-limit, limit))
        centre = complex(*self.size) / 2 - self._mirror(np.array(aim)) * np.exp(-1j * rotation)
        self.pose = Pose(hand, float(rotation), (-float(centre.real), -float(centre.imag)))
        self._ripples = [
            Ripple(rng, rng.uniform(8, 21), 2000),
            Ripple(rng, rng.uniform(2, 4), 600),
            Ripple(rng, 1.2, 150),
        ]
        self._thumb = complex(*rng.normal(0, 18, 2))  # the thenar moves with the thumb

    def to_skin(self, points: np.ndarray) -> np.ndarray:
        rigid = self._mirror(self.pose.to_palm(as_xy(points)) @ [1, 1j])
        return rigid + self._distortion(rigid)

    def to_image(self, points: np.ndarray) -> np.ndarray:
        rigid = points
        for _ in range(3):
            rigid = points - self._distortion(rigid)
        return self.pose.to_image(as_xy(self._mirror(rigid))) @ [1, 1j]

    def carry(self, minutiae: np.ndarray) -> np.ndarray:
        """Rows that start with x, y and direction, moved from the skin into the image."""
        at = minutiae[:, 0] + 1j * minutiae[:, 1]
        start, end = self.to_image(np.stack([at, at + 8 * np.exp(-1j * minutiae[:, 2])]))
        return np.column_stack([start.real, start.imag, -np.angle(end - start) % (2 * np.pi), minutiae[:, 3:]])

    def _mirror(self, points: np.ndarray) -> np.ndarray:
        return -points.conj() if self.mirrored else points

    def _distortion(self, points: np.ndarray) -> np.ndarray:
        thenar = np.exp(-(np.abs(points - (750 + 450j)) ** 2) / (2 * 400**2))
        return sum(ripple(points) for ripple in self._ripples) + self._thumb * thenar


def hollow(rng: np.random.Generator, points: np.ndarray) -> np.ndarray:
    """About the distance in px outside the cup of the palm, which does not touch."""
    offset = (points - complex(rng.normal(-30, 50), rng.normal(-60, 90))) * np.exp(1j * rng.normal(0, 0.25))
    width = rng.choice([rng.uniform(20, 200), rng.uniform(150, 400)], p=[0.65, 0.35])
    height = rng.uniform(0.7, 1.3) * (200 + 0.8 * width)
    taper = 1 + 0.5 * np.tanh(offset.imag / height)  # it narrows towards the wrist
    return (np.hypot(offset.real * taper / width, offset.imag / height) - 1) * width
