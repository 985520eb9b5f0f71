"""What befalls ridges on their way to an image, drawn at random. All is at half resolution."""

from collections.abc import Sequence

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur, halve
from thenar.synthesis.noise import ramp, smooth_noise
from thenar.training.reader import grounds
from thenar.training.reader.grounds import log_uniform

SIDE = 112
SHAPE = (SIDE, SIDE)
STOCK = 150  # drawings of each family that are kept at hand
FAMILIES = {
    "printing": grounds.PRINTING,
    "texture": grounds.TEXTURES,
    "creases": (grounds.creases, grounds.furrows),
    "decoy": grounds.LOOK_ALIKES,
}
RESTOCKING = (0.25, 0.3, 0.05, 0.4)  # each family's share of the new drawings
REAL_GROUND_SHARE = 0.25  # of the surfaces


class Wear:
    """`real_grounds` are the light that real surfaces give back, from 0 to 1."""

    def __init__(self, rng: np.random.Generator, real_grounds: Sequence[np.ndarray], side: int = SIDE) -> None:
        self.rng = rng
        self.side = side
        self.shape = side, side
        self.real_grounds = real_grounds
        self.stock = {family: [self._draw(family) for _ in range(STOCK)] for family in FAMILIES}
        self.white_noise = rng.standard_normal((4 * self.side, 4 * self.side), np.float32)

    def restock(self) -> None:
        """Replaces one drawing, so that none is learned by heart."""
        family = self.rng.choice(list(FAMILIES), p=RESTOCKING)
        self.stock[family][self.rng.integers(STOCK)] = self._draw(family)

    def as_mark(self, ink: np.ndarray, contact: np.ndarray, under: np.ndarray | None = None) -> np.ndarray:
        """The darkness of ridges that were left on a surface, perhaps over a fainter print."""
        rng = self.rng
        fade = np.exp(rng.uniform(0, 0.7) * self.noise(rng.uniform(10, 45))).clip(0, 1.3)
        strength = log_uniform(rng, 0.15, 1)
        light = self.surface(min(strength * log_uniform(rng, 0.4, 4), 1))
        light *= 1 - (strength * contact * fade * self.worn(ink)).clip(0, 1)
        if under is not None:
            light *= 1 - strength * rng.uniform(0.15, 0.55) * contact * fade * under
        return 1 - light

    def worn(self, ink: np.ndarray) -> np.ndarray:
        rng = self.rng
        if self.chance(0.35):
            ink = 1.4 * self.dotted(ink, rng.uniform(-1.1, 0.8))
        if self.chance(0.35):  # grease fills the valleys
            ink = ink + (1 - ink) * rng.uniform(0.5, 1) * ramp(0.6 * self.noise(rng.uniform(10, 50)) - 0.1)
        if self.chance(0.15):  # the skin slid
            slid = ramp(self.noise(70) + rng.uniform(-0.5, 1.5))
            ink = ink + slid * (cv2.filter2D(ink, -1, self._smear()) - ink)
        return self.creased(ink) if self.chance(0.25) else ink

    def dotted(self, darkness: np.ndarray, density: float) -> np.ndarray:
        """Dry skin, powder and ninhydrin leave rows of dots."""
        dots = self.noise(self.rng.uniform(1.4, 3.5)) + density + 0.4 * self.noise(30)
        paper = level_of(darkness, 0.02)
        return paper + (darkness - paper) * ramp(dots)

    def creased(self, darkness: np.ndarray) -> np.ndarray:
        """Between deep creases the ridges themselves are often the fainter lines."""
        mean = blur(darkness, 2.5)
        flattened = mean + self.rng.uniform(0.3, 1) * (darkness - mean)
        flattened *= 1 + self.rng.uniform(0, 0.25) * self.noise(2.2)
        paper = level_of(darkness, 0.02)
        return paper + (flattened - paper) * (1 - self.rng.uniform(0.6, 1) * self.ground("creases"))

    def thresholded(self, values: np.ndarray, level: float) -> np.ndarray:
        """Darkness from an image of one bit a pixel, which was made at 300 to 600 ppi."""
        side = round(self.side * self.rng.uniform(1.2, 2.4))
        bits = cv2.resize(values.astype(np.float32), (side, side), interpolation=cv2.INTER_CUBIC) > level
        return (
            halve(cv2.resize(255 * bits.view(np.uint8), (2 * self.side, 2 * self.side), interpolation=cv2.INTER_CUBIC))
            / 255
        )

    def extent(self) -> np.ndarray:
        """1 within a panel, whose edges are straight or not."""
        if self.chance(0.3):
            return ramp(self.rng.uniform(2, 12) * (self.noise(self.rng.uniform(60, 140)) + 0.5))
        offsets = self._offsets(square=self.chance(0.7))
        low, high = self.rng.uniform(0.1, 0.9, (2, 2, 1, 1)) * self.side
        return ((offsets > -low) & (offsets < high)).all(0).astype(np.float32)

    def strip(self) -> np.ndarray:
        """1 within the window of a narrow sensor."""
        across = self._offsets(square=self.chance(0.7))[0] + self.rng.uniform(-20, 20)
        return (np.abs(across) < self.rng.uniform(17, 40)).astype(np.float32)

    def surface(self, strength: float) -> np.ndarray:
        """The light that a ground gives back, from 0 to 1."""
        rng = self.rng
        if self.real_grounds and self.chance(REAL_GROUND_SHARE):
            page = self.real_grounds[int(rng.integers(len(self.real_grounds)))]
            centre = rng.uniform(0.1, 0.9, 2) * page.shape[::-1]
            light = sample(page, self.turn() * log_uniform(rng, 0.7, 1.2), centre, self.side, border=cv2.BORDER_REFLECT)
            return 1 - strength**0.5 * (1 - light)
        light = np.full(self.shape, rng.uniform(0.55, 1), np.float32) * (
            1 - rng.uniform(0, 0.2) * ramp(self.noise(60) / 2)
        )
        for _ in range(rng.choice(3, p=[0.15, 0.55, 0.3])):
            extent = self.extent() if self.chance(0.4) else 1
            light *= 1 - strength * log_uniform(rng, 0.15, 0.95) * extent * self.ground("texture")
        for _ in range(rng.choice(4, p=[0.42, 0.35, 0.15, 0.08])):
            light *= 1 - rng.uniform(0.15, 1) * self.ground("printing")
        return light

    def photograph(self, darkness: np.ndarray) -> np.ndarray:
        """Grey levels, through some lens and some sensor."""
        rng = self.rng
        light = (1 - darkness).clip(1e-4, 1).astype(np.float32)
        if self.chance(0.25):
            light = blur(light, rng.uniform(0.4, 1.0))
        light = cv2.pow(light, log_uniform(rng, 0.65, 1.5))
        if self.chance(0.3):  # many marks have had their contrast stretched until it clips
            gain = rng.uniform(0.3, 0.45) / (light.std() + 0.03)
            light = ((light - light.mean()) * gain + rng.uniform(0.5, 0.9)).clip(0, 1)
        contrast = log_uniform(rng, 0.02, 0.5) if self.chance(0.13) else rng.uniform(0.7, 1)
        top, left = rng.integers(0, 3 * self.side, 2)
        noise = log_uniform(rng, 0.3, 7) * contrast**0.5 * self.chance(0.7)  # a faint photo is a noisy one
        return (
            255 * contrast * light + noise * self.white_noise[top : top + self.side, left : left + self.side]
        ).astype("f4")

    def ground(self, family: str) -> np.ndarray:
        page = self.stock[family][self.rng.integers(STOCK)]
        linear = self.turn(square=self.chance(0.4)) * log_uniform(self.rng, 0.8, 1.1)
        return sample(page, linear, self.rng.uniform(0.33, 0.67, 2) * len(page), self.side, border=cv2.BORDER_REFLECT)

    def turn(self, square: bool = False) -> np.ndarray:
        angle = self.rng.integers(4) * np.pi / 2 if square else self.rng.uniform(0, 2 * np.pi)
        sense = 1 if self.chance(0.5) else -1
        return np.array([[np.cos(angle), -sense * np.sin(angle)], [np.sin(angle), sense * np.cos(angle)]])

    def noise(self, scale: float) -> np.ndarray:
        return smooth_noise(self.rng, self.shape, scale)

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def _offsets(self, square: bool) -> np.ndarray:
        return np.tensordot(self.turn(square), np.indices(self.shape) - self.side / 2, 1)

    def _smear(self) -> np.ndarray:
        reach = self.turn()[0] * self.rng.uniform(1.5, 7)
        kernel = np.zeros((15, 15), np.uint8)
        cv2.line(kernel, (7 - reach).round().astype(int).tolist(), (7 + reach).round().astype(int).tolist(), 1)
        return kernel / np.float32(kernel.sum())

    def _draw(self, family: str) -> np.ndarray:
        drawings = FAMILIES[family]
        return halve(drawings[self.rng.integers(len(drawings))](self.rng).astype(np.float32))


def level_of(darkness: np.ndarray, share: float) -> float:
    """The darkness that this share of the pixels is under. `np.quantile` costs ten times as much."""
    ordered = np.sort(darkness[::4, ::4], axis=None)
    return float(ordered[int(share * len(ordered))])


def stretched(darkness: np.ndarray) -> np.ndarray:
    low, high = level_of(darkness, 0.04), level_of(darkness, 0.98)
    return ((darkness - low) / (high - low + 0.02)).clip(0, 1)


def sample(
    source: np.ndarray,
    linear: np.ndarray,
    centre: np.ndarray,
    side: int,
    smoothing: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_CONSTANT,
    fill: int = 0,
) -> np.ndarray:
    """A square of the source around `centre`, through a linear map."""
    matrix = np.column_stack([linear, centre - linear @ np.full(2, (side - 1) / 2)])
    flags = smoothing | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(source, matrix, (side, side), flags=flags, borderMode=border, borderValue=fill)
