"""Minutiae in ANSI/NIST-ITL Type-9 records: the Extended Feature Set, INCITS 378, or the legacy block."""

from dataclasses import dataclass

import numpy as np

from thenar import _core
from thenar.base.errors import LimitError, ResolutionError
from thenar.base.messages import setting
from thenar.formats import efs
from thenar.formats.record import aspect_of, scaled_ppi
from thenar.formats.rows import restate, source_of
from thenar.formats.transaction import Fields, damaged
from thenar.model.template import PPI, Template

EFS, INCITS, LEGACY = efs.MINUTIAE, 137, 12  # the field that holds each block's minutiae
POSITIONS = {EFS: efs.POSITIONS, INCITS: 134, LEGACY: 6}
LEGACY_KINDS = "DAB"
LEGACY_READER, LEGACY_AUTOMATIC = 5, "A"  # field 9.005, and its code for minutiae that nobody could edit


@dataclass(frozen=True)
class Frame:
    """The image that minutiae lie on, once its pixels are square."""

    size: tuple[int, int] = (0, 0)
    ppi: float | None = None
    aspect: float = 1  # that it had before


def block_of(record: Fields) -> int | None:
    """The richest block that has minutiae, or says that there are none."""
    return next(
        (field for field in POSITIONS if record.values.get(field)),
        EFS if record.text(efs.NONE_PRESENT) == "Y" else None,
    )


def positions_of(record: Fields) -> list[int]:
    """Every position that the print may be."""
    return record.numbers(POSITIONS[block_of(record) or EFS])


def read_type9(
    record: Fields, position: int, frame: Frame, mirrored: bool, latent: bool, given: float | None
) -> Template:
    """With `mirrored`, the minutiae are turned back to the way that a print has them."""
    block = block_of(record) or EFS
    items = record.items(block)
    if len(items) > _core.MAX_MINUTIAE:
        raise LimitError(f"it is over the limit of {_core.MAX_MINUTIAE} minutiae; give one print's")
    # The other blocks have absolute units, so their resolution only says which pixels they fall on.
    declared: float | None = frame.ppi or PPI
    if block == INCITS:
        declared = scaled_ppi(record.number(130), record.number(131)) or frame.ppi
    ppi = given or declared
    if not ppi:
        raise ResolutionError("the record states no resolution; give it with " + setting("ppi"))
    try:
        if block == INCITS:
            rows = _incits(record, items, frame)
        else:
            rows = _efs(record, items, ppi) if block == EFS else _legacy(items, frame.size[1], ppi)
        table = np.array(rows, float).reshape(-1, 5)
    except (ValueError, IndexError, OverflowError):
        raise damaged(f"a minutia in field 9.{block:03} is unreadable") from None
    x, y, degrees, kinds, qualities = table.T
    if mirrored:
        region = efs.read_region(record)
        edge = frame.size[0] - 1 if frame.size[0] else (2 * region.left + region.width) * ppi / efs.UNITS_PER_INCH
        x, degrees = edge - x, 180 - degrees
    template = Template.from_minutiae(
        np.column_stack([x, y, np.radians(degrees % 360)]),
        ppi=ppi,
        kinds=kinds,
        qualities=qualities * (qualities <= 100),
        size=frame.size,
        position=position,
        examiner=latent and not _found_by_program(record, block),
    )
    pose = efs.stated_pose(template, efs.read_orientation(record, mirrored))
    unscaled = block != INCITS and any(frame.size) and not frame.ppi  # their image says that its scale is unknown
    return restate(template, source_of(given, None if unscaled else declared), pose)


def _found_by_program(record: Fields, block: int) -> bool:
    """Whether the record says that no person checked the minutiae."""
    if block == EFS:
        return efs.found_by_program(record)
    return any(item.strip().upper() == LEGACY_AUTOMATIC for items in record.items(LEGACY_READER) for item in items[1:2])


def _incits(record: Fields, items: list[list[str]], frame: Frame) -> list[tuple]:
    across, down = record.number(131), record.number(132)
    stretch = aspect_of(across, down) if across and down else frame.aspect
    return [
        (int(x), int(y) * stretch, 2 * int(turn), int(kind) % 3, int(quality))
        for _, x, y, turn, kind, quality, *_ in items
    ]


def _efs(record: Fields, items: list[list[str]], ppi: float) -> list[tuple]:
    """Coordinates are from the corner of the region of interest."""
    region, scale = efs.read_region(record), ppi / efs.UNITS_PER_INCH
    return [
        ((region.left + int(x)) * scale, (region.top + int(y)) * scale, int(degrees), _kind(efs.KINDS, rest[:1]), 0)
        for x, y, degrees, *rest in items
    ]


def _legacy(items: list[list[str]], height: int, ppi: float) -> list[tuple]:
    """x, y and direction are run together, with five digits a coordinate for palms and four for fingers."""
    scale, rows = ppi / efs.UNITS_PER_INCH, []
    for _, packed, *rest in items:
        digits = {11: 4, 13: 5}.get(len(packed))
        if not digits:
            raise ValueError(packed)
        x, y, degrees = int(packed[:digits]), int(packed[digits:-3]), int(packed[-3:])
        rows.append((x * scale, y * scale, degrees + 180, _kind(LEGACY_KINDS, rest[1:2])))
    top = height or max(row[1] for row in rows)  # y is from the bottom
    return [(x, top - y, degrees, kind, 0) for x, y, degrees, kind in rows]


def _kind(letters: str, item: list[str]) -> int:
    return letters.index(item[0]) if item and item[0] in tuple(letters) else 0
