"""Friction ridge position codes, as ANSI/NIST-ITL numbers them."""

import functools
from collections.abc import Iterable

from thenar import _core
from thenar.base.errors import ThenarError
from thenar.model.pose import Hand, Pose

# Each part of the palm with its right and left code, and whether it can show enough to be registered.
PALM_PARTS = {
    "full palm": (21, 23, True),
    "writer's palm": (22, 24, False),
    "lower palm": (25, 27, True),
    "upper palm": (26, 28, True),
    "other palm": (29, 30, True),
    "interdigital": (31, 34, False),
    "thenar": (32, 35, False),
    "hypothenar": (33, 36, False),
    "grasp": (37, 38, False),
    "carpal delta": (81, 82, False),
    "full and writer's palm": (83, 84, True),
    "wrist": (85, 86, False),
}
FINGERS = ("thumb", "index finger", "middle finger", "ring finger", "little finger")
NAMES = {
    0: "unknown",
    **{1 + i: f"right {finger}" for i, finger in enumerate(FINGERS)},
    **{6 + i: f"left {finger}" for i, finger in enumerate(FINGERS)},
    11: "plain right thumb",
    12: "plain left thumb",
    13: "plain right four fingers",
    14: "plain left four fingers",
    15: "plain thumbs",
    18: "unknown skin",
    19: "joints or tip",
    20: "unknown palm",
    **{right: f"right {part}" for part, (right, _, _) in PALM_PARTS.items()},
    **{left: f"left {part}" for part, (_, left, _) in PALM_PARTS.items()},
}

UNKNOWN_POSITIONS = UNKNOWN_FINGER, UNKNOWN_SKIN, UNKNOWN_PALM = 0, 18, 20
VAGUE_POSITIONS = {*UNKNOWN_POSITIONS, 19, 29, 30}  # two prints with one of these need not be of the same skin
FINGER_CODES = {*range(18), 19, *range(40, 55)}
PALM_CODES = {*range(20, 39), *range(81, 87)}
PLAIN_THUMBS = {11: 1, 12: 6}
RIGHT_SLAP, LEFT_SLAP, THUMBS = 13, 14, 15
# The fingers in each ANSI/NIST-ITL position of several, as they lie from left to right.
SLAPS = {
    RIGHT_SLAP: (2, 3, 4, 5),
    LEFT_SLAP: (10, 9, 8, 7),
    THUMBS: (6, 1),
    40: (2, 3),
    41: (3, 4),
    42: (4, 5),
    43: (8, 7),
    44: (9, 8),
    45: (10, 9),
    46: (7, 2),
    47: (2, 3, 4),
    48: (3, 4, 5),
    49: (9, 8, 7),
    50: (10, 9, 8),
}


def single_finger(position: int) -> int:
    """The code among 0 to 10, for formats that have no others."""
    return position if position <= 10 else PLAIN_THUMBS.get(position, UNKNOWN_FINGER)


@functools.cache
def positions_showing(sought: int) -> frozenset[int]:
    """The positions of every print that can show skin of this one, the unknown ones included."""
    return frozenset(code for code in range(256) if _core.position_shows(code, sought))


def positions_differ(a: int, b: int) -> bool:
    """Whether two prints could share no skin, if both are labelled rightly."""
    return a not in positions_showing(b) and b not in positions_showing(a)


def posed_position(position: int, pose: Pose | None) -> int:
    """The stated position, made more exact by a palm's pose."""
    if not pose or position not in UNKNOWN_POSITIONS:
        return position
    right, left, _ = PALM_PARTS["full palm"]
    return {"right": right, "left": left}.get(pose.hand, UNKNOWN_PALM) if pose.trust == "full" else UNKNOWN_PALM


def common_position(candidates: Iterable[int]) -> int:
    """The one code that is true of a print which may be any of these."""
    codes = set(candidates)
    if len(codes) <= 1:
        return max(codes, default=UNKNOWN_FINGER)
    return UNKNOWN_FINGER if codes <= FINGER_CODES else UNKNOWN_PALM if codes <= PALM_CODES else UNKNOWN_SKIN


def position_name(position: int) -> str:
    return NAMES.get(position, f"position {position}")


def parse_position(given: int | str) -> int:
    """From a code or a name, such as "2" or "right index finger"."""
    text = str(given)
    words = " ".join(text.lower().replace("-", " ").split())
    codes = {name.removesuffix(" finger"): code for code, name in NAMES.items()}
    codes |= {str(code): code for code in range(256)}
    code = codes.get(words.removesuffix(" finger"))
    if code is None:
        raise ThenarError(f'{text[:40]!r} is no position; give an ANSI/NIST-ITL code, or a name such as "left thumb"')
    return code


def allows_pose(position: int, hand: Hand) -> bool:
    """Whether a print declared to be this position could be a whole palm of that hand."""
    return position in UNKNOWN_POSITIONS or any(
        whole and position in {"right": [right], "left": [left], "unknown": [right, left]}[hand]
        for right, left, whole in PALM_PARTS.values()
    )
