"""A quality for each minutia: the chance, in percent, that another impression shows it too."""

import numpy as np

from thenar.extraction.minutiae.enhancement import Pattern
from thenar.extraction.minutiae.neighbours import nearest
from thenar.extraction.minutiae.sampling import depth_in, sample
from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import FINE, blur, shrink
from thenar.model.minutiae import Minutiae
from thenar.model.template import BLOCK

CLOSE, NEAR, AROUND = 5, 12, 32  # px over which a cue is averaged
NEIGHBOURS, NEIGHBOURHOOD, CROWD = 6, 60, 18  # how many count, within how many px, and mostly within how many

# Logistic regression on the cues of these names; bench/fitting/quality.py fits it.
WEIGHTS = {
    "base": -4.66,
    "confidence": 0.6,
    "confidence_around": 1.16,
    "skin": 0.48,
    "sure_flow": 0.17,
    "borne_out": 1.01,
    "borne_out_near": -0.86,
    "height": 0.23,
    "height_near": 1.96,
    "local_contrast": 0.18,
    "relative_contrast": 0.69,
    "at_edge": 0.44,
    "like_neighbours": 0.3,
    "opposed_neighbours": -0.23,
    "touching": -4.54,
    "odd_period": -0.26,
}
# For a mark, on that regression's logit and the share of the mark's readings that show the minutia.
MARK_WEIGHTS = {"base": -0.92, "as_print": 0.75, "shown": 1.12}


def cues(minutiae: Minutiae, ridges: Ridges, pattern: Pattern) -> dict[str, np.ndarray]:
    """A value for each minutia, under each name in WEIGHTS."""

    def mean(values: np.ndarray, px: float) -> np.ndarray:
        return sample(blur(values, px / FINE), minutiae, FINE)

    reading = ridges.reading
    power = shrink(pattern.heights**2, FINE // 2)
    fit = shrink(pattern.heights * ridges.band, FINE // 2)
    contrast = shrink(ridges.contrast, FINE // 2)
    height, height_near = np.sqrt(mean(power, CLOSE) + 1e-4), np.sqrt(mean(power, NEAR) + 1e-4)

    distances, neighbours = nearest(minutiae.xy, NEIGHBOURS, NEIGHBOURHOOD)
    alike = np.cos(minutiae.direction[neighbours] - minutiae.direction[:, None]) > 0
    crowding = np.exp(-0.5 * (distances / CROWD) ** 2)
    usual_period = sample(blur(ridges.period, 3), minutiae, BLOCK)
    return {
        "base": np.ones(len(minutiae)),
        "confidence": sample(reading.confidence, minutiae, FINE),
        "confidence_around": mean(reading.confidence, AROUND),
        "skin": mean(reading.skin, NEAR),
        "sure_flow": sample(np.abs(reading.flow), minutiae, FINE),
        "borne_out": mean(fit, CLOSE) / height,  # by the image
        "borne_out_near": mean(fit, NEAR) / height_near,
        "height": height,
        "height_near": height_near,
        "local_contrast": np.log((mean(contrast, CLOSE) + 1) / (mean(contrast, AROUND) + 1)),  # low in a crease
        "relative_contrast": np.log((mean(contrast, NEAR) + 1) / (ridges.typical_contrast + 1)).clip(-2, 0),
        "at_edge": np.exp(-depth_in(ridges.mask, minutiae) / 20),
        "like_neighbours": (crowding * alike).sum(1),
        "opposed_neighbours": (crowding * ~alike).sum(1),
        "touching": np.exp(-distances[:, 0] / 8),
        "odd_period": np.abs(np.log(usual_period / sample(ridges.period, minutiae, BLOCK))),
    }


def logit(cue_values: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    return np.sum([weight * cue_values[name] for name, weight in weights.items()], 0)


def qualities(cue_values: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    return (100 / (1 + np.exp(-logit(cue_values, weights)))).round().clip(1, 100)
