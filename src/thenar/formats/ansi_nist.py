"""The prints in an ANSI/NIST-ITL transaction, and writing one."""

import datetime
import functools
import re
import struct
import zlib
from dataclasses import dataclass

import numpy as np

from thenar.errors import ThenarError
from thenar.formats import type9, wsq
from thenar.formats.images import check_size, encode_png, grey_array, grey_pixels, open_image
from thenar.formats.record import Record, nominal_ppi
from thenar.formats.transaction import DATA, Fields, damaged, read_transaction, write_record
from thenar.template import Template

IMAGE_TYPES = (4, 13, 14, 15)
UNKNOWN_IMPRESSION, UNKNOWN_PALM = 29, 20


@dataclass(frozen=True)
class Picture:
    idc: int  # links it to a Type-9 record
    size: tuple[int, int]
    ppi: float | None
    position: int
    raw_depth: int  # bits a pixel if it is not compressed, else 0
    data: bytes
    aspect: float = 1  # pixels an inch across, over those down

    def pixels(self) -> np.ndarray:
        check_size(*self.size)
        if abs(self.aspect - 1) > 0.02:
            raise ThenarError("its pixels are not square; resample the image to one resolution")
        if not self.raw_depth:  # the data knows its codec better than the field that names it
            return (
                wsq.open_wsq(self.data).pixels()
                if self.data.startswith(wsq.MAGIC)
                else grey_pixels(open_image(self.data))
            )
        width, height = self.size
        if self.raw_depth not in (8, 16, 24):
            raise ThenarError(f"uncompressed pixels of {self.raw_depth} bits are not read; export 8-bit grey")
        count = width * height * self.raw_depth // 8
        if not 0 < count <= len(self.data):
            raise damaged("an image is smaller than its stated size")
        return grey_array(
            np.frombuffer(self.data[:count], ">u2" if self.raw_depth == 16 else "u1").reshape(height, width, -1)
        )


def read_ansi_nist(content: bytes) -> list[Record]:
    header, *records = read_transaction(content)
    pictures = [_type4(r, header) if r.type == 4 else _tagged_picture(r) for r in records if r.type in IMAGE_TYPES]
    marked = [record for record in records if record.type == 9 and type9.block_of(record)]
    prints = []
    for picture in pictures:
        own = next((record for record in marked if record.number(2) == picture.idc), None)
        marked = [record for record in marked if record is not own]
        position = picture.position or (type9.position_of(own) if own else 0)
        minutiae = functools.partial(type9.read_type9, own, position, picture.size, picture.ppi) if own else None
        prints.append(Record(picture.pixels, minutiae, picture.ppi, position=position))
    for record in marked:
        position = type9.position_of(record)
        prints.append(
            Record(
                template=functools.partial(type9.read_type9, record, position, (0, 0), None),
                position=position,
            )
        )
    if not prints:
        raise ThenarError("it holds no print: no image of Type 4, 13, 14 or 15, and no standard Type-9 minutiae")
    return prints


def _type4(record: Fields, header: Fields) -> Picture:
    data = record.values[DATA]
    if len(data) < 18:
        raise damaged("a Type-4 record is cut short")
    idc, position, native, width, height, compression = struct.unpack_from(">4xBxB5xBHHB", data)
    stated = re.fullmatch(r"[0-9]{1,3}\.[0-9]+", header.text(12))  # pixels a millimetre
    ppi = (nominal_ppi(25.4 * float(stated[0])) if stated else None) or (None if native else 500)
    return Picture(idc, (width, height), ppi, position % 255, 0 if compression else 8, data[18:])


def _tagged_picture(record: Fields) -> Picture:
    data, across, down = record.values.get(DATA, b""), record.number(9), record.number(10)
    ppi = nominal_ppi(across * {1: 1, 2: 2.54}.get(record.number(8), 0))
    if not ppi and data.startswith(wsq.MAGIC):
        ppi = wsq.open_wsq(data).ppi
    depth = (record.number(12) or 8) if record.text(11).upper() == "NONE" else 0
    size = record.number(6), record.number(7)
    return Picture(record.number(2), size, ppi, record.number(13), depth, data, across / down if across and down else 1)


def write_ansi_nist(template: Template, image: np.ndarray | None = None) -> bytes:
    """A Type-9 EFS record and, given the source's pixels, its image: Type-15, or Type-14 for a finger."""
    today = datetime.date.today().strftime("%Y%m%d")
    records = [(2, 0, {}), (9, 1, {3: UNKNOWN_IMPRESSION, 4: "U"} | type9.efs_fields(template))]
    if image is not None:
        if template.size not in (image.shape[::-1], (0, 0)):
            raise ThenarError(
                f"the image is not the {template.size[0]} x {template.size[1]} px that the minutiae came from"
            )
        finger, ppi = 0 < template.position < UNKNOWN_PALM and template.position != 18, round(template.ppi)
        fields = {
            3: UNKNOWN_IMPRESSION,
            4: "THENAR",
            5: today,
            6: image.shape[1],
            7: image.shape[0],
            8: 1,
            9: ppi,
            10: ppi,
        }
        position = template.position if finger else max(template.position, UNKNOWN_PALM)
        records.append(
            (14 if finger else 15, 1, fields | {11: "PNG", 12: 8, 13: position, DATA: encode_png(image, ppi)})
        )
    body = b"".join(write_record(kind, {2: f"{idc:02}"} | fields) for kind, idc, fields in records)
    contents = [(1, len(records)), *((kind, f"{idc:02}") for kind, idc, _ in records)]
    control = f"{zlib.crc32(body):010}"
    header = {
        2: "0500",
        3: contents,
        4: "PRINT",
        5: today,
        7: "UNKNOWN",
        8: "THENAR",
        9: control,
        11: "00.00",
        12: "00.00",
    }
    return write_record(1, header) + body
