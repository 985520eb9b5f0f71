"""Minutiae as text: NBIS .xyt and CSV with named columns, and telling those from Thenar's JSON."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from thenar import _core
from thenar.base.errors import LimitError, ResolutionError, UnreadableError
from thenar.base.messages import setting
from thenar.formats import json_minutiae
from thenar.formats.rows import KINDS, is_unscaled, restate, source_of, source_rows
from thenar.formats.tables import Table, decode
from thenar.model.template import PPI, Template

Convention = Literal["nbis", "m1"]
MAX_SIZE = 8 << 20  # bytes; ample for the most minutiae that a template holds
KIND_NAMES = {
    **dict.fromkeys(["", "0", "other", "unknown", "x"], 0),
    **dict.fromkeys(["1", "ending", "ridge ending", "ridge_ending", "end", "termination", "e", "rig"], 1),
    **dict.fromkeys(["2", "bifurcation", "bif", "fork", "b"], 2),
}
DIRECTIONS = [
    name + unit
    for name in ("direction", "angle", "theta", "orientation", "dir", "t")
    for unit in ("", "deg", "degrees", "rad", "radians")
]
DIRECTIONS += ["degrees", "radians"]
COLUMNS = [("x", "xpx"), ("y", "ypx"), DIRECTIONS]
NAMES = {"xyt": "NBIS xyt", "csv": "CSV", "json": "JSON"}
NOT_TEXT = re.compile("[\ufffd\x01-\x08\x0e-\x1f]")
MOST_NOT_TEXT = 0.2  # of the characters; with more, they are pixels that happen to spell an x and a comma


def text_format(content: bytes) -> str | None:
    """Which of the three the start of a file looks like."""
    start = content[:4096].decode("utf-8-sig", "replace").replace("\0", "")
    if len(NOT_TEXT.findall(start)) > MOST_NOT_TEXT * len(start):
        return None
    if start.lstrip().startswith("{"):
        named = json_minutiae.FORMAT.encode() in content[:MAX_SIZE]  # keys come in any order
        return "json" if named or ('"minutiae"' in start and '"direction_degrees"' in start) else None
    if re.search(r"(?im)(^|[,;\t|])\W*x\b.*[,;\t|]|(^|[,;\t|])\W*x(_px)?\W*$|(^|[,;\t|])\W*x_px", start):
        return "csv"
    return "xyt" if re.search(r"(?m)^[^\S\n]*(-?[\d.]+[^\S\n]+){2}-?[\d.]+\s", start + "\n") else None


def read_text(content: bytes, kind: str, convention: Convention | None, ppi: float | None) -> Template:
    if len(content) > MAX_SIZE:
        raise LimitError(f"the text is over the limit of {MAX_SIZE >> 20} MiB; give one print's minutiae")
    if kind == "xyt":
        return restate(_read_xyt(decode(content), convention, ppi), source_of(ppi, None))
    return _read_csv(content, ppi) if kind == "csv" else json_minutiae.read_json(decode(content), ppi)


def _numbers(rows: Iterable[tuple[int, Sequence[str]]], width: int) -> np.ndarray:
    table: list[list[float]] = []
    for line, cells in rows:
        if len(table) == _core.MAX_MINUTIAE:
            raise LimitError(f"it is over the limit of {_core.MAX_MINUTIAE} minutiae; give one print's")
        table.append([_number(cell, line) for cell in cells])
    return np.array(table).reshape(-1, width)


def _number(cell: str, line: int) -> float:
    try:
        if math.isfinite(value := float(cell.replace("−", "-"))):
            return value
    except ValueError:
        pass
    raise UnreadableError(f"line {line} has {cell[:40]!r} where a plain number should be; mend or remove it")


def _check_convention(convention: str | None) -> None:
    if convention not in ("nbis", "m1"):
        nbis = setting("convention", "nbis") + " for mindtct's own output"
        m1 = setting("convention", "m1") + " for that of `mindtct -m1`"
        raise UnreadableError("an .xyt file cannot say how it measures; give " + nbis + ", or " + m1)


def _read_xyt(text: str, convention: Convention | None, ppi: float | None) -> Template:
    _check_convention(convention)
    lines = [
        (number, cells) for number, line in enumerate(text.splitlines(), 1) if (cells := line.partition("#")[0].split())
    ]
    for number, cells in lines:
        if len(cells) not in (3, 4):
            raise UnreadableError(f"line {number} has {len(cells)} values; .xyt lines are x, y, direction and quality")
    x, y, direction, quality = _numbers(((number, [*cells, "0"][:4]) for number, cells in lines), 4).T
    if direction.max(initial=0) > (180 if convention == "m1" else 360) or direction.min(initial=0) < 0:
        raise UnreadableError(f"its directions reach {direction.max():g}, so it is not in the {convention} convention")
    if convention == "m1":
        degrees = 2 * direction
    else:  # y is from the bottom of an image of unknown height, which can only shift the print
        y, degrees = y.max(initial=0) - y, direction + 180
    return Template.from_minutiae(np.column_stack([x, y, np.radians(degrees % 360)]), ppi=ppi or PPI, qualities=quality)


def _read_csv(content: bytes, ppi: float | None) -> Template:
    table = Table(content, COLUMNS, [("kind", "type"), ("quality", "q"), ("ppi", "dpi")])
    if any(re.search(r"[(\[](?!px|pixel)", name.lower()) for name in table.names[:2]):
        raise UnreadableError(
            f"the columns {table.names[0][:40]} and {table.names[1][:40]} are not in pixels; convert them"
        )

    # Where commas are free to mark decimals, a point may mark thousands.
    grouping = re.compile(r"-?[1-9]\d?[.,]\d{3}" if table.delimiter == ";" else r"-?[1-9]\d?,\d{3}")

    def plain(line: int, cells: list[str]) -> tuple[int, list[str]]:
        x, y, direction, kind, quality, stated = cells
        if kind.lower().removesuffix(".0") not in KIND_NAMES:
            raise UnreadableError(f"line {line} has the kind {kind[:40]!r}; use {', '.join(KINDS)}")
        cells = [
            x,
            y,
            direction.removesuffix("°"),
            str(KIND_NAMES[kind.lower().removesuffix(".0")]),
            quality or "0",
            stated or "0",
        ]
        if grouped := [cell for cell in (x, y, stated) if grouping.fullmatch(cell)]:
            raise UnreadableError(
                f"line {line} has {grouped[0]}, which may mark decimals or thousands; use plain numbers"
            )
        return line, [cell.replace(",", ".") for cell in cells]

    x, y, direction, kind, quality, resolution = _numbers((plain(*row) for row in table.rows()), 6).T
    stated = np.unique(resolution[resolution != 0])
    if len(stated) > 1:
        raise ResolutionError("its rows state different resolutions; give one print's minutiae")
    if _in_degrees(table.names[2], direction):
        direction = np.radians(direction)
    if quality.max(initial=0) <= 1 and (quality % 1).any():  # a share, not a percentage
        quality *= 100
    declared = float(stated.sum())
    points = np.column_stack([x, y, direction])
    template = Template.from_minutiae(points, ppi=ppi or declared or PPI, kinds=kind, qualities=quality)
    return restate(template, source_of(ppi, declared))


def _in_degrees(name: str, directions: np.ndarray) -> bool:
    if unit := re.search("deg|°|rad", name.lower()):
        return unit[0] != "rad"
    largest = np.abs(directions).max(initial=0)
    if largest > 256 or not len(directions):
        return True
    if largest <= 6.3 and (directions % 1).any():
        return False
    # Whole numbers this small could also be the 180 or 256 steps of ANSI 378 and ISO 19794-2.
    if largest > 6.3 and ((directions % 1).any() or directions.min() < 0):
        return True
    raise UnreadableError(
        f"the unit of the column {name[:40]} is unclear; name it direction_degrees or direction_radians"
    )


def write_xyt(template: Template, convention: Convention | None) -> bytes:
    """At 500 ppi, which is what NBIS assumes."""
    _check_convention(convention)
    x, y, direction = template.minutiae.T
    if convention == "m1":
        angle = np.round(np.degrees(direction) / 2) % 180
    else:
        height = max(round(template.size[1] * PPI / template.ppi), y.max(initial=0))
        y, angle = height - y, np.round(np.degrees(direction) + 180) % 360
    return "".join(
        f"{a:.0f} {b:.0f} {c:.0f} {d}\n" for a, b, c, d in zip(x, y, angle, template.qualities, strict=True)
    ).encode()


def write_csv(template: Template) -> bytes:
    ppi = "" if is_unscaled(template) else f"{template.ppi:g}"
    lines = (
        f"{round(x, 2):.9g},{round(y, 2):.9g},{degrees:.2f},{KINDS[int(kind)]},{quality:.0f},{ppi}\n"
        for x, y, degrees, kind, quality in source_rows(template)[0]
    )
    return "".join(["x,y,direction_degrees,kind,quality,ppi\n", *lines]).encode()
