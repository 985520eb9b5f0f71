"""Which way fingers point, from their ridges and their shapes. Lengths are in blocks of 16 px."""

import numpy as np

from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.slaps.pieces import Piece

UP = -1j
ROUND = 0.02  # a stretch that shows no direction
ROW_SPREAD = 5  # of the centres in a row of rolled prints, up and down
ROW_TURNS = np.exp(1j * np.radians(np.arange(-90, 90)))
QUARTER_TURNS = 1, 1j, -1, -1j


def straightness(piece: Piece, ridges: Ridges) -> float:
    """1 for parallel ridges, and near 0 for a whorl."""
    return abs(_mean_flow(piece, ridges))


def arching(pieces: list[Piece], ridges: Ridges) -> float:
    """How far the ridges fall away to both sides of each piece. It changes its sign when they are upside down.

    Ridges arch over a fingertip and lie flat above its crease, so an upright one gives about 0.2. The slant of a loop
    is the same on both sides, and cancels. So do the top and the bottom of a whorl, which may leave nothing.
    """
    arches = []
    for piece in pieces:
        across = (piece.places - piece.centre).real
        arches.append(_mean_flow(piece, ridges, across / (2 * across.std() + 1e-9)).imag)
    return float(np.mean(arches)) if arches else 0.0


def thumbs_arching(left: Piece, right: Piece, ridges: Ridges) -> float:
    """A thumb's ridges also fall away from the other thumb, so the two make one arch."""
    outwards = (_mean_flow(right, ridges) - _mean_flow(left, ridges)).imag / 2
    return (arching([left, right], ridges) + outwards) / 2


def lengthwise(pieces: list[Piece]) -> float:
    """Above 0 if they are taller than wide, as plain fingertips are."""
    return -sum(piece.area * piece.stretch.real for piece in pieces) / max(sum(piece.area for piece in pieces), 1)


def pointing(pieces: list[Piece]) -> complex:
    """The way that fingers lean, once they are nearer upright than sideways. Round pieces leave it upright."""
    doubled = sum(piece.area * piece.stretch for piece in pieces if piece.stretch.real < 0)
    doubled -= ROUND * sum(piece.area for piece in pieces) + 1e-9
    return complex(UP * np.exp(0.5j * np.angle(-doubled)))


def left_to_right(pieces: list[Piece]) -> list[Piece]:
    right = 1j * pointing(pieces)
    return sorted(pieces, key=lambda piece: (piece.centre / right).real)


def slap_turns(pieces: list[Piece]) -> list[complex]:
    """Four turns, of which one sets the fingers upright. A finger is long, but two that touch may be wide."""
    quadrupled = sum(piece.area * (piece.stretch**2 + ROUND**2) for piece in pieces)
    return [complex(quarter * np.exp(-0.25j * np.angle(quadrupled))) for quarter in QUARTER_TURNS]


def card_turns(pieces: list[Piece]) -> list[complex]:
    """Four turns, of which one sets a card upright. The first lays the most skin in level rows."""
    centres = np.array([piece.centre for piece in pieces])
    areas = np.array([piece.area for piece in pieces], float)
    rises = (ROW_TURNS[:, None, None] * np.subtract.outer(centres, centres)).imag
    level = np.exp(-0.5 * (rises / ROW_SPREAD) ** 2) @ areas @ areas
    return [complex(quarter * ROW_TURNS[level.argmax()]) for quarter in QUARTER_TURNS]


def _mean_flow(piece: Piece, ridges: Ridges, factors: np.ndarray | float = 1.0) -> complex:
    """As a doubled angle in the turned image: 1 for level ridges, and 1j for those that fall to the right."""
    flow = np.conj(ridges.field[piece.index]) * piece.turn**2
    return complex(np.average(flow * factors, weights=ridges.quality[piece.index] + 1e-6))
