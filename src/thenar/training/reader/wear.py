"""Exercises for the reader: pieces of lessons, worn as cards and marks are. All is at half resolution."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur, halve, ridge_band
from thenar.extraction.ridges.view import reader_view
from thenar.synthesis.noise import ramp, smooth_noise
from thenar.training.reader import grounds
from thenar.training.reader.grounds import log_uniform
from thenar.training.reader.lessons import UNKNOWN, Lesson

SIDE = 112
SHAPE = (SIDE, SIDE)
STOCK = 150  # drawings of each family that are kept at hand
SHARES = {"scan": 0.28, "card": 0.08, "mark": 0.41, "blank": 0.09, "decoy": 0.14}


class Piece(NamedTuple):
    darkness: np.ndarray  # 0 for white to 1 for black
    pattern: np.ndarray
    trust: np.ndarray  # how far the pattern is known
    skin: np.ndarray  # 1, 0 or UNKNOWN


class Workshop:
    """Makes exercises without end. Groups of lessons come with the share of exercises that each should give."""

    def __init__(self, groups: Sequence[tuple[float, Sequence[Lesson]]], rng: np.random.Generator) -> None:
        self.rng = rng
        self.lessons = [lesson for _, lessons in groups for lesson in lessons]
        chances = np.array([share / len(lessons) for share, lessons in groups for _ in lessons])
        self.cumulative = np.cumsum(chances / chances.sum())
        self.families = {
            "printing": grounds.PRINTING,
            "texture": grounds.TEXTURES,
            "creases": (grounds.creases,),
            "decoy": grounds.LOOK_ALIKES,
        }
        self.stock = {family: [self._draw(family) for _ in range(STOCK)] for family in self.families}
        self.white_noise = rng.standard_normal((4 * SIDE, 4 * SIDE), np.float32)

    def restock(self) -> None:
        """Replaces one drawing, so that none is learned by heart."""
        family = self.rng.choice(list(self.families), p=[0.25, 0.3, 0.05, 0.4])
        self.stock[family][self.rng.integers(STOCK)] = self._draw(family)

    def exercise(self) -> tuple[np.ndarray, np.ndarray]:
        """The reader's view, and the pattern, trust and skin that it should find, channels first."""
        kind = self.rng.choice(list(SHARES), p=list(SHARES.values()))
        piece = {
            "scan": self._scan,
            "card": self._card,
            "mark": self._mark,
            "blank": self._blank,
            "decoy": self._decoy,
        }[kind]()
        if self._chance(0.04 if kind == "scan" else 0.15):
            piece = piece._replace(darkness=1 - piece.darkness, pattern=-piece.pattern)
        half = self._photograph(piece.darkness)
        return reader_view(half, ridge_band(half)[0]), np.stack(piece[1:], dtype=np.float32)

    def _scan(self) -> Piece:
        piece = self._cut()
        if self._chance(0.15):
            piece = piece._replace(darkness=self._dotted(piece.darkness, self.rng.uniform(-0.5, 0.9)))
        if self._chance(0.35):
            piece = piece._replace(darkness=self._creased(piece.darkness))
        return piece

    def _card(self) -> Piece:
        piece = self._scan()
        light = (1 - piece.darkness) * (
            1 - self.rng.uniform(0.4, 1) * self._ground(self.rng.choice(["printing"] * 3 + ["decoy"]))
        )
        return piece._replace(darkness=1 - light * (1 - self.rng.uniform(0, 0.25) * self._ground("texture")))

    def _blank(self) -> Piece:
        nothing = np.zeros(SHAPE, np.float32)
        return Piece(1 - self._surface(min(log_uniform(self.rng, 0.1, 3), 1)), nothing, nothing, nothing)

    def _decoy(self) -> Piece:
        """Printing and textures that are most like ridges, plain to see. They end, as a print does."""
        nothing = np.zeros(SHAPE, np.float32)
        darkness = log_uniform(self.rng, 0.2, 1) * self._ground("decoy")
        if self._chance(0.6):
            beside = self.rng.choice([0, darkness.mean()]) + self._chance(0.3) * self._ground("printing")
            darkness = beside + self._extent() * (darkness - beside)
        return Piece(darkness, nothing, nothing, nothing)

    def _extent(self) -> np.ndarray:
        """1 within a panel, whose edges are straight or not."""
        if self._chance(0.3):
            return ramp(self.rng.uniform(2, 12) * (self._noise(self.rng.uniform(60, 140)) + 0.5))
        offsets = np.tensordot(self._turn(square=self._chance(0.7)), np.indices(SHAPE) - SIDE / 2, 1)
        low, high = self.rng.uniform(0.1, 0.9, (2, 2, 1, 1)) * SIDE
        return ((offsets > -low) & (offsets < high)).all(0).astype(np.float32)

    def _mark(self) -> Piece:
        rng = self.rng
        piece = self._cut()
        ink = self._worn(self._redrawn(piece) if self._chance(0.3) else _stretched(piece.darkness))
        contact = ramp((self._noise(rng.uniform(45, 110)) + 0.15 * self._noise(9) + rng.uniform(-0.3, 2.2)) * 3)
        fade = np.exp(rng.uniform(0, 0.7) * self._noise(rng.uniform(10, 45))).clip(0, 1.3)
        strength = log_uniform(rng, 0.15, 1)
        light = self._surface(min(strength * log_uniform(rng, 0.4, 4), 1))
        light *= 1 - (strength * contact * fade * ink).clip(0, 1)
        if self._chance(0.08):  # a fainter print under it
            light *= 1 - strength * rng.uniform(0.15, 0.55) * contact * fade * _stretched(self._cut().darkness)
        touching = contact > 0.4
        skin = np.where(touching, piece.skin, np.where(contact > 0.02, UNKNOWN, 0))
        return Piece(1 - light, piece.pattern, piece.trust * touching, skin)

    def _cut(self) -> Piece:
        """A piece of a lesson, at any turn, either way round, and at about its own scale."""
        rng = self.rng
        lesson = self.lessons[int(np.searchsorted(self.cumulative[:-1], rng.random()))]
        scale = np.clip(rng.triangular(6.8, 10.5, 15) / lesson.period, 0.7, 1.6)
        linear = self._turn() @ (np.eye(2) + rng.normal(0, 0.04, (2, 2))) / scale
        centre = lesson.centres[rng.integers(len(lesson.centres))] + rng.normal(0, 22, 2)
        image = _sample(lesson.image, linear, centre, 2 * SIDE, cv2.INTER_LINEAR, cv2.BORDER_CONSTANT, 255)
        answers = _sample(lesson.answers, linear, centre / 2 - 0.25, SIDE, cv2.INTER_CUBIC, cv2.BORDER_CONSTANT, 0)
        pattern, trust, skin = np.moveaxis(answers.astype(np.float32), 2, 0)
        return Piece(1 - halve(image) / 255, (pattern - 128) / 100, trust / 255, skin / 255)

    def _redrawn(self, piece: Piece) -> np.ndarray:
        """Ink from the pattern alone, from thin dry lines to ridges that run together."""
        rng = self.rng
        pressure = rng.normal(0, 0.35) + rng.uniform(0, 0.5) * self._noise(25)
        roughness = rng.uniform(0.25, 0.7) * self._noise(rng.uniform(1.5, 4))
        ink = ramp((piece.pattern + pressure + roughness) * rng.uniform(0.4, 1.3))
        return piece.trust * ink + (1 - piece.trust) * _stretched(piece.darkness)

    def _worn(self, ink: np.ndarray) -> np.ndarray:
        rng = self.rng
        if self._chance(0.35):
            ink = 1.4 * self._dotted(ink, rng.uniform(-1.1, 0.8))
        if self._chance(0.35):  # grease fills the valleys
            ink = ink + (1 - ink) * rng.uniform(0.5, 1) * ramp(0.6 * self._noise(rng.uniform(10, 50)) - 0.1)
        if self._chance(0.15):  # the skin slid
            slid = ramp(self._noise(70) + rng.uniform(-0.5, 1.5))
            ink = ink + slid * (cv2.filter2D(ink, -1, self._smear()) - ink)
        return self._creased(ink) if self._chance(0.25) else ink

    def _dotted(self, darkness: np.ndarray, density: float) -> np.ndarray:
        """Dry skin, powder and ninhydrin leave rows of dots."""
        dots = self._noise(self.rng.uniform(1.4, 3.5)) + density + 0.4 * self._noise(30)
        paper = np.quantile(darkness[::4, ::4], 0.02)
        return paper + (darkness - paper) * ramp(dots)

    def _creased(self, darkness: np.ndarray) -> np.ndarray:
        """Between deep creases the ridges themselves are often the fainter lines."""
        mean = blur(darkness, 2.5)
        flattened = mean + self.rng.uniform(0.3, 1) * (darkness - mean)
        flattened *= 1 + self.rng.uniform(0, 0.25) * self._noise(2.2)
        paper = np.quantile(darkness[::4, ::4], 0.02)
        return paper + (flattened - paper) * (1 - self.rng.uniform(0.6, 1) * self._ground("creases"))

    def _surface(self, strength: float) -> np.ndarray:
        """The light that a ground gives back, from 0 to 1."""
        rng = self.rng
        light = np.full(SHAPE, rng.uniform(0.55, 1), np.float32) * (1 - rng.uniform(0, 0.2) * ramp(self._noise(60) / 2))
        for _ in range(rng.choice(3, p=[0.15, 0.55, 0.3])):
            extent = self._extent() if self._chance(0.4) else 1
            light *= 1 - strength * log_uniform(rng, 0.15, 0.95) * extent * self._ground("texture")
        for _ in range(rng.choice(4, p=[0.42, 0.35, 0.15, 0.08])):
            light *= 1 - rng.uniform(0.15, 1) * self._ground("printing")
        return light

    def _photograph(self, darkness: np.ndarray) -> np.ndarray:
        """Grey levels, through some lens and some sensor."""
        rng = self.rng
        light = (1 - darkness).clip(1e-4, 1).astype(np.float32)
        if self._chance(0.25):
            light = blur(light, rng.uniform(0.4, 1.0))
        light = cv2.pow(light, log_uniform(rng, 0.65, 1.5))
        if self._chance(0.3):  # many marks have had their contrast stretched until it clips
            light = (
                (light - light.mean()) * rng.uniform(0.3, 0.45) / (light.std() + 0.03) + rng.uniform(0.5, 0.9)
            ).clip(0, 1)
        contrast = log_uniform(rng, 0.03, 0.5) if self._chance(0.12) else rng.uniform(0.7, 1)
        top, left = rng.integers(0, 3 * SIDE, 2)
        noise = log_uniform(rng, 0.3, 7) * self.white_noise[top : top + SIDE, left : left + SIDE]
        noise *= self._chance(0.7)
        return np.float32(contrast) * (255 * light + noise).astype(np.float32)

    def _smear(self) -> np.ndarray:
        reach = self._turn()[0] * self.rng.uniform(1.5, 7)
        kernel = np.zeros((15, 15), np.uint8)
        cv2.line(kernel, (7 - reach).round().astype(int).tolist(), (7 + reach).round().astype(int).tolist(), 1)
        return kernel / np.float32(kernel.sum())

    def _draw(self, family: str) -> np.ndarray:
        drawings = self.families[family]
        return halve(drawings[self.rng.integers(len(drawings))](self.rng).astype(np.float32))

    def _ground(self, family: str) -> np.ndarray:
        page = self.stock[family][self.rng.integers(STOCK)]
        linear = self._turn(square=self._chance(0.4)) * log_uniform(self.rng, 0.8, 1.1)
        centre = self.rng.uniform(0.33, 0.67, 2) * len(page)
        return _sample(page, linear, centre, SIDE, cv2.INTER_LINEAR, cv2.BORDER_REFLECT, 0)

    def _turn(self, square: bool = False) -> np.ndarray:
        angle = self.rng.integers(4) * np.pi / 2 if square else self.rng.uniform(0, 2 * np.pi)
        sense = 1 if self._chance(0.5) else -1
        return np.array([[np.cos(angle), -sense * np.sin(angle)], [np.sin(angle), sense * np.cos(angle)]])

    def _noise(self, scale: float) -> np.ndarray:
        return smooth_noise(self.rng, SHAPE, scale)

    def _chance(self, share: float) -> bool:
        return self.rng.random() < share


def _stretched(darkness: np.ndarray) -> np.ndarray:
    low, high = np.quantile(darkness[::4, ::4], [0.04, 0.98]).tolist()
    return ((darkness - low) / (high - low + 0.02)).clip(0, 1)


def _sample(
    source: np.ndarray, linear: np.ndarray, centre: np.ndarray, side: int, smoothing: int, border: int, fill: int
) -> np.ndarray:
    """A square of the source around `centre`, through a linear map."""
    matrix = np.column_stack([linear, centre - linear @ np.full(2, (side - 1) / 2)])
    flags = smoothing | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(source, matrix, (side, side), flags=flags, borderMode=border, borderValue=fill)
