"""From a clean ridge pattern to minutiae."""

from dataclasses import replace

import numpy as np

from thenar.extraction.minutiae._skeleton import thin
from thenar.extraction.minutiae.candidates import read_minutiae, without_artefacts
from thenar.extraction.minutiae.consensus import consensus
from thenar.extraction.minutiae.enhancement import Pattern, binarise, enhance
from thenar.extraction.minutiae.placement import place
from thenar.extraction.minutiae.quality import MARK_WEIGHTS, WEIGHTS, cues, logit, qualities
from thenar.extraction.minutiae.sampling import depth_in, sample
from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import FINE
from thenar.model.minutiae import Minutiae
from thenar.model.parameters import Parameters
from thenar.model.template import BLOCK

MARK_LENIENCE = 0.55  # of the least quality; a mark has few minutiae to spare
BORDER = 4  # px inside the mask
FRAME = 10  # px inside the image, whose edge ends every ridge


def find_minutiae(ridges: Ridges, pattern: Pattern, parameters: Parameters) -> Minutiae:
    found, cue_values = candidates_with_cues(ridges, pattern, parameters)
    is_mark = bool(ridges.readings)
    rated = replace(found, quality=qualities(cue_values, MARK_WEIGHTS if is_mark else WEIGHTS))
    return rated[rated.quality >= parameters.min_minutia_quality * (MARK_LENIENCE if is_mark else 1)]


def candidates_with_cues(
    ridges: Ridges, pattern: Pattern, parameters: Parameters
) -> tuple[Minutiae, dict[str, np.ndarray]]:
    """A mark's are those that its readings agree on."""

    def candidates(of: Pattern) -> Minutiae:
        return find_candidates(of, ridges.mask, ridges.period, ridges.size)

    found = candidates(pattern)
    if not ridges.readings:
        return found, cues(found, ridges, pattern)
    of_each = [candidates(enhance(replace(ridges, reading=reading), parameters)) for reading in ridges.readings]
    found, shown = consensus(found, of_each)
    values = cues(found, ridges, pattern)
    return found, values | {"as_print": logit(values, WEIGHTS), "shown": shown}


def find_candidates(pattern: Pattern, mask: np.ndarray, periods: np.ndarray, size: tuple[int, int]) -> Minutiae:
    """Every minutia of the pattern within the mask, with no quality yet."""
    traced = read_minutiae(skeleton_of(pattern))
    framed = ((traced.xy > FRAME) & (traced.xy < np.subtract(size, FRAME))).all(1)
    inside = traced[framed & (depth_in(mask, traced) > BORDER)]
    period = sample(periods, inside, BLOCK)
    placed = place(inside, sample(pattern.field, inside, FINE), period)
    return placed[without_artefacts(placed, period)]


def skeleton_of(pattern: Pattern) -> np.ndarray:
    return thin(binarise(pattern.heights))
