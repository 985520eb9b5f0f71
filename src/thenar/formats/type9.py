"""Minutiae in ANSI/NIST-ITL Type-9 records: the Extended Feature Set, INCITS 378, or the legacy block."""

import numpy as np

from thenar import _core
from thenar.errors import ThenarError
from thenar.formats.record import nominal_ppi
from thenar.formats.rows import source_rows
from thenar.formats.transaction import Fields, damaged
from thenar.template import PPI, Template

EFS, INCITS, LEGACY = 331, 137, 12  # the field that holds each block's minutiae
NONE_PRESENT = 334
POSITIONS = {EFS: 302, INCITS: 134, LEGACY: 6}
UNITS_PER_INCH = 2540  # EFS and legacy coordinates are in 10 µm
MAX_UNITS = 50000
EFS_KINDS, LEGACY_KINDS = "XEB", "DAB"


def block_of(record: Fields) -> int | None:
    """The richest block that has minutiae, or says that there are none."""
    return next(
        (field for field in POSITIONS if record.values.get(field)),
        EFS if record.text(NONE_PRESENT) == "Y" else None,
    )


def position_of(record: Fields) -> int:
    return record.number(POSITIONS[block_of(record) or EFS])


def read_type9(
    record: Fields, position: int, size: tuple[int, int], image_ppi: float | None, ppi: float | None
) -> Template:
    """`size` and `image_ppi` are those of the linked image, if there is one."""
    block = block_of(record) or EFS
    items = record.items(block)
    if len(items) > _core.MAX_MINUTIAE:
        raise ThenarError(f"it is over the limit of {_core.MAX_MINUTIAE} minutiae; give one print's")
    try:
        if block == INCITS:
            ppi = ppi or nominal_ppi(record.number(131) * {1: 1, 2: 2.54}.get(record.number(130), 0)) or image_ppi
            if not ppi:
                raise ThenarError("the record states no resolution; give it with --ppi or ppi=")
            rows = [
                (int(x), int(y), 2 * int(turn), int(kind) % 3, int(quality))
                for _, x, y, turn, kind, quality, *_ in items
            ]
        else:  # these units are absolute, so the resolution only says which pixels they fall on
            ppi = ppi or image_ppi or PPI
            rows = _efs(record, items, ppi) if block == EFS else _legacy(items, size[1], ppi)
        table = np.array(rows, float).reshape(-1, 5)
    except (ValueError, IndexError, OverflowError):
        raise damaged(f"a minutia in field 9.{block:03} is unreadable") from None
    table[:, 2] = np.radians(table[:, 2] % 360)
    qualities = table[:, 4] * (table[:, 4] <= 100)
    return Template.from_minutiae(
        table[:, :3], ppi=ppi, kinds=table[:, 3], qualities=qualities, size=size, position=position
    )


def _efs(record: Fields, items: list[list[str]], ppi: float) -> list[tuple]:
    """Coordinates are from the corner of the region of interest."""
    region = next(iter(record.items(300)), [])
    left, top = (int(value or 0) for value in [*region[2:4], "", ""][:2])
    scale = ppi / UNITS_PER_INCH
    return [
        ((left + int(x)) * scale, (top + int(y)) * scale, int(degrees), _kind(EFS_KINDS, rest[:1]), 0)
        for x, y, degrees, *rest in items
    ]


def _legacy(items: list[list[str]], height: int, ppi: float) -> list[tuple]:
    """x, y and direction are run together, with five digits a coordinate for palms and four for fingers."""
    scale, rows = ppi / UNITS_PER_INCH, []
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


def efs_fields(template: Template) -> dict[int, object]:
    scale = UNITS_PER_INCH / template.ppi
    rows, size = source_rows(template, (MAX_UNITS - 1) / scale - 1)
    minutiae = [
        (round(x * scale), round(y * scale), round(degrees) % 360, EFS_KINDS[int(kind)])
        for x, y, degrees, kind, _ in rows
    ]
    region = [(round(size[0] * scale), round(size[1] * scale), 0, 0)]
    return {300: region, 302: template.position} | ({EFS: minutiae} if minutiae else {NONE_PRESENT: "Y"})
