"""The card formats of ISO/IEC 19794-2. They are bare minutiae, so the user must name them."""

import functools
from typing import Literal

import numpy as np

from thenar.base.errors import LimitError, ThenarError, UnreadableError
from thenar.base.messages import setting
from thenar.formats.fmr import MAX_MINUTIAE
from thenar.formats.record import Record
from thenar.formats.rows import keep_best, restate
from thenar.formats.wrappers import DATA_BLOCK, STRUCTURED_BLOCK, tagged_values
from thenar.model.template import PPI, Template

Card = Literal["compact", "normal"]
MINUTIA_SIZES = {"compact": 3, "normal": 5}  # bytes
MAX_SIZE = 5 * MAX_MINUTIAE + 64  # with room for tags
COMPACT_UNIT, NORMAL_UNIT = PPI / 254, PPI / 2540  # px in 0.1 mm and in 0.01 mm
COMPACT_RANGE, COMPACT_STEPS, NORMAL_STEPS = 256, 64, 256  # of a coordinate; of direction, in a turn
MINUTIAE_TAG = b"\x81"
LEAST_SORTED = 12  # minutiae; fewer could be in order by chance


def read_card(content: bytes, card: Card) -> list[Record]:
    data = _without_tags(content)
    count, spare = divmod(len(data), MINUTIA_SIZES[card])
    if spare or not 0 < count <= MAX_MINUTIAE:
        raise UnreadableError(
            f"a {card} card is 1 to {MAX_MINUTIAE} minutiae of {MINUTIA_SIZES[card]} bytes, and this has "
            f"{len(data):,} bytes; check " + setting("card")
        )
    columns = np.frombuffer(data, np.uint8).reshape(count, -1).T.astype(int)
    rows = _compact(*columns) if card == "compact" else _normal(*columns)
    return [Record(template=functools.partial(_template, rows), format=f"ISO 19794-2 {card} card")]


def _without_tags(content: bytes) -> bytes:
    """Minutiae can begin like a tag, so one counts only if its length fits."""
    tag, value = next(tagged_values(content), (b"", b""))
    if tag == STRUCTURED_BLOCK and content.endswith(value):
        return dict(tagged_values(value)).get(MINUTIAE_TAG, content)
    return value if tag == DATA_BLOCK and len(content) - len(value) <= 5 and content.endswith(value) else content


def _compact(x: np.ndarray, y: np.ndarray, last: np.ndarray) -> np.ndarray:
    kinds, steps = np.divmod(last, COMPACT_STEPS)
    return np.column_stack([_unwrapped(x) * COMPACT_UNIT, _unwrapped(y) * COMPACT_UNIT, steps / COMPACT_STEPS, kinds])


def _normal(
    x_high: np.ndarray, x_low: np.ndarray, y_high: np.ndarray, y_low: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    x = (x_high & 0x3F) << 8 | x_low
    y = (y_high & 0x3F) << 8 | y_low
    return np.column_stack([x * NORMAL_UNIT, y * NORMAL_UNIT, steps / NORMAL_STEPS, x_high >> 6])


def _unwrapped(values: np.ndarray) -> np.ndarray:
    """A card that is sorted by a coordinate may go past 25.5 mm in it, by starting again from 0."""
    steps = np.diff(values, prepend=0)
    falls = steps < 0
    if len(values) < LEAST_SORTED or falls.sum() > 2 or (steps[falls] > -COMPACT_RANGE // 2).any():
        return values
    return values + COMPACT_RANGE * falls.cumsum()


def _template(rows: np.ndarray, _: float | None) -> Template:
    """The units are absolute, so a given resolution changes nothing."""
    x, y, turns, kinds = rows.T
    return restate(Template.from_minutiae(np.column_stack([x, y, 2 * np.pi * turns]), kinds=kinds % 3), "declared")


def write_compact(template: Template, best: bool) -> bytes:
    """A print that lies past the card's 25.5 mm is moved to the corner."""
    if not len(template):
        raise ThenarError("it has no minutiae, and an empty card cannot be read back; scan it again")
    if best:
        template = keep_best(_middle(template), MAX_MINUTIAE)
    places = _places(template)
    places -= np.where((places.min(0) < 0) | (places.max(0) >= COMPACT_RANGE), places.min(0), 0)
    if len(template) > MAX_MINUTIAE or places.max() >= COMPACT_RANGE:
        raise LimitError(
            f"a compact card holds {MAX_MINUTIAE} minutiae within 25.5 mm each way, and it has {len(template)} within "
            f"{places.max() / 10:g} mm; write EFS, or keep the middle of the print with " + setting("best", True)
        )
    steps = np.round(template.columns.direction / (2 * np.pi) * COMPACT_STEPS) % COMPACT_STEPS
    return np.column_stack([places, template.kinds * COMPACT_STEPS + steps]).astype(np.uint8).tobytes()


def _places(template: Template) -> np.ndarray:
    return np.round(template.columns.xy / COMPACT_UNIT).astype(int)


def _middle(template: Template) -> Template:
    """The minutiae in the square that a card can hold, around the one nearest their centre."""
    places = _places(template)
    centre = places[np.abs(places - np.median(places, 0)).sum(1).argmin()]
    lowest = places.min(0)
    corner = (centre - COMPACT_RANGE // 2).clip(lowest, np.maximum(places.max(0) - COMPACT_RANGE + 1, lowest))
    inside = ((places >= corner) & (places < corner + COMPACT_RANGE)).all(1)
    return restate(template, template.ppi_source, kept=inside)
