"""Which pieces of skin are fingertips, in an image that is turned upright. Lengths are in blocks of 16 px."""

import itertools

import numpy as np

from thenar.extraction.ridges.analysis import Ridges
from thenar.extraction.ridges.band import block_means
from thenar.extraction.slaps.direction import left_to_right, pointing, straightness
from thenar.extraction.slaps.pieces import NECK, Piece, cut_at_necks, cut_at_seam

LEAST_AREA, LEAST_BREADTH = 70, 7.5  # of a little finger's tip; an inch is 31 blocks
MOST_AREA, MOST_BREADTH = 2600, 54  # of a rolled thumb with its joint; a larger piece is palm
PAIR_BREADTH = 26  # a plain finger is narrower, and two side by side are wider
CURVED = 0.5  # ridges that agree less than this in direction are a loop's or a whorl's, and no joint's
STRAIGHT = 0.72  # ridges that agree this well are a joint's or a palm's, or else a plain arch's
VERY_STRAIGHT = 0.9  # which an arch's are not
JOINT_GAP = 14  # the most between a fingertip and the joint below it
LEAST_SHARE = 0.4  # of the skin in a slap is in plain fingertips
NECKS = (NECK, 0.85, 0.92)  # ever slighter ones, for fingers that were pressed together
CARD_TIPS = 6  # the fewest prints that make a card
CARD_SHARE = 0.6  # of a card's skin is in ovals of curved ridges, which a whole hand's is not
OVAL = 0.9  # the least ovalness of a fingertip that stands alone
TRUE_OVAL = 0.97  # and the usual, which two that touch do not reach
LEAST_RATIO = 0.25  # of one fingertip's area to another's
LEAST_APART = 20  # the centres of two fingers; nearer, they may be halves of one
ROLLED_PAIR_BREADTH = 56  # a rolled finger is narrower
ROW_DEPTH = 54  # a print that is taller than its box may have run into one of the next row


def pieces_of(ridges: Ridges, neck: float = NECK) -> list[Piece]:
    pieces = cut_at_necks(ridges.mask, neck)
    return [piece for piece in pieces if piece.area >= LEAST_AREA and piece.breadth >= LEAST_BREADTH]


def ovals(pieces: list[Piece], ridges: Ridges) -> list[Piece]:
    """Those that look like a fingertip by themselves, at any turn."""
    shaped = [piece for piece in pieces if piece.area <= MOST_AREA and piece.ovalness > OVAL]
    return [piece for piece in shaped if straightness(piece, ridges) < STRAIGHT]


def in_slap(cuts: list[list[Piece]], ridges: Ridges, count: int) -> list[Piece]:
    """At most `count` fingertips from left to right, where a record says that the image is a slap.

    `cuts` has the pieces for each of `NECKS`.
    """
    for pieces in cuts:
        tips = _topmost(pieces, ridges)
        if len(tips) >= count or all(tip.width <= PAIR_BREADTH for tip in tips):
            break
    for _ in range(count - len(tips)):
        widest = max(filter(_may_be_two, tips), key=lambda tip: tip.width, default=None)
        if widest:
            pieces = [one for one in pieces if one is not widest] + cut_at_seam(widest, block_means(ridges.contrast))
            tips = _topmost(pieces, ridges)
    tips = sorted(tips, key=lambda tip: tip.area * (1.2 - straightness(tip, ridges)), reverse=True)[:count]
    return left_to_right(tips)


def in_any_image(pieces: list[Piece], ridges: Ridges) -> list[Piece]:
    """From left to right, in an image that is no card. A loop or a whorl below a finger is another finger."""
    topmost = _topmost(pieces, ridges)
    tips = [piece for piece in pieces if piece in topmost or straightness(piece, ridges) < CURVED]
    return left_to_right([tip for tip in tips if straightness(tip, ridges) < VERY_STRAIGHT])


def on_card(pieces: list[Piece], ridges: Ridges) -> list[Piece]:
    """What lies just below a finger may be its joint or the next row, so its ridges decide."""
    ink = block_means(ridges.contrast)
    parts = [part for piece in pieces for part in _rolled_apart(piece, ink) if part.area <= MOST_AREA]
    up = pointing(parts)
    tips = []
    for part in parts:
        below = any(_is_below(part, other, up, JOINT_GAP) for other in parts)
        if straightness(part, ridges) < (STRAIGHT if below else VERY_STRAIGHT):
            tips.append(part)
    return left_to_right(tips)


def rows_apart(pieces: list[Piece], ridges: Ridges) -> list[Piece]:
    """The same pieces, but that the tall ones are cut across."""
    ink = block_means(ridges.contrast)
    parts = []
    for piece in pieces:
        sideways = piece.turned(1j)
        parts += [part.turned(-1j) for part in cut_at_seam(sideways, ink)] if sideways.width > ROW_DEPTH else [piece]
    return parts


def is_card(pieces: list[Piece], ridges: Ridges) -> bool:
    plain = ovals(pieces, ridges)
    many = len(ovals(in_any_image(pieces, ridges), ridges)) >= CARD_TIPS
    return many and sum(piece.area for piece in plain) > CARD_SHARE * ridges.mask.sum()


def are_fingers(pieces: list[Piece], ridges: Ridges) -> bool:
    """Whether a few plain fingertips lie side by side, and no piece is too large for a finger."""
    tips = in_any_image(pieces, ridges)
    plain = ovals(tips, ridges)
    largest = max((piece.area for piece in pieces), default=0)
    if largest > MOST_AREA or len(plain) >= CARD_TIPS:
        return False
    if len(tips) == len(plain) == 4 and all(tip.breadth <= PAIR_BREADTH for tip in tips):
        return True  # however much of their joints has printed
    if sum(tip.area for tip in plain) <= LEAST_SHARE * ridges.mask.sum():
        return False
    plain = [tip for tip in plain if tip.area > LEAST_RATIO * largest]
    up = pointing(plain)
    return any(
        abs(a.centre - b.centre) > LEAST_APART
        and not _is_below(a, b, up, JOINT_GAP)
        and not _is_below(b, a, up, JOINT_GAP)
        for a, b in itertools.combinations(plain, 2)
    )


def _may_be_two(tip: Piece) -> bool:
    """One finger that lies sideways is wide too, but it is a narrow, true oval."""
    return tip.width > PAIR_BREADTH and (tip.breadth > PAIR_BREADTH or tip.ovalness < TRUE_OVAL)


def _rolled_apart(piece: Piece, ink: np.ndarray) -> list[Piece]:
    parts = cut_at_seam(piece, ink) if piece.width > ROLLED_PAIR_BREADTH else [piece]
    return parts if len(parts) == 1 else [rolled for part in parts for rolled in _rolled_apart(part, ink)]


def _topmost(pieces: list[Piece], ridges: Ridges) -> list[Piece]:
    """In a slap, what lies below a finger is its joint, however far down. Joints that touch lie below two fingers."""
    up = pointing(pieces)
    straight = {piece: straightness(piece, ridges) for piece in pieces}
    tips = []
    for piece in pieces:
        curved = straight[piece] < CURVED
        others = [other for other in pieces if not (curved and straight[other] > STRAIGHT)]
        below = any(_is_below(piece, other, up, np.inf) for other in others)
        if not below and (curved or not _is_below_two(piece, others, up)):
            tips.append(piece)
    return tips


def _is_below(piece: Piece, other: Piece, up: complex, gap: float) -> bool:
    left, right = other.span(1j * up)
    bottom, _ = other.span(up)
    centre = piece.centre / up  # its height, and its place from left to right
    return left < centre.imag < right and centre.real < bottom and bottom - piece.span(up)[1] < gap


def _is_below_two(piece: Piece, others: list[Piece], up: complex) -> bool:
    """Whether it is wholly lower than a piece on each side of it, which no fingertip is."""
    top = piece.span(up)[1]
    sides = {((other.centre - piece.centre) / up).imag > 0 for other in others if other.span(up)[0] > top}
    return len(sides) == 2
