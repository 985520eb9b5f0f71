"""What the name of a folder says of its prints. Some name a person, and some only a part of one's prints."""

import re
from collections.abc import Sequence
from pathlib import Path

SIDES = {"l": "left", "lh": "left", "left": "left", "r": "right", "rh": "right", "right": "right"}
SKIN = r"(?P<skin>palm|thumb|slap|index|middle|ring|little|finger)(?:finger)?(?:print)?s?"
# With a number, as in palm1 or scan2, any other word may well stand for a person.
CAPTURE = r"(?:session|capture|visit)s?\d*"
OTHER = r"(?:hand|print|tenprint|scan|image|photo|template|card|flat)s?|side|rolled|plain|upper|lower|full|writers?|raw"
SIDE = r"(?P<side>left|right|lh|rh|l|r)"
SURNAMES = ("ring", "little")
PART = re.compile(f"(?:{SKIN}|{CAPTURE}|{OTHER}|{SIDE}){{1,3}}")


def named_side(text: str) -> str | None:
    """The side, for text such as "LH" or "Left hand" that says nothing else."""
    return SIDES.get(re.sub(r"hands?|palms?|side|[\W_]", "", text.lower()))


def is_part(folder: Path) -> bool:
    """Whether it is such as "left", "palms" or "Session 2", which anybody's folder may hold."""
    name = folder.parent.name if folder.name.lower() in SURNAMES else folder.name  # left/ring is a finger
    return _parse(name) is not None


def side_and_skin(names: Sequence[str]) -> tuple[str, str]:
    """The hand and the kind of skin that nested folders name. The innermost counts."""
    side, skin = "unknown", ""
    for found in filter(None, map(_parse, names)):
        side = SIDES.get(found["side"], side)
        skin = found["skin"] or skin
    return side, skin


def _parse(name: str) -> re.Match[str] | None:
    letters = re.sub(r"[\W_]", "", name.lower())
    found = PART.fullmatch(letters)
    if found and len(re.findall(SIDE, re.sub(f"{SKIN}|{CAPTURE}|{OTHER}", "", letters))) > 1:
        return None  # initials, such as RL
    return found
