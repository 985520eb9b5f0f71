"""Finger minutiae records: ISO/IEC 19794-2 (2005, 2011) and ANSI INCITS 378 (2004, 2009). All are big-endian."""

import functools
import struct
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from thenar.base.errors import ThenarError
from thenar.formats.record import Record, metric_ppi
from thenar.formats.rows import restate, source_of, source_rows
from thenar.model.positions import single_finger
from thenar.model.template import Template

MAGIC = b"FMR\0"
ISO_STEPS, ANSI_STEPS = 256, 180  # of direction, in a turn
MAX_MINUTIAE, MAX_COORDINATE = 255, 0x3FFF
UNKNOWN_VENDOR = 0x0103  # in IBIA's register; ANSI 378 forbids an owner of 0
CUT_SHORT = "the minutiae record is cut short or its length is wrong; copy it again"


@dataclass(frozen=True)
class View:
    position: int
    size: tuple[int, int]
    resolution: tuple[int, int]  # pixels a centimetre
    minutiae: np.ndarray  # a row of five or six bytes each
    steps: int

    def template(self, given: float | None) -> Template:
        across, down = map(metric_ppi, self.resolution)
        ppi = given or across
        if not ppi:
            raise ThenarError("the record states no resolution, or an ambiguous one; give it with --ppi or ppi=")
        fields = self.minutiae.astype(int)
        x, y = ((fields[:, column] << 8 | fields[:, column + 1]) & MAX_COORDINATE for column in (0, 2))
        stretch = across / down if across and down else 1
        quality = fields[:, 5] if fields.shape[1] > 5 else np.zeros(len(fields), int)
        template = Template.from_minutiae(
            np.column_stack([x, y * stretch, fields[:, 4] * 2 * np.pi / self.steps]),
            ppi=ppi,
            kinds=(fields[:, 0] >> 6) % 3,
            qualities=quality * (quality <= 100),  # 254 and 255 mean not reported
            size=(self.size[0], round(self.size[1] * stretch)),
            position=self.position,
        )
        return restate(template, source_of(given, across))


class Cursor:
    def __init__(self, content: bytes, at: int) -> None:
        self.content, self.at = content, at

    def read(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(">" + layout, self.take(struct.calcsize(">" + layout)))

    def take(self, size: int) -> bytes:
        self.at += size
        if size < 0 or self.at > len(self.content):
            raise ThenarError(CUT_SHORT)
        return self.content[self.at - size : self.at]

    def minutiae(self, width: int = 6) -> np.ndarray:
        (count,) = self.read("B")
        return np.frombuffer(self.take(count * width), np.uint8).reshape(count, width)

    def skip_extension(self) -> None:
        self.take(*self.read("H"))


def read_fmr(content: bytes) -> list[Record]:
    version = content[4:7]
    if version in (b" 20", b"020"):  # "020" is not in the standards, but ANSI's own example has it
        views = _first_editions(content)
    elif version in (b"030", b"035"):
        views = _iso_2011(content) if version == b"030" and _walks_as_iso_2011(content) else _ansi_2009(content)
    else:
        raise ThenarError(
            f"minutiae records of version {version.decode('latin-1')!r} are not read; export ISO 2005 or 2011"
        )
    return [
        Record(
            template=view.template,
            declared_ppi=metric_ppi(view.resolution[0]),
            position=view.position,
        )
        for view in views
    ]


def _first_editions(content: bytes) -> Iterator[View]:
    """ISO 2005 and ANSI 2004 start alike, and differ in which reading of the length fits."""
    number = functools.partial(int.from_bytes, byteorder="big")
    layouts = [
        (content[8:10], 14, ANSI_STEPS),
        (content[8:12], 12, ISO_STEPS),
        (content[10:14], 18, ANSI_STEPS),
    ]
    fitting = [(number(field), at, steps) for field, at, steps in layouts if at + 12 <= number(field) <= len(content)]
    if not fitting or (fitting[0][1] != 14 and number(content[8:10]) > 25):
        raise ThenarError(CUT_SHORT)
    length, at, steps = fitting[0]
    cursor = Cursor(content[:length], at)
    width, height, across, down, count = cursor.read("2x4HBx")
    for index in range(count):
        if index:  # the last view's extension goes unread, since writers disagree on its length
            cursor.skip_extension()
        (position,) = cursor.read("B2x")
        yield View(position, (width, height), (across, down), cursor.minutiae(), steps)


def _ansi_2009(content: bytes) -> Iterator[View]:
    cursor = Cursor(content, 8)
    (count,) = cursor.read("11xBx")
    for index in range(count):
        if index:
            cursor.skip_extension()
        position, width, height, across, down = cursor.read("B7x4H")
        yield View(position, (width, height), (across, down), cursor.minutiae(), ANSI_STEPS)


def _walks_as_iso_2011(content: bytes) -> bool:
    """It shares its version with ANSI 2009, but has a chain of lengths that adds up to the whole."""
    length, count, certified = Cursor(content, 8).read("IHB")
    if length > len(content):
        raise ThenarError(CUT_SHORT)
    at = 15
    for _ in range(min(count, 352)):
        at += int.from_bytes(content[at : at + 4], "big")
    return certified <= 1 and count <= 352 and at == length


def _iso_2011(content: bytes) -> Iterator[View]:
    outer = Cursor(content, 12)
    count, certified = outer.read("HB")
    for _ in range(count):
        cursor = Cursor(outer.take(outer.read("I")[0] - 4), 14)  # past the date and the device
        cursor.take(5 * cursor.read("B")[0])  # quality blocks
        cursor.take(3 * cursor.read("B")[0] if certified else 0)
        position, across, down, width, height, layout = cursor.read("Bx2Hx2HB")
        if layout >> 4 not in (5, 6):
            raise ThenarError("the minutiae record is damaged: its minutiae are neither five nor six bytes long")
        yield View(position, (width, height), (across, down), cursor.minutiae(layout >> 4), ISO_STEPS)


def write_fmr(template: Template, iso: bool) -> bytes:
    """ISO 2005 or ANSI 2004, with one view."""
    if len(template) > MAX_MINUTIAE:
        raise ThenarError(
            f"it has {len(template)} minutiae and this format holds {MAX_MINUTIAE}; write EFS, or keep the best "
            f"{MAX_MINUTIAE} with --best or best=True"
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
