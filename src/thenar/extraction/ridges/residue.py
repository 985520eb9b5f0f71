"""Telling a print from the residue that an earlier one left on the platen. All is by block."""

from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur

STRONGEST = 60  # blocks, whose strength is surely that of the print; residue may cover more of the image than it does
FAINT, PALE, FIRM = 0.3, 0.55, 0.65  # of the print's strength
FRINGE = 2  # blocks; any print fades over this distance at its edge
LEAST_WITHIN = 0.6  # the share of a hollow that lies within the print
MUCH_RESIDUE = 0.15  # of the print's area; with so much beside it, some will show through its gaps too
LEAST_PALE = 80  # blocks; a smaller pale area holds too few minutiae to match by
AS_FAINT = 1.7  # times the strength of that residue
UNBROKEN, BROKEN = 0.6, 0.1  # the quality where ridges seem to run on into a faint area, and where they surely do not
CREST = 1.4  # of a ridge, in amplitudes beyond the mean tone


class _Weak(NamedTuple):
    """The part of a mask that is weaker than some limit, or cut off from the print by such a part."""

    blocks: np.ndarray
    pressed: np.ndarray  # the rest of the mask
    beside: list[np.ndarray]  # its areas that are more than a fringe, and lie outside the rest
    within: list[np.ndarray]  # and inside it


def find_residue(mask: np.ndarray, quality: np.ndarray, amplitude: np.ndarray, brightness: np.ndarray) -> np.ndarray:
    """The blocks of the mask that are far fainter than the print, unless they are a hollow in it.

    `amplitude` and `brightness` are in grey levels.
    """
    strength = _strength(mask, amplitude, brightness)
    firm = mask & (strength >= FIRM)
    faint = _weak_part(mask, _joined_to(firm, mask & (strength >= FAINT)))
    pale = _weak_part(mask, _joined_to(firm, mask & (strength >= PALE)))
    residue = _spread(_faint_residue(faint, strength, quality), faint) | _spread(_pale_residue(pale, quality), pale)
    return mask & ~_joined_to(firm, mask & ~residue)


def _strength(mask: np.ndarray, amplitude: np.ndarray, brightness: np.ndarray) -> np.ndarray:
    """As a share of the print's. Ridges are faint also where ink fills the valleys, so the ink's depth counts too."""
    ground = 255 if mask.all() else np.median(brightness[~mask])
    darkness = ground - brightness
    polarity = np.sign((darkness * amplitude)[mask].sum())
    depth = (polarity * darkness).clip(0) + CREST * amplitude
    strength = blur(np.sqrt(amplitude * depth) * mask, 0.8) / (blur(mask.astype(np.float32), 0.8) + 1e-6)
    ordered = np.sort(strength[mask])
    strongest = ordered[-min(STRONGEST, len(ordered) // 4 + 1)]
    return (strength + 1e-6) / (np.median(ordered[ordered >= PALE * strongest]) + 1e-6)


def _weak_part(mask: np.ndarray, pressed: np.ndarray) -> _Weak:
    weak = _Weak(mask & ~pressed, pressed, [], [])
    broad = _grown(~_grown(~weak.blocks, FRINGE), FRINGE)
    count, labels = _areas(broad | (weak.blocks & ~_grown(pressed, 2 * FRINGE)))
    hull = _hull(pressed)
    for label in range(1, count):
        area = labels == label
        side = weak.within if hull[area].mean() >= LEAST_WITHIN else weak.beside
        side.append(area)
    return weak


def _faint_residue(faint: _Weak, strength: np.ndarray, quality: np.ndarray) -> list[np.ndarray]:
    """All that lies beside the print, and what shows through a gap in it."""
    beside = np.any(faint.beside, 0)
    suspect = AS_FAINT * np.median(strength[beside]) if beside.sum() > MUCH_RESIDUE * faint.pressed.sum() else 0

    def is_hollow(area: np.ndarray) -> bool:
        needed = UNBROKEN if np.median(strength[area]) < suspect else BROKEN
        return _joining(area, faint.pressed, quality) >= needed

    return faint.beside + [area for area in faint.within if not is_hollow(area)]


def _pale_residue(pale: _Weak, quality: np.ndarray) -> list[np.ndarray]:
    """Beside a print that is faint itself, residue is only pale. It is large, and the print's ridges end at it."""
    least = max(LEAST_PALE, MUCH_RESIDUE * pale.pressed.sum())
    return [area for area in pale.beside if area.sum() >= least and _joining(area, pale.pressed, quality) < UNBROKEN]


def _spread(areas: list[np.ndarray], weak: _Weak) -> np.ndarray:
    """The areas, with their fringes."""
    return weak.blocks & _grown(np.any([np.zeros_like(weak.blocks), *areas], 0), FRINGE)


def _hull(mask: np.ndarray) -> np.ndarray:
    corners = cv2.convexHull(cv2.findNonZero(mask.view(np.uint8)))
    return cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), corners, 1).view(bool)


def _joining(area: np.ndarray, pressed: np.ndarray, quality: np.ndarray) -> float:
    """The quality of the worst ridges between a faint area and the print, as it is along most of their border."""
    border = _grown(area, 1) & ~area & _grown(pressed, FRINGE)
    return float(np.median(cv2.erode(quality, _disc(FRINGE))[border])) if border.any() else 0


def _joined_to(seeds: np.ndarray, mask: np.ndarray) -> np.ndarray:
    _, labels = _areas(mask)
    return mask & np.isin(labels, labels[seeds])


def _areas(mask: np.ndarray) -> tuple[int, np.ndarray]:
    """The number of labels, with the background's 0, and each block's."""
    return cv2.connectedComponents(mask.view(np.uint8), connectivity=4)


def _grown(mask: np.ndarray, blocks: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), _disc(blocks)).view(bool)


def _disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
