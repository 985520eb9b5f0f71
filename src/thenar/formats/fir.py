"""Finger image records: ISO/IEC 19794-4 (2005 and 2011) and ANSI INCITS 381-2004."""

import io
import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from thenar.base.errors import LimitError, UnreadableError
from thenar.formats.embedded import Embedded
from thenar.formats.record import (
    LATENT_FINGER,
    LATENT_IMPRESSIONS,
    LATENT_PALM,
    UNKNOWN_IMPRESSION,
    Markup,
    Record,
    aspect_of,
    scaled_ppi,
)
from thenar.formats.signatures import kind_of
from thenar.formats.transaction import MAX_RECORDS
from thenar.model.positions import FINGER_CODES, PALM_CODES, PLAIN_THUMBS, UNKNOWN_FINGER, UNKNOWN_PALM

MAGIC, FIRST_EDITION, SECOND_EDITION = b"FIR\0", b"010\0", b"020\0"
RAW, BIT_PACKED, LOSSLESS_JPEG_2000 = 0, 1, 5  # the last is the 2011 edition's code
PER_INCH = 1
POSITIONS = {*range(11), 13, 14, 15, *range(20, 37), *range(40, 51)}  # of the 2011 edition

# The 2005 layouts differ only in the four vendor bytes that ANSI puts after the length.
HEADER_SIZES = {"ISO 19794-4:2005": 32, "ANSI 381-2004": 36}
SHARED_2005 = struct.Struct(">B4x2H2B2x")  # the header's end: unit, image resolutions, depth, compression
VIEW_2005 = struct.Struct(">IB3xB2Hx")  # length, position, impression, width, height
HEADER_2011 = struct.Struct(">IH2B")  # length, count, certification flag, positions
CAPTURE_2011 = struct.Struct(">I9s5xB")  # length, date, count of quality blocks
VIEW_2011 = struct.Struct(">3B4H3B2HI")  # the fields of `View`, in order
QUALITY_SIZE, CERTIFICATION_SIZE = 5, 3
NO_DATE = b"\xff" * 9


class View(NamedTuple):
    """What the record says of one image."""

    position: int
    number: int
    unit: int
    scan_across: int
    scan_down: int
    across: int
    down: int
    depth: int
    compression: int
    impression: int
    width: int
    height: int
    data_length: int


def read_fir(content: bytes) -> list[Record]:
    version = content[4:8]
    if version not in (FIRST_EDITION, SECOND_EDITION):
        name = version[:3].decode("latin-1")
        raise UnreadableError(f"version {name!r} of ISO 19794-4 is not read; export the 2005 or 2011 edition")
    for name in ["ISO 19794-4:2011"] if version == SECOND_EDITION else HEADER_SIZES:
        walk = _views_2011(content) if version == SECOND_EDITION else _views_2005(content, HEADER_SIZES[name])
        try:
            views = list(walk)
        except (ValueError, struct.error):  # the lengths do not add up in this layout
            continue
        return [_record(view, data, name) for view, data in views]
    raise UnreadableError("the ISO 19794-4 record is cut short, or a length or count in it is wrong; ask for it again")


def _views_2005(content: bytes, header_size: int) -> Iterator[tuple[View, bytes]]:
    """The header counts fingers, not their views, so the record is walked to its end."""
    end = int.from_bytes(content[8:14])
    unit, across, down, depth, compression = SHARED_2005.unpack_from(content, header_size - SHARED_2005.size)
    at = header_size
    for number in range(MAX_RECORDS + 1):
        if at == end:
            return
        length, position, impression, width, height = VIEW_2005.unpack_from(content, at)
        data = _slice(content, at + VIEW_2005.size, at + length, end)
        scale = unit, across, down, across, down
        yield View(position, number, *scale, depth, compression, impression, width, height, len(data)), data
        at += length
    raise _too_many()


def _views_2011(content: bytes) -> Iterator[tuple[View, bytes]]:
    _, count, certified, _ = HEADER_2011.unpack_from(content, 8)
    if count > MAX_RECORDS:
        raise _too_many()
    start = 8 + HEADER_2011.size
    for _ in range(count):
        length, _, qualities = CAPTURE_2011.unpack_from(content, start)
        at = start + CAPTURE_2011.size + qualities * QUALITY_SIZE
        if certified:
            (certifications,) = struct.unpack_from("B", content, at)
            at += 1 + certifications * CERTIFICATION_SIZE
        view = View(*VIEW_2011.unpack_from(content, at))
        at += VIEW_2011.size
        yield view, _slice(content, at, at + view.data_length, start + length)
        start += length  # past any extensions


def _slice(content: bytes, start: int, stop: int, limit: int) -> bytes:
    if not start <= stop <= min(limit, len(content)):
        raise ValueError
    return content[start:stop]


def _too_many() -> LimitError:
    return LimitError(f"it lists more than {MAX_RECORDS} images; give one subject's prints")


def _record(view: View, data: bytes, name: str) -> Record:
    if not data:  # as devices send a finger that they could not take
        return Record(position=view.position, missing="not captured", format=name)
    size = view.width, view.height
    mislabelled = len(data) != view.width * view.height and kind_of(data) in ("image", "wsq")
    raw = view.compression in (RAW, BIT_PACKED) and not mislabelled
    image = Embedded(data, size, (view.depth or 8) if raw else 0, packed=view.compression == BIT_PACKED)
    return Record(
        image.pixels,
        declared_ppi=scaled_ppi(view.unit, view.across) or image.own_ppi(),
        position=view.position,
        aspect=aspect_of(view.across, view.down),
        markup=Markup(latent=view.impression in LATENT_IMPRESSIONS),
        size=image.size(),
        format=name,
    )


def write_fir(pixels: np.ndarray, ppi: float, position: int, latent: bool) -> bytes:
    """The 2011 edition, with one image in lossless JPEG 2000."""
    from PIL import Image

    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG2000", irreversible=False)
    data = buffer.getvalue()
    height, width = pixels.shape
    position = PLAIN_THUMBS.get(position, position)
    if position not in POSITIONS:
        position = UNKNOWN_FINGER if position in FINGER_CODES or position < UNKNOWN_PALM else UNKNOWN_PALM
    impression = UNKNOWN_IMPRESSION
    if latent:
        impression = LATENT_PALM if position in PALM_CODES else LATENT_FINGER
    scale = PER_INCH, *[round(ppi)] * 4
    view = VIEW_2011.pack(position, 0, *scale, 8, LOSSLESS_JPEG_2000, impression, width, height, len(data))
    length = CAPTURE_2011.size + len(view) + len(data)
    header = HEADER_2011.pack(8 + HEADER_2011.size + length, 1, 0, 1)
    return MAGIC + SECOND_EDITION + header + CAPTURE_2011.pack(length, NO_DATE, 0) + view + data
