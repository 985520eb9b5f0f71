"""Exercises for the reader: pieces of lessons, worn as scans, cards and marks are. All is at half resolution."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur, halve
from thenar.extraction.ridges.view import look_at
from thenar.synthesis.noise import ramp
from thenar.training.reader.grounds import log_uniform
from thenar.training.reader.lessons import UNKNOWN, Lesson
from thenar.training.reader.wear import SHAPE, SIDE, Wear, sample, stretched

PERIODS = (6.3, 10.3, 15.5)  # px: the least, the commonest and the greatest
WIDE_PERIODS = (9, 13, 16.5)  # the same, in the thenar
SEAM = 15  # half-resolution px beside a print, within which residue is taught as no skin
NOTHING = np.zeros(SHAPE, np.float32)


class Piece(NamedTuple):
    darkness: np.ndarray  # 0 for white to 1 for black
    pattern: np.ndarray
    trust: np.ndarray  # how far the pattern is known
    skin: np.ndarray  # 1, 0 or UNKNOWN


class Workshop:
    """Makes exercises without end. Groups of lessons come with the share of exercises that each should give."""

    def __init__(self, groups: Sequence[tuple[float, Sequence[Lesson]]], wear: Wear) -> None:
        self.wear, self.rng = wear, wear.rng
        self.lessons = [lesson for _, lessons in groups for lesson in lessons]
        chances = np.array([share / len(lessons) for share, lessons in groups for _ in lessons])
        self.cumulative = np.cumsum(chances / chances.sum())
        # Each kind has its share of the exercises, and the share of those in which the ridges are light.
        self.kinds = [
            (self._scan, 0.19, 0.04),
            (self._card, 0.07, 0.1),
            (self._thenar, 0.08, 0.02),
            (self._one_bit, 0.05, 0.25),
            (self._over_residue, 0.04, 0.04),
            (self._mark, 0.35, 0.15),
            (self._blank, 0.08, 0.15),
            (self._decoy, 0.14, 0.15),
        ]

    def exercise(self) -> tuple[np.ndarray, np.ndarray]:
        """The reader's view, and the pattern, trust and skin that it should find, channels first."""
        wear = self.wear
        make, _, light_share = self.kinds[self.rng.choice(len(self.kinds), p=[kind[1] for kind in self.kinds])]
        darkness, pattern, trust, skin = make()
        if wear.chance(light_share):
            darkness, pattern = 1 - darkness, -pattern
        inside = None
        if wear.chance(0.09):  # the image ends, or the user's outline does
            inside = wear.strip() if wear.chance(0.6) else wear.extent().round()
            trust, skin = trust * inside, skin * inside
        return look_at(wear.photograph(darkness), inside).view, np.stack([pattern, trust, skin], dtype=np.float32)

    def _scan(self) -> Piece:
        wear = self.wear
        piece = self._cut()
        darkness = piece.darkness
        if wear.chance(0.15):
            darkness = wear.dotted(darkness, self.rng.uniform(-0.5, 0.9))
        if wear.chance(0.25):
            darkness = wear.creased(darkness)
        if wear.chance(0.12):  # a hollow, where the same skin barely touched
            hollow = ramp(self.rng.uniform(0.7, 4) * wear.noise(70))
            darkness = stretched(darkness) * log_uniform(self.rng, 0.07, 0.4) ** hollow
        return piece._replace(darkness=darkness)

    def _card(self) -> Piece:
        wear = self.wear
        piece = self._scan()
        printing = self.rng.uniform(0.4, 1) * wear.ground("printing" if wear.chance(0.75) else "decoy")
        light = (1 - piece.darkness) * (1 - printing) * (1 - self.rng.uniform(0, 0.25) * wear.ground("texture"))
        return piece._replace(darkness=1 - light)

    def _thenar(self) -> Piece:
        """Wide, flat and grainy ridges with a few dark dots on them, under a mesh of creases."""
        wear, rng = self.wear, self.rng
        piece = self._cut(WIDE_PERIODS)
        ink = self._redrawn(piece) if wear.chance(0.6) else stretched(piece.darkness)
        ink = ink + (1 - ink) * rng.uniform(0.05, 0.55) * ramp(0.5 + 0.3 * wear.noise(30))
        grain = ramp(rng.uniform(0.1, 0.38) * wear.noise(rng.uniform(1, 1.8)) + 0.15 * wear.noise(3))
        dots = ramp(wear.noise(rng.uniform(2.2, 4)) - rng.uniform(0.8, 2.4)) * ramp(piece.pattern)
        darkness = log_uniform(rng, 0.2, 1.3) * ink * grain + rng.uniform(0.2, 0.7) * dots
        darkness *= np.exp(0.35 * wear.noise(rng.uniform(12, 50)))
        for _ in range(rng.integers(1, 3)):
            darkness *= 1 - rng.uniform(0.65, 1) * wear.ground("creases")
        return piece._replace(darkness=darkness.clip(0, 1))

    def _one_bit(self) -> Piece:
        """A scan in black and white, or another program's enhancement, from thin tracings to thick ridges."""
        wear, rng = self.wear, self.rng
        if wear.chance(0.45):
            piece = self._card() if wear.chance(0.2) else self._cut()
            ink = stretched(piece.darkness)
            detail = ink - rng.uniform(0, 0.9) * (blur(ink, 5) - 0.5)
            return piece._replace(darkness=wear.thresholded(detail, rng.uniform(0.35, 0.7)))
        piece = self._cut()
        known = ramp(6 * (blur(piece.trust, 2) - 0.35))
        heights = piece.pattern + rng.uniform(0, 0.25) * wear.noise(rng.uniform(1.5, 5))
        if wear.chance(0.25):
            darkness = ramp(heights * log_uniform(rng, 0.4, 3))
        else:
            darkness = wear.thresholded(heights, rng.uniform(-0.3, 0.78))
        blank = rng.choice([0, 0, 0.5])
        skin = np.where(known > 0.5, piece.skin, UNKNOWN * (blur(known, 3) > 0.1))
        return Piece(blank + known * (darkness - blank), piece.pattern, piece.trust * known, skin)

    def _over_residue(self) -> Piece:
        """Farther from the print than SEAM, residue looks like any faint print, and is left to later stages."""
        wear, rng = self.wear, self.rng
        piece, residue = self._cut(), self._cut()
        contact = ramp((wear.noise(rng.uniform(80, 160)) + 0.08 * wear.noise(9) + 0.2) * log_uniform(rng, 2, 12))
        light = 1 - rng.uniform(0.6, 1) * contact * stretched(piece.darkness)
        light *= 1 - log_uniform(rng, 0.04, 0.3) * stretched(residue.darkness)
        pressed = (contact > 0.15) & (piece.skin > 0.1)
        distance = cv2.distanceTransform((~pressed).view(np.uint8), cv2.DIST_L2, 3)
        touching = contact > 0.5
        beside = np.where((distance > 0) & (distance < SEAM), 0, UNKNOWN)
        return Piece(1 - light, piece.pattern, piece.trust * touching, np.where(touching & pressed, piece.skin, beside))

    def _mark(self) -> Piece:
        wear, rng = self.wear, self.rng
        piece = self._cut()
        ink = self._redrawn(piece) if wear.chance(0.3) else stretched(piece.darkness)
        contact = ramp((wear.noise(rng.uniform(45, 110)) + 0.15 * wear.noise(9) + rng.uniform(-0.3, 2.2)) * 3)
        darkness = wear.as_mark(ink, contact, stretched(self._cut().darkness) if wear.chance(0.08) else None)
        touching = contact > 0.4
        skin = np.where(touching, piece.skin, np.where(contact > 0.02, UNKNOWN, 0))
        return Piece(darkness, piece.pattern, piece.trust * touching, skin)

    def _blank(self) -> Piece:
        return Piece(1 - self.wear.surface(min(log_uniform(self.rng, 0.1, 3), 1)), NOTHING, NOTHING, NOTHING)

    def _decoy(self) -> Piece:
        """Printing and textures that are most like ridges, plain to see. They end, as a print does."""
        wear = self.wear
        darkness = wear.ground("decoy")
        if wear.chance(0.15):  # lest all that is black and white pass for skin
            darkness = wear.thresholded(stretched(darkness), self.rng.uniform(0.3, 0.6))
        else:
            darkness = darkness * log_uniform(self.rng, 0.2, 1)
        if wear.chance(0.6):
            beside = self.rng.choice([0, darkness.mean()]) + wear.chance(0.3) * wear.ground("printing")
            darkness = beside + wear.extent() * (darkness - beside)
        return Piece(darkness, NOTHING, NOTHING, NOTHING)

    def _cut(self, periods: tuple[float, float, float] = PERIODS) -> Piece:
        """A piece of a lesson, at any turn, either way round, and at about its own scale."""
        rng = self.rng
        lesson = self.lessons[int(np.searchsorted(self.cumulative[:-1], rng.random()))]
        scale = np.clip(rng.triangular(*periods) / lesson.period, 0.65, 1.7)
        linear = self.wear.turn() @ (np.eye(2) + rng.normal(0, 0.04, (2, 2))) / scale
        centre = lesson.centres[rng.integers(len(lesson.centres))] + rng.normal(0, 22, 2)
        image = sample(lesson.image, linear, centre, 2 * SIDE, fill=255)
        answers = sample(lesson.answers, linear, centre / 2 - 0.25, SIDE, cv2.INTER_CUBIC)
        pattern, trust, skin = (part.astype(np.float32) for part in cv2.split(answers))
        return Piece(1 - halve(image) / 255, (pattern - 128) / 100, trust / 255, skin / 255)

    def _redrawn(self, piece: Piece) -> np.ndarray:
        """Ink from the pattern alone, from thin dry lines to ridges that run together."""
        wear, rng = self.wear, self.rng
        pressure = rng.normal(0, 0.35) + rng.uniform(0, 0.5) * wear.noise(25)
        roughness = rng.uniform(0.25, 0.7) * wear.noise(rng.uniform(1.5, 4))
        ink = ramp((piece.pattern + pressure + roughness) * rng.uniform(0.4, 1.3))
        return piece.trust * ink + (1 - piece.trust) * stretched(piece.darkness)
