"""Which finger is which, in a slap or on a card that is turned upright. Lengths are in blocks of 16 px."""

import numpy as np

from thenar.extraction.slaps.direction import ROUND, UP, left_to_right, lengthwise, pointing
from thenar.extraction.slaps.fingertips import LEAST_APART
from thenar.extraction.slaps.pieces import Piece
from thenar.model.positions import LEFT_SLAP, RIGHT_SLAP, SLAPS, THUMBS

ROLLED_ROWS = (1, 2, 3, 4, 5), (6, 7, 8, 9, 10)
BOX_WIDTHS = 30, 70  # the least and most from one rolled print to the next; a box is 1.6 inches, or 50
FIVE_BOXES = 178  # the outer prints of four boxes are nearer than this
OFF_CENTRE = 0.35  # of a box's width; a print further from its centre may belong to the next
THUMB_BOXES = 1.35, 2.65  # where the plain thumbs lie, in the rolled prints' columns from 0 to 4
ROW_HEIGHT = 22  # from the highest centre of a row of rolled prints to the lowest; under half a box
LEAST_ROW_GAP = 15  # between the lowest centre of a row and the highest of the next
LEAST_IN_ROW, LEAST_PLAIN = 3, 4  # prints on a card
LITTLE_DROP = 6  # a little finger's tip is at least this much lower than the index finger's
CLEAR_DROP = 18  # more than a misjudged lean gives the index finger
LARGEST_LITTLE = 1.5  # times the area of an index finger that printed lightly
LEAST_RISE = 1  # of the inner fingers above the outer two
LEAST_CROSSING = 0.5  # the sine of the angle between the fingers and the line of their tips
LEAST_STEP = 4  # across, from one finger of a leaning slap to the next
WIDEST_STEP = 1.7  # times the narrowest; a wider one has room for a finger that did not print
SLAP_WIDTH = 105  # the most from the index finger to the little one

Names = dict[Piece, int]  # the positions that are settled, in the order of a card or a slap


def as_stated(tips: list[Piece], positions: tuple[int, ...]) -> Names:
    """Both come from left to right. There are no names if the fingers do not lie as those positions would."""
    if len(tips) != len(positions) or lengthwise(tips) < -ROUND or not _side_by_side(tips):
        return {}
    if len(tips) > 2 and (not _is_hand(tips) or _holds_a_pair(tips) or _leaves_a_gap(tips, positions)):
        return {}
    if len(tips) == 4 and not _has_finger_lengths(tips if positions == SLAPS[RIGHT_SLAP] else tips[::-1]):
        return {}
    if positions == SLAPS[THUMBS] and abs(tips[0].centre - tips[1].centre) < LEAST_APART:
        return {}
    return dict(zip(tips, positions, strict=True))


def as_slap(tips: list[Piece]) -> Names:
    return as_stated(tips, _hand_shown(tips)) if len(tips) == 4 else {}


def as_card(tips: list[Piece]) -> Names:
    """The usual ten-print card: a row of rolled fingers for each hand, right first, with the slaps below them."""
    right_hand, below = _top_row(tips)
    left_hand, plain = _top_row(below)
    if min(len(right_hand), len(left_hand)) < LEAST_IN_ROW or len(plain) < LEAST_PLAIN:
        return {}
    if min(tip.centre.imag for tip in left_hand) - max(tip.centre.imag for tip in right_hand) < LEAST_ROW_GAP:
        return {}
    rolled = right_hand + left_hand
    first, last = np.quantile([tip.centre.real for tip in rolled], [0, 1])
    columns = {tip: 4 * (tip.centre.real - first) / (last - first + 1e-9) for tip in tips}
    if last - first < FIVE_BOXES and len({round(columns[tip]) for tip in rolled}) < 5:
        return {}
    names: Names = {}
    for row, positions in zip((right_hand, left_hand), ROLLED_ROWS, strict=True):
        boxes = _boxes(row, columns)
        if not boxes:
            return {}
        names |= {tip: positions[box] for tip, box in zip(row, boxes, strict=True)}
    return names | _plain_row(plain, columns)


def _top_row(tips: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The highest row and all the rest, each from left to right."""
    limit = min((tip.centre.imag for tip in tips), default=0) + ROW_HEIGHT
    tips = sorted(tips, key=lambda tip: tip.centre.real)
    return [tip for tip in tips if tip.centre.imag < limit], [tip for tip in tips if tip.centre.imag >= limit]


def _boxes(row: list[Piece], columns: dict[Piece, float]) -> list[int]:
    """The box of each rolled print, from 0 to 4, or nothing if one is in doubt."""
    boxes = list(range(5))
    if len(row) != len(boxes):
        boxes = [round(columns[tip]) for tip in row]
        if len(set(boxes)) < len(row) or any(abs(columns[tip] - round(columns[tip])) > OFF_CENTRE for tip in row):
            return []
    widths = np.diff([tip.centre.real for tip in row]) / np.diff(boxes)
    return boxes if ((widths > BOX_WIDTHS[0]) & (widths < BOX_WIDTHS[1])).all() else []


def _plain_row(plain: list[Piece], columns: dict[Piece, float]) -> Names:
    """The left slap, the thumbs and the right slap. Each slap may lean its own way."""
    if len(plain) == 10 and _side_by_side(plain):
        left = as_stated(left_to_right(plain[:4]), SLAPS[LEFT_SLAP])
        right = as_stated(left_to_right(plain[6:]), SLAPS[RIGHT_SLAP])
        if left and right:
            return left | dict(zip(plain[4:6], SLAPS[THUMBS], strict=True)) | right
    # With a print too few or too many, a thumb may be taken for an index finger. So each slap must show its hand.
    left_box = [tip for tip in plain if columns[tip] < THUMB_BOXES[0]]
    right_box = [tip for tip in plain if columns[tip] > THUMB_BOXES[1]]
    thumbs = [tip for tip in plain if tip not in left_box + right_box]
    left, right = _as_hand(left_box, LEFT_SLAP), _as_hand(right_box, RIGHT_SLAP)
    only_thumbs = (left or not left_box) and (right or not right_box)
    return left | (as_stated(thumbs, SLAPS[THUMBS]) if only_thumbs else {}) | right


def _hand_shown(tips: list[Piece]) -> tuple[int, ...]:
    """The little finger tells the hand: it is lower and smaller than the index finger, or else far lower."""
    first, last = tips[0], tips[-1]
    up = pointing(tips)
    drop = first.span(up)[1] - last.span(up)[1]
    size = last.area / first.area if drop > 0 else first.area / last.area  # of the lower one
    clear = (abs(drop) >= LITTLE_DROP and size < 1) or (abs(drop) >= CLEAR_DROP and size < LARGEST_LITTLE)
    if not clear or abs(last.centre - first.centre) > SLAP_WIDTH:
        return ()
    return SLAPS[RIGHT_SLAP if drop > 0 else LEFT_SLAP]


def _as_hand(tips: list[Piece], slap: int) -> Names:
    names = as_slap(left_to_right(tips))
    return names if tuple(names.values()) == SLAPS[slap] else {}


def _side_by_side(tips: list[Piece]) -> bool:
    """Two that lie one over the other are halves of one finger, so another is missing."""
    return bool((np.diff(sorted(tip.centre.real for tip in tips)) > LEAST_STEP).all())


def _holds_a_pair(tips: list[Piece]) -> bool:
    """Whether one is twice the usual size, and so may be two fingers, or a finger and a thumb."""
    areas = [tip.area for tip in tips]
    return bool(max(areas) > 2 * np.median(areas))


def _leaves_a_gap(tips: list[Piece], positions: tuple[int, ...]) -> bool:
    """Whether a finger is missing between two, so that one of these is a stray piece of another print."""
    across = [(tip.centre / pointing(tips)).imag for tip in tips]
    steps = np.abs(np.diff(across) / np.diff(positions))
    return bool(steps.max() > WIDEST_STEP * steps.min())


def _has_finger_lengths(tips: list[Piece]) -> bool:
    """From the index finger to the little one. A stray print at either end would shift the names of the rest."""
    index, middle, ring, little = (tip.span(pointing(tips))[1] for tip in tips)
    return middle > index + LEAST_RISE and min(index, ring - abs(middle - ring)) > little + LITTLE_DROP


def _is_hand(tips: list[Piece]) -> bool:
    """Whether the inner fingers reach above the line between the outer two, and that line runs across them."""
    first, *inner, last = (complex(tip.centre.real, -tip.span(UP)[1]) for tip in tips)
    line = (last - first) / abs(last - first)
    rise = -((sum(inner) / len(inner) - first) / line).imag
    return rise > LEAST_RISE and (line / pointing(tips)).imag > LEAST_CROSSING
