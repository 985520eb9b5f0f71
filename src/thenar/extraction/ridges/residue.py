"""Telling a print from the residue that an earlier one left on the platen. All is by block."""

import cv2
import numpy as np
from scipy import ndimage

from thenar.extraction.ridges.band import blur

STRONGEST = 60  # blocks, whose amplitude is surely that of the print; residue may cover more of the image than it does
FAINT, FIRM = 0.35, 0.6  # of the print's amplitude
FRINGE = 2  # blocks; any print fades over this distance at its edge
LEAST_WITHIN = 0.6  # the share of a hollow that lies within the print
MUCH_RESIDUE = 0.15  # of the print's area; with so much beside it, some will show through its gaps too
AS_FAINT = 1.7  # times the amplitude of that residue
UNBROKEN, BROKEN = 0.6, 0.1  # the quality where ridges seem to run on into a faint area, and where they surely do not


def find_residue(mask: np.ndarray, quality: np.ndarray, amplitude: np.ndarray, brightness: np.ndarray) -> np.ndarray:
    """The blocks of the mask that are far fainter than the print, unless they are a hollow in it.

    `amplitude` and `brightness` are in grey levels.
    """
    amplitude = blur(amplitude * mask, 0.8) / (blur(mask.astype(np.float32), 0.8) + 1e-6)
    ordered = np.sort(amplitude[mask])
    strongest = ordered[-min(STRONGEST, len(ordered) // 4 + 1)]
    usual = np.median(ordered[ordered >= FAINT * strongest])
    firm = mask & (amplitude >= FIRM * usual)
    pressed = _joined_to(firm, mask & (amplitude >= FAINT * usual))
    faint = mask & ~pressed

    areas, count = ndimage.label(_grown(~_grown(~faint, FRINGE), FRINGE))
    labels = np.arange(1, count + 1)
    within = ndimage.mean(_hull(pressed) | _over_inked(brightness, mask, firm), areas, labels) >= LEAST_WITHIN
    beside = np.isin(areas, labels[~within])
    suspect = AS_FAINT * np.median(amplitude[beside]) if beside.sum() > MUCH_RESIDUE * pressed.sum() else 0
    residue = beside
    for label in labels[within]:
        area = areas == label
        needed = UNBROKEN if np.median(amplitude[area]) < suspect else BROKEN
        if _joining(area, pressed, quality) < needed:
            residue = residue | area
    return mask & ~_joined_to(firm, mask & ~(_grown(residue, FRINGE) & faint))


def _over_inked(brightness: np.ndarray, mask: np.ndarray, firm: np.ndarray) -> np.ndarray:
    """Ridges are faint also where ink fills the valleys. That is farther in tone from the ground than the print is."""
    tone = np.median(brightness[firm])
    ground = 255 if mask.all() else np.median(brightness[~mask])
    return (brightness - tone) * (ground - tone) < 0


def _hull(mask: np.ndarray) -> np.ndarray:
    corners = cv2.convexHull(cv2.findNonZero(mask.view(np.uint8)))
    return cv2.fillConvexPoly(np.zeros(mask.shape, np.uint8), corners, 1).view(bool)


def _joining(area: np.ndarray, pressed: np.ndarray, quality: np.ndarray) -> float:
    """The quality of the worst ridges between a faint area and the print, as it is along most of their border."""
    border = _grown(area, 1) & ~area & _grown(pressed, FRINGE)
    return float(np.median(cv2.erode(quality, _disc(FRINGE))[border])) if border.any() else 0


def _joined_to(seeds: np.ndarray, mask: np.ndarray) -> np.ndarray:
    labels, _ = ndimage.label(mask)
    return mask & np.isin(labels, labels[seeds])


def _grown(mask: np.ndarray, blocks: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), _disc(blocks)).view(bool)


def _disc(radius: int) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
