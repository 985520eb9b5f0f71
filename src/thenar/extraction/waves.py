"""From the clean ridge pattern to the waves that a template keeps."""

import cv2
import numpy as np

from thenar.extraction.minutiae.enhancement import Pattern
from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import FINE
from thenar.extraction.ridges.fields import as_field, as_pairs, gradients
from thenar.model.template import BLOCK
from thenar.model.waves import LEAST_CELL, Waves

CLARITIES = (0.25, 0.6, 0.88)  # the reader's confidence from which a cell is poor, fair and clear
MOST_BYTES = 44_000  # for a template's waves and minutiae together
BYTES_A_CELL, BYTES_A_ROW, BYTES_A_MINUTIA = 2, 4, 8
LEAST_BYTES = 20_000  # for the waves, however many minutiae there are


def describe_waves(ridges: Ridges, pattern: Pattern, minutiae: int) -> Waves:
    """The finest grid of waves that fits beside this many minutiae."""
    cell = _cell_size(ridges.mask, max(MOST_BYTES - BYTES_A_MINUTIA * minutiae, LEAST_BYTES))
    columns, rows = (-(-side // cell) for side in ridges.size)
    centres = (np.indices((rows, columns), np.float32)[::-1].transpose(1, 2, 0) + 0.5) * cell

    def at_centres(values: np.ndarray, step: int, smoothing: int = cv2.INTER_LINEAR) -> np.ndarray:
        return cv2.remap(values, centres / step - 0.5, None, smoothing, borderMode=cv2.BORDER_REPLICATE)

    normal = np.angle(as_field(at_centres(as_pairs(pattern.field), FINE))) / 2 + np.pi / 2
    period = at_centres(ridges.period.astype(np.float32), BLOCK)
    height, rightward, downward = (
        at_centres(values, 2, cv2.INTER_CUBIC) for values in (pattern.heights, *gradients(pattern.heights))
    )
    # A wave of cos(phase) has a slope of -omega sin(phase), and a central difference sees sin(omega) for omega.
    slope = rightward * np.cos(normal) - downward * np.sin(normal)
    phase = np.arctan2(-slope / np.sin(4 * np.pi / period), height)
    inside = at_centres(ridges.mask.astype(np.float32), BLOCK, cv2.INTER_NEAREST) > 0
    clarity = np.digitize(at_centres(ridges.reading.confidence, FINE), CLARITIES) * inside
    return Waves.encode(cell, phase, normal, period, clarity)


def _cell_size(mask: np.ndarray, budget: int) -> int:
    """A template keeps each row from its first ridges to its last."""
    spans = mask.shape[1] - mask.argmax(1) - mask[:, ::-1].argmax(1)
    area = BLOCK**2 * spans[mask.any(1)].sum()
    cell = LEAST_CELL
    while BYTES_A_CELL * area / cell**2 + BYTES_A_ROW * len(mask) * BLOCK / cell > budget:
        cell += 1
    return cell
