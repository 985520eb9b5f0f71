"""First readings of real prints, for their mates to correct."""

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes

from thenar.extraction.minutiae.enhancement import enhance
from thenar.extraction.minutiae.finding import find_candidates
from thenar.extraction.ridges.analysis import analyse
from thenar.extraction.ridges.band import CELL, blur, halve, shrink
from thenar.extraction.ridges.fields import as_field, as_pairs
from thenar.extraction.ridges.marks import mean_of, read_turned
from thenar.extraction.ridges.network import Network, Reading
from thenar.model.parameters import DEFAULTS
from thenar.model.template import Template
from thenar.training.reader.lessons import Draft, even
from thenar.training.reader.teacher.filters import read_with_filters

READER_WEIGHT = 1.3  # against 1 for the filters at their best
POOR, GOOD = 0.12, 0.42  # the filters' quality
SOME_SKIN, SURE = 0.3, 0.6  # the reader's chance of skin, and its quality
MOST_DOUBTED = 0.15  # of the blocks that the filters find clear


class ThoroughNetwork(Network):
    """Reads from all sides, so that the pupil learns what those readings agree on."""

    def read(self, view: np.ndarray) -> Reading:
        once = super().read
        return mean_of([read_turned(once, view, turn, flip) for flip in (False, True) for turn in (0, 90, 180, 270)])


def bare_ground(image: np.ndarray, pupil: Network) -> np.ndarray:
    """The light of a mark's surface at half resolution, from 0 to 1, with the mark and its fringe blurred away."""
    half = halve(image)
    skin = analyse(image, mark=True, network=pupil).mask.astype(np.float32)
    covered = cv2.resize(blur(cv2.dilate(skin, np.ones((5, 5))), 0.7), half.shape[::-1])
    return (half + covered * (blur(half, 4) - half)) / 255


def draft(image: np.ndarray, pupil: Network | None) -> Draft | None:
    """By the filters, and by the reader as far as it has been taught.

    None where the filters find no ridges, or the reader doubts clear ones, which it would then learn to refuse.
    """
    filtered = read_with_filters(image)
    if not filtered.mask.any():
        return None
    size = image.shape[1], image.shape[0]
    pattern, mask = filtered.pattern.heights, filtered.mask
    minutiae = find_candidates(filtered.pattern, mask, filtered.period, size)
    if pupil:
        ridges = analyse(image, network=pupil)
        # The filters follow creases and lettering, so they yield where the reader sees another flow, or no skin.
        agreement = (as_field(shrink(as_pairs(ridges.reading.flow), 2)) * filtered.field.conj()).real
        weight = ((filtered.quality - POOR) / (GOOD - POOR)).clip(0, 1) * (1 + 2 * agreement).clip(0, 1) * mask
        pattern = even(pattern) * cv2.resize(weight, pattern.shape[::-1]) + READER_WEIGHT * ridges.reading.pattern
        on_skin = binary_fill_holes(shrink(ridges.reading.skin, 2) > SOME_SKIN)
        clear = mask & (filtered.quality > GOOD)
        if (clear & ~on_skin).sum() > MOST_DOUBTED * clear.sum():
            return None
        mask = (mask & on_skin) | (ridges.mask & (ridges.quality > SURE))
        minutiae = find_candidates(enhance(ridges, DEFAULTS), mask, ridges.period, size)
    template = Template.assemble(minutiae, mask, None, size=size)
    return Draft(image, template, pattern, np.kron(mask, np.ones((CELL, CELL), bool)))
