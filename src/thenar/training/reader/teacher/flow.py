"""Ridge orientation and period, from the waves that agree with their neighbours."""

import numpy as np

from thenar.extraction.ridges.band import blur
from thenar.extraction.ridges.fields import blur_field, unit
from thenar.training.reader.teacher._waves import choose_waves

STRENGTH_WEIGHT = 0.45  # of a wave's log strength, where a neighbour that disagrees costs 1
TOLERANCE = 0.09  # neighbouring waves half disagree when they differ by its root, relative to their length
ROUNDS = 3


def ridge_flow(waves: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each block's orientation, its period in px, and how strongly and consistently its wave shows."""
    costs = np.float32(-STRENGTH_WEIGHT) * np.log(waves[..., 2] + np.float32(0.02))
    chosen = choose_waves(waves, costs, TOLERANCE, ROUNDS).argmin(-1)
    fx, fy, strength = np.moveaxis(np.take_along_axis(waves, chosen[..., None, None], 2)[:, :, 0], -1, 0)
    field, frequency = unit((fy + 1j * fx) ** 2), np.hypot(fx, fy)

    # A block counts as far as its wave is strong and like those around it.
    around = unit(blur_field(field * strength, 1.2))
    usual = _spread(frequency, strength, 2.0)
    likeness = ((field * around.conj()).real.clip(0) ** 2) * np.exp(
        -(((frequency - usual) / (0.25 * usual + 1e-6)) ** 2)
    )
    weight = (strength * likeness) ** 2.5
    votes = field * weight
    field = unit(blur_field(votes, 0.85) + 0.05 * blur_field(votes, 2.0) + 1e-3 * blur_field(votes, 5.0))
    period = 1 / _spread(frequency, weight, 2.2).clip(1 / 17, 1 / 5.5)
    return field, period, strength * likeness


def _spread(values: np.ndarray, weight: np.ndarray, sigma: float) -> np.ndarray:
    """The weighted mean nearby, or farther off where nothing near has weight."""
    near, far = (blur(np.dstack([values * weight, weight]), scale) for scale in (sigma, 4 * sigma))
    total = near + 0.03 * far
    return total[..., 0] / (total[..., 1] + 1e-12)
