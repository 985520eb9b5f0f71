"""From ridges to minutiae."""

import cv2
import numpy as np

from thenar.extraction.minutiae._skeleton import thin
from thenar.extraction.minutiae.candidates import read_minutiae, without_artefacts
from thenar.extraction.minutiae.enhancement import binarise, enhance
from thenar.extraction.minutiae.placement import place
from thenar.extraction.minutiae.quality import cues, qualities
from thenar.extraction.minutiae.sampling import sample
from thenar.extraction.ridges.analysis import Ridges
from thenar.model.parameters import DEFAULTS, Parameters
from thenar.model.template import BLOCK

BORDER = 4  # px inside the mask
FRAME = 10  # px inside the image, whose edge ends every ridge


def find_minutiae(ridges: Ridges, parameters: Parameters = DEFAULTS) -> np.ndarray:
    """Rows of x, y, direction, kind and quality."""
    rows, cue_rows = find_candidates(ridges, parameters)
    quality = qualities(cue_rows)
    return np.column_stack([rows, quality])[quality >= parameters.min_minutia_quality]


def find_candidates(ridges: Ridges, parameters: Parameters) -> tuple[np.ndarray, np.ndarray]:
    """Rows of x, y, direction and kind, and the cues to their quality."""
    enhanced, field = enhance(ridges, parameters)
    rows = read_minutiae(thin(binarise(enhanced)))
    depth = BLOCK * (cv2.distanceTransform(np.pad(ridges.mask, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1] - 0.5)
    framed = ((rows[:, :2] > FRAME) & (rows[:, :2] < np.subtract(ridges.size, FRAME))).all(1)
    rows = rows[framed & (sample(depth, rows, BLOCK) > BORDER)]
    period = sample(ridges.period, rows, BLOCK)
    rows = place(rows, sample(field, rows, 8), period)
    rows = rows[without_artefacts(rows, period)]
    return rows, cues(rows, ridges, enhanced, field, depth)
