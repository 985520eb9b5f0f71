"""From a colour image to the mix of its channels in which the ridges are clearest."""

import cv2
import numpy as np

from thenar.extraction.resolution import SCALES, Glance, glance, rescale
from thenar.extraction.ridges.analysis import LITTLE_SKIN
from thenar.extraction.ridges.band import CELL, blur, halve
from thenar.formats.images import as_grey
from thenar.model.template import PPI

CLEAR_QUALITY, CLEAR_CONTRAST = 0.85, 5  # and grey levels; a print with both in plain grey is read in that
LEAST_GAIN = 1.1  # times the sure skin of plain grey
SHADING = 2.1  # half-resolution px; the blur that is taken away


def clearest_mix(colour: np.ndarray, ppi: float | None, outline: np.ndarray | None) -> np.ndarray | None:
    """A weight for each of red, green and blue, or None where plain grey will do.

    The reader is the judge, since a coloured ground can be more regular than any ridges.
    """
    scales = (PPI / ppi,) if ppi else SCALES
    plain = glance(as_grey(colour), scales, outline)
    if plain and _is_clear(plain):
        return None
    scales = (plain.scale,) if plain else scales

    def tried(weights: np.ndarray) -> list[tuple[Glance, np.ndarray]]:
        seen = glance(mixed(colour, weights), scales, outline)
        return [(seen, weights)] if seen else []

    detail = _detail(colour, scales[len(scales) // 2 - 1])
    if outline is not None:
        detail = detail[cv2.resize(outline, detail.shape[1::-1]) > 0]
    axes = np.linalg.eigh(np.cov(detail.reshape(-1, 3), rowvar=False))[1].T
    found = [each for axis in axes for each in tried(axis)]
    if not found and not plain:
        return None
    best = max([seen for seen, _ in found] + ([plain] if plain else []), key=lambda seen: seen.sure_skin)
    scales = (best.scale,)
    found += tried(_fitted_to(best, colour))
    better = [each for each in found if not plain or each[0].sure_skin >= LEAST_GAIN * plain.sure_skin]
    if not better:
        return None
    best, weights = max(better, key=lambda each: each[0].sure_skin)
    return weights if _ink_is_dark(best, weights) else -weights


def mixed(colour: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """8-bit grey, with the weights scaled so that no colour is clipped."""
    weights = weights / np.abs(weights).sum()
    return cv2.transform(colour, np.append(weights, -255 * weights.clip(max=0).sum())[None])


def _is_clear(seen: Glance) -> bool:
    ridges = seen.ridges
    sure = ridges.quality[ridges.mask].mean() >= CLEAR_QUALITY
    return bool(sure and ridges.mask.sum() >= LITTLE_SKIN and ridges.typical_contrast >= CLEAR_CONTRAST)


def _detail(colour: np.ndarray, scale: float) -> np.ndarray:
    """What lies near the ridge frequency in each channel, at half resolution."""
    half = halve(rescale(colour, scale))
    return blur(half, SHADING) - half


def _fitted_to(seen: Glance, colour: np.ndarray) -> np.ndarray:
    """The weights that best give the pattern that was read. They cancel a ground as far as its colour allows."""
    skin = seen.ridges.mask.repeat(CELL, 0).repeat(CELL, 1)
    return np.linalg.lstsq(_detail(colour, seen.scale)[skin], seen.ridges.reading.pattern[skin])[0].astype(float)


def _ink_is_dark(seen: Glance, weights: np.ndarray) -> bool:
    """Whether the skin is darker than its ground. With no ground in view, the mix should rise with the light."""
    tones, skin = seen.ridges.brightness, seen.ridges.mask
    return bool(weights.sum() > 0 if skin.all() else tones[skin].mean() < np.median(tones[~skin]))
