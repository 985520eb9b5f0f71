"""What lies on the platen or the surface besides the print. Values are darkness, from 0 to 1."""

import cv2
import numpy as np

from thenar.extraction.minutiae.gabor import kernel_choice
from thenar.synthesis.noise import ramp, smooth_noise
from thenar.synthesis.skin import grow_ridges


def smudges(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Grease, wipe marks and the ghosts of earlier prints, at half resolution."""
    dirt = rng.uniform(0, 1)
    grease = ramp(0.7 * smooth_noise(rng, shape, 230) + 0.2 * smooth_noise(rng, shape, 40) + 1.2 * dirt - 1)
    side = max(shape)
    streaks = cv2.resize(rng.standard_normal((side // 3, side // 50 + 2), np.float32), (side, side))
    texture = np.where(smooth_noise(rng, shape, 200) > 0, _scramble(rng, 0.6 * streaks, shape), _ghost(rng, shape))
    return rng.uniform(0.02, 0.14) + grease * (rng.uniform(0.15, 0.4) + 0.07 * texture)


def surface(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Ruled lines, lettering and another mark, around and under a latent mark, at half resolution."""
    marks = np.zeros(shape, np.uint8)
    for _ in range(rng.integers(2, 9)):
        x0, y0, x1, y1 = rng.integers(-50, max(shape) + 50, 4).tolist()
        cv2.line(marks, (x0, y0), (x1, y1), int(rng.integers(40, 160)), int(rng.integers(1, 4)))
    for _ in range(rng.integers(0, 4)):
        text = "".join(map(chr, rng.integers(65, 91, 7)))
        cv2.putText(marks, text, rng.integers(0, max(shape), 2).tolist(), 0, rng.uniform(0.7, 1.6), 110, 2)
    other = ramp(smooth_noise(rng, shape, 120) - 0.7) * ramp(_ghost(rng, shape))
    return (
        0.2
        + 0.05 * smooth_noise(rng, shape, 25)
        + 0.05 * smooth_noise(rng, shape, 2)
        + marks / np.float32(400)
        + 0.25 * other
    )


def _ghost(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Somebody else's ridges. They are new each time, so that they tie no two prints together."""
    field = np.exp(1.2j * smooth_noise(rng, (16, 16), 5) + 2j * np.pi * rng.random())
    choice = kernel_choice(field, np.full(field.shape, rng.uniform(8.5, 12)), np.ones((512, 512), bool))
    return _scramble(rng, grow_ridges(rng, choice, 4), shape)


def _scramble(rng: np.random.Generator, texture: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    turn = cv2.getRotationMatrix2D((shape[1] / 2, shape[0] / 2), rng.uniform(0, 360), 1)
    turn[:, 2] += rng.uniform(-400, 400, 2)
    return cv2.warpAffine(texture, turn, shape[::-1], borderMode=cv2.BORDER_WRAP)
