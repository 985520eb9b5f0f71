"""Which pieces of skin are fingertips. Lengths are in blocks of 16 px, so an inch is 31."""

import itertools

import numpy as np

from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import block_means
from thenar.extraction.slaps.pieces import NECK, Piece, cut_at_necks, cut_at_seam

LEAST_AREA, LEAST_BREADTH = 70, 7.5  # of a little finger's tip
MOST_AREA, MOST_BREADTH = 2600, 54  # of a rolled thumb with its joint; a larger piece is palm
PAIR_BREADTH = 26  # a plain finger is narrower, and two side by side are wider
STRAIGHT = 0.72  # ridges that agree this well in direction are a joint's or a palm's, or else a plain arch's
VERY_STRAIGHT = 0.9  # which an arch's are not
JOINT_GAP = 14  # the most between a fingertip and the joint below it
LEAST_SHARE = 0.4  # of the skin in a slap is in plain fingertips
NECKS = (NECK, 0.85, 0.92)  # ever slighter ones, for fingers that were pressed together
CARD_TIPS, WHOLE_CARD = 6, 20  # the fewest prints that make a card, and all of them
CARD_SHARE = 0.5  # of a card's skin is in ovals of curved ridges, which a whole hand's is not
OVAL = 0.9  # the least ovalness of a fingertip that stands alone
LEAST_RATIO = 0.25  # of one fingertip's area to another's
LEAST_APART = 20  # the centres of two fingers; nearer, they may be halves of one
ROLLED_PAIR_BREADTH = 56  # a rolled finger is narrower
UP = -1j


def in_slap(ridges: Ridges, count: int) -> list[Piece]:
    """At most `count` fingertips from left to right, where a record says that the image is a slap."""
    for neck in NECKS:
        pieces = _pieces(ridges, neck)
        tips = _without_joints(pieces, ridges, sure=True)
        if len(tips) >= count or all(_width(tip) <= PAIR_BREADTH for tip in tips):
            break
    for _ in range(count - len(tips)):
        widest = max(tips, key=_width, default=None)
        if widest and _width(widest) > PAIR_BREADTH:
            pieces = [one for one in pieces if one is not widest] + cut_at_seam(widest, block_means(ridges.contrast))
            tips = _without_joints(pieces, ridges, sure=True)
    tips = sorted(tips, key=lambda tip: tip.area * (1.2 - straightness(tip, ridges)), reverse=True)[:count]
    return left_to_right(tips)


def in_any_image(ridges: Ridges) -> list[Piece]:
    """Two or more fingertips, or else nothing: the image may be a palm or one finger."""
    pieces = _pieces(ridges)
    if any(piece.breadth > MOST_BREADTH for piece in pieces):
        return []
    plain = [piece for piece in _curved(pieces, ridges) if piece.ovalness > OVAL]
    share = sum(piece.area for piece in plain) / max(ridges.mask.sum(), 1)
    if len(plain) >= CARD_TIPS:
        return left_to_right(_on_card(ridges)) if share > CARD_SHARE else []
    return left_to_right(_tips(pieces, ridges)) if share > LEAST_SHARE and _are_fingers(plain, pieces) else []


def _on_card(ridges: Ridges) -> list[Piece]:
    """Slighter necks are cut too, if that gives just the twenty prints of a ten-print card."""
    ink = block_means(ridges.contrast)
    tries = [
        _tips([part for piece in _pieces(ridges, neck) for part in _rolled_apart(piece, ink)], ridges) for neck in NECKS
    ]
    return next((tips for tips in tries if len(tips) == WHOLE_CARD), tries[0])


def _tips(pieces: list[Piece], ridges: Ridges) -> list[Piece]:
    tips = _without_joints([piece for piece in pieces if piece.area <= MOST_AREA], ridges, sure=False)
    return [tip for tip in tips if straightness(tip, ridges) < VERY_STRAIGHT]


def _are_fingers(plain: list[Piece], pieces: list[Piece]) -> bool:
    """Whether two of the plain fingertips lie side by side, and no piece is too large for a finger."""
    largest = max((piece.area for piece in pieces), default=0)
    plain = [one for one in plain if one.area > LEAST_RATIO * largest]
    up = pointing(plain)
    return largest <= MOST_AREA and any(
        abs(a.centre - b.centre) > LEAST_APART
        and not _is_below(a, b, up, JOINT_GAP)
        and not _is_below(b, a, up, JOINT_GAP)
        for a, b in itertools.combinations(plain, 2)
    )


def straightness(piece: Piece, ridges: Ridges) -> float:
    """1 for parallel ridges, and near 0 for a whorl."""
    weights = ridges.quality[piece.index] + 1e-6
    return float(abs(np.average(ridges.field[piece.index], weights=weights)))


def pointing(pieces: list[Piece]) -> complex:
    """The way that fingers point, which is taken to be nearer up than down. Round pieces leave it upright."""
    doubled = sum(piece.area * piece.stretch for piece in pieces if piece.stretch.real < 0)
    doubled -= 0.02 * sum(piece.area for piece in pieces) + 1e-9
    return complex(UP * np.exp(0.5j * np.angle(-doubled)))


def left_to_right(pieces: list[Piece]) -> list[Piece]:
    right = 1j * pointing(pieces)
    return sorted(pieces, key=lambda piece: (piece.centre / right).real)


def _pieces(ridges: Ridges, neck: float = NECK) -> list[Piece]:
    pieces = cut_at_necks(ridges.mask, neck)
    return [piece for piece in pieces if piece.area >= LEAST_AREA and piece.breadth >= LEAST_BREADTH]


def _curved(pieces: list[Piece], ridges: Ridges) -> list[Piece]:
    return [piece for piece in pieces if piece.area <= MOST_AREA and straightness(piece, ridges) < STRAIGHT]


def _rolled_apart(piece: Piece, ink: np.ndarray) -> list[Piece]:
    parts = cut_at_seam(piece, ink) if _width(piece) > ROLLED_PAIR_BREADTH else [piece]
    return parts if len(parts) == 1 else [rolled for part in parts for rolled in _rolled_apart(part, ink)]


def _width(piece: Piece) -> float:
    left, right = piece.span(1)
    return right - left


def _without_joints(pieces: list[Piece], ridges: Ridges, sure: bool) -> list[Piece]:
    """In a slap, whatever lies below a finger is its joint. On a card it may be the next row, so its ridges decide."""
    up = pointing(pieces)
    gap = np.inf if sure else JOINT_GAP
    return [
        piece
        for piece in pieces
        if not any(_is_below(piece, other, up, gap) for other in pieces)
        or (not sure and straightness(piece, ridges) < STRAIGHT)
    ]


def _is_below(piece: Piece, other: Piece, up: complex, gap: float) -> bool:
    left, right = other.span(1j * up)
    bottom, _ = other.span(up)
    centre = piece.centre / up  # its height, and its place from left to right
    return left < centre.imag < right and centre.real < bottom and bottom - piece.span(up)[1] < gap
