"""One image of a palm."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from thenar.model.pose import Pose
from thenar.synthesis import clutter
from thenar.synthesis.noise import ramp, smooth_noise
from thenar.synthesis.pressing import Pressing, hollow
from thenar.synthesis.skin import Sheet

STEP = 8  # px; whatever varies slowly is worked out on this grid
LATENT_MINUTIAE = (15, 40)
DRYNESS = 0.1  # the mean; with it, mates score no higher than a real pair does


@dataclass(frozen=True)
class Impression:
    image: np.ndarray  # 8-bit grey, 500 ppi
    pose: Pose
    mask: np.ndarray  # true where the skin touched
    minutiae: np.ndarray  # rows of x, y, direction and kind
    pattern: np.ndarray  # the true ridges, positive, with no crease or wear


def press(sheets: list[Sheet], pressing: Pressing, rng: np.random.Generator) -> Impression:
    """`sheets` starts with the palm's."""
    size = pressing.size
    x, y = ((np.arange(count := side // STEP) + 0.5) * side / count - 0.5 for side in size)
    skin = pressing.to_skin(np.add.outer(1j * y, x)).astype(np.complex64)
    minutiae = pressing.carry(np.concatenate([sheet.minutiae for sheet in sheets]))
    minutiae = minutiae[((minutiae[:, :2] >= 0) & (minutiae[:, :2] < np.subtract(size, 1))).all(1)]
    cells = tuple((minutiae[:, 1::-1] * np.divide(skin.shape, size[::-1])).astype(int).T)

    def enlarge(values: np.ndarray) -> np.ndarray:
        return cv2.resize(values.astype(np.float32), size)

    depths = [_look_up(sheet.depth, skin - sheet.origin, STEP, -500) for sheet in sheets]
    contact = _contact(rng, pressing, skin, depths, cells)
    ridges, creases = np.zeros((2, *size[::-1]), np.float32)
    for sheet, depth in zip(sheets, depths, strict=True):
        own = skin - sheet.origin
        places = enlarge(own.real), enlarge(own.imag)
        here = enlarge(depth >= np.max(depths, 0)) if len(sheets) > 1 else 1
        ridges += here * cv2.remap(sheet.pattern, places[0] / 2 - 0.25, places[1] / 2 - 0.25, cv2.INTER_LINEAR)
        creases += here * cv2.remap(sheet.creases, *places, cv2.INTER_LINEAR)

    ink = _ink(rng, ridges, creases, skin, contact, enlarge)
    backdrop = clutter.surface if pressing.kind == "latent" else clutter.smudges
    under = cv2.resize(backdrop(rng, (size[1] // 2, size[0] // 2)).astype(np.float32), size)
    light = (1 - under * enlarge(1 - 0.35 * contact) - enlarge(0.07 * contact)) * (1 - ink)
    light = cv2.GaussianBlur(light, (0, 0), rng.uniform(0.6, 1.0))
    light += rng.uniform(0.008, 0.03) * rng.standard_normal(light.shape, np.float32)
    image = (light.clip(0, 1) * 255).astype(np.uint8)
    mask = enlarge(contact) > 0.5
    if pressing.kind == "palm":  # the platen ends short of the frame
        top, bottom, left, right = rng.integers(0, 170, 4) * (rng.random(4) < 0.35)
        for part in np.s_[:top], np.s_[size[1] - bottom :], np.s_[:, :left], np.s_[:, size[0] - right :]:
            image[part], mask[part] = 255, False
    touching = mask[tuple(minutiae[:, 1::-1].round().astype(int).T)]
    return Impression(image, pressing.pose, mask, minutiae[touching], ridges)


def _look_up(values: np.ndarray, places: np.ndarray, step: int, outside: float) -> np.ndarray:
    x, y = (np.ascontiguousarray(part / step - 0.5, np.float32) for part in (places.real, places.imag))
    return cv2.remap(values, x, y, cv2.INTER_LINEAR, borderValue=outside)


def _contact(
    rng: np.random.Generator,
    pressing: Pressing,
    skin: np.ndarray,
    depths: list[np.ndarray],
    cells: tuple[np.ndarray, ...],
) -> np.ndarray:
    """From 0 to 1, on the coarse grid."""
    ragged = 32 * smooth_noise(rng, skin.shape, 35) + 9 * smooth_noise(rng, skin.shape, 8)
    depth = np.minimum(depths[0] - rng.uniform(-10, 70), hollow(rng, skin))
    if pressing.kind == "latent":
        offset = (skin - pressing.aim) * np.exp(2j * np.pi * rng.random())
        reach = np.maximum(np.hypot(offset.real * 0.85, offset.imag * 1.15) + 0.5 * ragged, -4 * depths[0])
        count = rng.integers(LATENT_MINUTIAE[0] + 1, LATENT_MINUTIAE[1])
        return ramp((np.sort(reach[cells])[: count + 1][-2:].mean() - reach) / 30)
    if pressing.kind == "writer":
        depth = (1 - np.hypot((skin.real - pressing.aim.real) / 290, (skin.imag - 100) / 800)) * 290
    elif pressing.kind == "upper":
        depth = np.minimum(depth, rng.uniform(-250, 100) - skin.imag)
    elif pressing.kind == "lower":
        depth = np.minimum(depth, skin.imag + rng.uniform(350, 800))
    elif rng.random() < 0.25:  # the hand is tilted, and one side lifts
        depth = np.minimum(depth, rng.uniform(400, 800) - (skin * np.exp(2j * np.pi * rng.random())).real)
    depth = np.max([depth + ragged, *(finger + 0.4 * ragged for finger in depths[1:])], 0)
    return ramp(depth / rng.uniform(25, 70))


def _ink(
    rng: np.random.Generator,
    ridges: np.ndarray,
    creases: np.ndarray,
    skin: np.ndarray,
    contact: np.ndarray,
    enlarge: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """Darkness from 0 to 1. Pressure widens ridges; dry skin breaks them into dots; sweat blots them."""
    shape, coarse = ridges.shape, skin.shape
    thenar = np.exp(-(np.abs(skin - (560 + 480j)) ** 2) / (2 * 380**2))
    pressure = rng.normal(0, 0.2) + 0.22 * smooth_noise(rng, coarse, 40) + 0.1 * smooth_noise(rng, coarse, 9)
    dryness = ramp(rng.normal(DRYNESS, 0.13) + 0.3 * smooth_noise(rng, coarse, 32) + 0.4 * thenar)
    grain = 0.8 * smooth_noise(rng, shape, 4.5) + 0.5 * smooth_noise(rng, shape, 11)
    height = ridges * enlarge(1 - 0.62 * dryness) + grain * enlarge(0.25 + 0.4 * dryness)
    height += enlarge(pressure - 0.3 * dryness - 0.9 * (1 - contact))
    darkness = rng.uniform(0.45, 0.8) * (1 + 0.22 * smooth_noise(rng, coarse, 28) + 0.5 * pressure - 0.3 * dryness)
    open_creases = 1 - cv2.GaussianBlur(creases, (0, 0), 1.2) * enlarge((1 - 0.5 * pressure) / 235)
    return ramp(height * 0.8) * enlarge(darkness.clip(0.12, 0.95) * contact**0.5) * open_creases.clip(0, 1)
