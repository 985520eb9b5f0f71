"""Finger minutiae records: ISO/IEC 19794-2 and ANSI INCITS 378. The core reads them, so that C can too."""

import functools
import struct

from thenar import _core
from thenar.base.errors import LimitError, ResolutionError
from thenar.base.messages import setting
from thenar.formats.record import Record, nominal_ppi
from thenar.formats.rows import source_rows
from thenar.model.positions import single_finger
from thenar.model.template import Template, check_ppi

MAGIC = b"FMR\0"
ISO_STEPS, ANSI_STEPS = 256, 180  # of direction, in a turn
MAX_MINUTIAE, MAX_COORDINATE = 255, 0x3FFF
ISO_2011_HEADER, MAX_VIEWS = 15, 352  # bytes; the most that the 2011 edition allows
UNKNOWN_VENDOR = 0x0103  # in IBIA's register; ANSI 378 forbids an owner of 0


def read_fmr(content: bytes) -> list[Record]:
    return [
        Record(
            template=functools.partial(_read_view, content, number, view.ppi),
            declared_ppi=nominal_ppi(view.ppi),
            position=view.position,
            format=_edition(content),
        )
        for number, view in enumerate(_core.record_views(content))
    ]


def _edition(content: bytes) -> str:
    """Of a record that the core has accepted. ISO and ANSI share their version numbers, but not their lengths."""
    length = int.from_bytes(content[8:12])
    if content[4:7] in (b" 20", b"020"):
        return "ISO 19794-2:2005" if 0 < length <= len(content) else "ANSI 378-2004"
    end = ISO_2011_HEADER
    for _ in range(min(int.from_bytes(content[12:14]), MAX_VIEWS)):
        end += int.from_bytes(content[end : end + 4])
    return "ISO 19794-2:2011" if end == length else "ANSI 378-2009"


def _read_view(content: bytes, view: int, declared: float, given: float | None) -> Template:
    if not given and not declared:
        raise ResolutionError("the record states no resolution, or an ambiguous one; give it with " + setting("ppi"))
    check_ppi(given or declared)
    return Template(_core.Template.from_record(content, view, given or 0))


def write_fmr(template: Template, iso: bool) -> bytes:
    """ISO 2005 or ANSI 2004, with one view."""
    if len(template) > MAX_MINUTIAE:
        raise LimitError(
            f"it has {len(template)} minutiae and this format holds {MAX_MINUTIAE}; write EFS, or keep the best "
            f"{MAX_MINUTIAE} with " + setting("best", True)
        )
    rows, (width, height) = source_rows(template, MAX_COORDINATE)
    steps, resolution = ISO_STEPS if iso else ANSI_STEPS, round(template.ppi / 2.54)
    if resolution in (500, 1000):  # it would be taken for pixels an inch
        resolution -= 1
    position = single_finger(template.position)  # these editions know only fingers
    body = struct.pack(">2x4HBxBxBB", width, height, resolution, resolution, 1, position, template.quality, len(rows))
    for x, y, direction, kind, quality in rows:
        body += struct.pack(
            ">HHBB",
            int(kind) << 14 | round(x),
            round(y),
            round(direction / 360 * steps) % steps,
            int(quality),
        )
    body += bytes(2)
    length = struct.pack(">I", len(body) + 12) if iso else struct.pack(">2H2x", len(body) + 14, UNKNOWN_VENDOR)
    return MAGIC + b" 20\0" + length + body
