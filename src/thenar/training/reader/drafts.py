"""First readings of real prints, for their mates to correct."""

import cv2
import numpy as np
from scipy.ndimage import binary_fill_holes

from thenar.extraction.minutiae.finding import find_candidates
from thenar.extraction.ridges.analysis import analyse
from thenar.extraction.ridges.band import CELL, shrink
from thenar.extraction.ridges.fields import as_field, as_pairs
from thenar.extraction.ridges.network import Network
from thenar.model.template import Template
from thenar.training.reader.lessons import Draft, even
from thenar.training.reader.teacher.filters import read_with_filters

READER_WEIGHT = 1.3  # against 1 for the filters at their best
POOR, GOOD = 0.12, 0.42  # the filters' quality
SOME_SKIN, SURE = 0.3, 0.6  # the reader's chance of skin, and its quality


def draft(image: np.ndarray, pupil: Network | None) -> Draft | None:
    """By the filters, and by the reader as far as it has been taught. None where the filters find no ridges."""
    filtered = read_with_filters(image)
    if not filtered.mask.any():
        return None
    size = image.shape[1], image.shape[0]
    minutiae = find_candidates(filtered.pattern, filtered.mask, filtered.period, size)
    template = Template.assemble(minutiae, filtered.mask, None, size=size)
    pattern, mask = filtered.pattern.heights, filtered.mask
    if pupil:
        ridges = analyse(image, network=pupil)
        # The filters follow creases and lettering, so they yield where the reader sees another flow, or no skin.
        agreement = (as_field(shrink(as_pairs(ridges.reading.flow), 2)) * filtered.field.conj()).real
        weight = ((filtered.quality - POOR) / (GOOD - POOR)).clip(0, 1) * (1 + 2 * agreement).clip(0, 1) * mask
        pattern = even(pattern) * cv2.resize(weight, pattern.shape[::-1]) + READER_WEIGHT * ridges.reading.pattern
        on_skin = binary_fill_holes(shrink(ridges.reading.skin, 2) > SOME_SKIN)
        mask = (mask & on_skin) | (ridges.mask & (ridges.quality > SURE))
    return Draft(image, template, pattern, np.kron(mask, np.ones((CELL, CELL), bool)))
