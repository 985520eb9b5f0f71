"""Which finger is which, where the record or the layout settles it. Lengths are in blocks of 16 px."""

import numpy as np

from thenar.extraction.slaps.fingertips import left_to_right, pointing
from thenar.extraction.slaps.pieces import Piece
from thenar.model.positions import LEFT_SLAP, RIGHT_SLAP, SLAPS, THUMBS, UNKNOWN_FINGER

CARD_ROWS = (1, 2, 3, 4, 5), (6, 7, 8, 9, 10), (*SLAPS[LEFT_SLAP], *SLAPS[THUMBS], *SLAPS[RIGHT_SLAP])
BOX_WIDTHS = 36, 64  # the least and most from one rolled print to the next; a box is about 1.6 inches
LEAST_ROW_GAP = 15  # between the lowest centre of a row and the highest of the next
LITTLE_DROP = 6  # a little finger's tip is at least this much lower than the index finger's
LEAST_STEP = 4  # across, from one finger of a leaning slap to the next
SLAP_WIDTH = 105  # the most from the index finger to the little one


def name_fingers(tips: list[Piece], expected: tuple[int, ...] | None) -> list[tuple[int, Piece]]:
    """Each tip with its position. They come from left to right, and `expected` is what a slap's record says."""
    if expected is None and (named := _as_card(tips)):
        return named
    positions = _as_slap(tips) if expected is None else expected
    if len(positions) != len(tips) or (len(tips) == 4 and not _arched(tips)):  # it may be upside down
        positions = (UNKNOWN_FINGER,) * len(tips)
    return list(zip(positions, tips, strict=True))


def _side_by_side(tips: list[Piece]) -> bool:
    """Two that lie one over the other are halves of one finger, so another is missing."""
    return bool(np.diff(sorted(tip.centre.real for tip in tips)).min() > LEAST_STEP)


def _arched(tips: list[Piece]) -> bool:
    """Whether the two inner fingers reach above the line between the outer two."""
    first, second, third, last = (tip.centre for tip in tips)
    return (((second + third) / 2 - first) / (last - first + 1e-9)).imag < 0


def _as_slap(tips: list[Piece]) -> tuple[int, ...]:
    """The little finger tells the hand: it is both lower and smaller than the index finger."""
    first, last = tips[0], tips[-1]
    if len(tips) != 4 or not _side_by_side(tips) or abs(last.centre - first.centre) > SLAP_WIDTH:
        return ()
    up = pointing(tips)
    drop = first.span(up)[1] - last.span(up)[1]
    if abs(drop) < LITTLE_DROP or (drop > 0) != (first.area > last.area):
        return ()
    return SLAPS[RIGHT_SLAP if drop > 0 else LEFT_SLAP]


def _as_card(tips: list[Piece]) -> list[tuple[int, Piece]]:
    """The usual ten-print card: a row of rolled fingers for each hand, right first, with the slaps below them."""
    downwards = sorted(tips, key=lambda tip: tip.centre.imag)
    rows = [sorted(row, key=lambda tip: tip.centre.real) for row in (downwards[:5], downwards[5:10])]
    if len(tips) < 14 or not all(map(_is_rolled_row, rows)):
        return []
    if downwards[5].centre.imag - downwards[4].centre.imag < LEAST_ROW_GAP:
        return []
    plain = sorted(downwards[10:], key=lambda tip: tip.centre.real)
    if len(plain) == len(CARD_ROWS[2]) and _side_by_side(plain):  # each slap may lean its own way
        rows.append(left_to_right(plain[:4]) + plain[4:6] + left_to_right(plain[6:]))
        plain = []
    named = [pair for codes, row in zip(CARD_ROWS, rows, strict=False) for pair in zip(codes, row, strict=True)]
    return named + [(UNKNOWN_FINGER, tip) for tip in plain]


def _is_rolled_row(row: list[Piece]) -> bool:
    steps = np.diff([tip.centre for tip in row])
    in_boxes = (steps.real > BOX_WIDTHS[0]) & (steps.real < BOX_WIDTHS[1])
    level = abs(steps.imag) < steps.real / 2
    return bool((in_boxes & level).all())
