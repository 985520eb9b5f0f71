"""Which blocks show ridges that can be read."""

from typing import NamedTuple

import cv2
import numpy as np

from thenar.extraction.ridges.band import blur, shrink
from thenar.extraction.ridges.network import Reading

NO_CONTRAST = 0.15  # grey levels
TOO_FAINT = 0.04  # of the contrast of the rest
BEYOND_DOUBT = 0.997
CERTAINTY_SPREAD = 1.5  # blocks
MAX_HOLE = 12  # blocks


class Proof(NamedTuple):
    """What an area must show, to be taken for skin. Printing that is read as skin makes strangers match."""

    skin: float  # the least chance of skin, in each of its blocks
    certainty: float  # the chance of skin that it reaches somewhere, over a few blocks
    beside_skin: float  # the same, in an image where another area is skin beyond doubt
    area: int  # blocks
    clear: float  # a quality that it reaches...
    clear_area: int  # ...in this many blocks


PRINT = Proof(skin=0.5, certainty=0.95, beside_skin=0.99, area=20, clear=0.55, clear_area=12)
# What is left of fine type, once its regular part is cut away, is much like ridges.
PAST_GROUND = PRINT._replace(certainty=0.995, beside_skin=0.995)
STRIP = PRINT._replace(certainty=0.88)
MARK = Proof(skin=0.3, certainty=0.8, beside_skin=0.8, area=20, clear=0.55, clear_area=4)
# An examiner has seen ridges here, however poor.
OUTLINED = Proof(skin=0, certainty=0, beside_skin=0, area=1, clear=0.2, clear_area=1)


def ridge_quality(reading: Reading, contrast: np.ndarray) -> np.ndarray:
    """The reader's confidence in each block, whose `contrast` is in grey levels."""
    quality = shrink(blur(reading.confidence, 1.0), 2)
    weight = quality**4
    typical = (contrast * weight).sum() / (weight.sum() + 1e-9)
    return quality * contrast**2 / (contrast**2 + (TOO_FAINT * typical) ** 2 + NO_CONTRAST**2)


def foreground(quality: np.ndarray, skin: np.ndarray, least: float, proof: Proof) -> np.ndarray:
    """Areas with a quality above `least` that give the proof, with small holes filled."""
    labels, areas = _regions((quality > least) & (skin > proof.skin))
    clear = np.bincount(labels[quality > proof.clear], minlength=len(areas))
    certainty = certainty_of(skin)
    needed = proof.beside_skin if certainty.max() > BEYOND_DOUBT else proof.certainty
    certain = np.bincount(labels[certainty >= needed], minlength=len(areas)) > 0
    mask = (labels > 0) & (certain & (areas >= proof.area) & (clear >= proof.clear_area))[labels]
    labels, areas = _regions(~np.pad(mask, 1))
    return mask | (areas < MAX_HOLE)[labels[1:-1, 1:-1]]


def certainty_of(skin: np.ndarray) -> np.ndarray:
    return blur(skin, CERTAINTY_SPREAD)


def _regions(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    return labels, stats[:, cv2.CC_STAT_AREA]
