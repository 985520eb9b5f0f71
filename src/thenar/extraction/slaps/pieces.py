"""Cutting a mask of skin into pieces, at its necks. Lengths are in blocks of 16 px."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage

NECK = 0.75  # skin that narrows to this share of a piece's depth joins two pieces
LEAST_DEPTH = 2.5
MAX_PIECES = 100
MAX_HOLE = 100  # blocks; a blot or a punched hole, but not the paper between four rolled prints
SEAM_TILTS = np.radians(np.arange(-40, 41, 4))
LEAST_SEAM_SIDE = 6  # the narrowest finger that a seam may leave
SEAM_DIP = 0.8  # the most ink on a seam, as a share of that on a line through either finger


@dataclass(frozen=True, eq=False)
class Piece:
    places: np.ndarray  # of its blocks, as column + row * 1j, once the image is turned
    turn: complex = 1  # of size 1; the image's own places were multiplied by it

    def turned(self, turn: complex) -> "Piece":
        return Piece(self.places * turn, self.turn * turn)

    @property
    def area(self) -> int:
        return len(self.places)

    @cached_property
    def centre(self) -> complex:
        return complex(self.places.mean())

    @cached_property
    def stretch(self) -> complex:
        """Its long axis as a doubled angle. The size is 0 for a disc, and 1 for a line."""
        offsets = self.places - self.centre
        return complex((offsets**2).sum() / ((np.abs(offsets) ** 2).sum() + 1e-9))

    @cached_property
    def breadth(self) -> float:
        """The short axis of an ellipse with the same spread."""
        spread = (np.abs(self.places - self.centre) ** 2).mean()
        return float(4 * np.sqrt(spread * (1 - abs(self.stretch)) / 2))

    @property
    def ovalness(self) -> float:
        """Its area over that of the ellipse with the same spread: 1 for an oval, and less for any other shape."""
        spread = (np.abs(self.places - self.centre) ** 2).mean()
        return float(self.area / (2 * np.pi * spread * np.sqrt(1 - abs(self.stretch) ** 2)))

    @property
    def width(self) -> float:
        left, right = self.span(1)
        return right - left

    @cached_property
    def index(self) -> tuple[np.ndarray, np.ndarray]:
        """Its rows and columns in the image as that is stored."""
        stored = np.round(self.places / self.turn)
        return stored.imag.astype(int), stored.real.astype(int)

    def span(self, direction: complex) -> tuple[float, float]:
        """How far it reaches along a direction, from least to most."""
        along = (self.places / direction).real
        return float(along.min()), float(along.max() + 1)


def depth_of(mask: np.ndarray) -> np.ndarray:
    """How far each block is from the edge of the mask or of the image."""
    padded = np.pad(mask, 1).astype(np.uint8)
    return cv2.distanceTransform(padded, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]


def cut_at_necks(mask: np.ndarray, neck: float = NECK) -> list[Piece]:
    """Nothing, if the skin lies in more pieces than any card has."""
    gaps, _ = ndimage.label(~np.pad(mask, 1))
    mask = mask | (np.bincount(gaps.ravel()) <= MAX_HOLE)[gaps[1:-1, 1:-1]]
    depth = depth_of(mask)
    mask = mask & (_distance_to(depth > LEAST_DEPTH) <= LEAST_DEPTH + 1)  # without strands, such as a neighbour's edge
    cores = _cores(depth, neck)
    if not 0 < len(cores) <= MAX_PIECES:
        return []
    islands, _ = ndimage.label(mask)
    owner, nearest = np.full(mask.shape, -1), np.full(mask.shape, np.inf)
    for number, (core, margin) in enumerate(cores):
        beyond = _distance_to(core) - margin
        closer = (islands == islands[core].max()) & (beyond < nearest)
        owner[closer], nearest[closer] = number, beyond[closer]
    found = (np.nonzero(owner == number) for number in range(len(cores)))
    return [Piece(columns + 1j * rows) for rows, columns in found if len(rows)]


def _distance_to(area: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform((~area).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def _cores(depth: np.ndarray, neck: float) -> list[tuple[np.ndarray, float]]:
    """The middle of each piece, deepest first, and how far that lies from the edge."""
    cores: list[tuple[np.ndarray, float]] = []
    taken = np.zeros(depth.shape, bool)
    for level in np.arange(depth.max(), LEAST_DEPTH, -0.5):
        areas, _ = ndimage.label(depth > neck * level, np.ones((3, 3)))
        for label in np.setdiff1d(areas[depth >= level], areas[taken]):
            cores.append((areas == label, neck * level))
            taken |= cores[-1][0]
            if len(cores) > MAX_PIECES:
                return cores
    return cores


def cut_at_seam(piece: Piece, ink: np.ndarray) -> list[Piece]:
    """Two fingers that were pressed together, parted along the upright line that crosses the least ink."""
    least, left = np.inf, None
    for tilt in SEAM_TILTS:
        across = (piece.places * np.exp(1j * tilt)).real
        across -= across.min()
        crossed = np.convolve(np.bincount((2 * across).astype(int), ink[piece.index]), [1, 2, 2, 1], "same")
        inner = crossed[2 * LEAST_SEAM_SIDE : -2 * LEAST_SEAM_SIDE]
        # A seam is a dip between two fingers, which the thin edge of one finger is not.
        sides = np.minimum(np.maximum.accumulate(inner), np.maximum.accumulate(inner[::-1])[::-1])
        dips = inner / (sides + 1e-9)
        if len(dips) and dips.min() < least:
            least, left = dips.min(), across < LEAST_SEAM_SIDE + dips.argmin() / 2
    if left is None or least > SEAM_DIP:
        return [piece]
    return [Piece(piece.places[side], piece.turn) for side in (left, ~left)]
