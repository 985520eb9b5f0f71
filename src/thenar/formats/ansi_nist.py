"""The prints in an ANSI/NIST-ITL transaction."""

import functools
import re
import struct
from dataclasses import dataclass

import numpy as np

from thenar.base.errors import UnreadableError
from thenar.formats import efs, type9, wsq
from thenar.formats.images import check_size, grey_array, grey_pixels, open_image
from thenar.formats.record import Markup, Record, aspect_of, nominal_ppi, scaled_ppi
from thenar.formats.transaction import DATA, Fields, damaged, read_transaction
from thenar.model.positions import UNKNOWN_FINGER, UNKNOWN_PALM, UNKNOWN_SKIN, common_position

IMAGE_TYPES = (4, 13, 14, 15)
FINGER_TYPES, LATENT_TYPE = (4, 14), 13
LATENT_IMPRESSIONS = {*range(4, 8), *range(12, 16), *range(32, 36)}  # of a finger, a palm and a sole
VAGUE_POSITIONS = (UNKNOWN_FINGER, UNKNOWN_SKIN, UNKNOWN_PALM)
NO_POSITION = 255  # fills Type-4's list


@dataclass(frozen=True)
class Picture:
    type: int
    idc: int  # links it to a Type-9 record
    size: tuple[int, int]
    ppi: float | None
    positions: list[int]  # each that it may be
    raw_depth: int  # bits a pixel if it is not compressed, else 0
    data: bytes
    aspect: float = 1  # pixels an inch across, over those down

    def pixels(self) -> np.ndarray:
        check_size(*self.size)
        if not self.raw_depth:  # the data knows its codec better than the field that names it
            if self.data.startswith(wsq.MAGIC):
                return wsq.open_wsq(self.data).pixels()
            return grey_pixels(open_image(self.data), upright=False)  # minutiae are marked on the stored pixels
        width, height = self.size
        if self.raw_depth not in (8, 16, 24):
            raise UnreadableError(f"uncompressed pixels of {self.raw_depth} bits are not read; export 8-bit grey")
        count = width * height * self.raw_depth // 8
        if not 0 < count <= len(self.data):
            raise damaged("an image is smaller than its stated size")
        return grey_array(
            np.frombuffer(self.data[:count], ">u2" if self.raw_depth == 16 else "u1").reshape(height, width, -1)
        )


def read_ansi_nist(content: bytes) -> list[Record]:
    header, *records = read_transaction(content)
    pictures = [_type4(r, header) if r.type == 4 else _tagged_picture(r) for r in records if r.type in IMAGE_TYPES]
    marked = [r for r in records if r.type == 9 and (type9.block_of(r) or r.text(efs.REGION))]
    pairs: list[tuple[Picture | None, Fields | None]] = []
    for picture in pictures:  # one lift can hold several marks
        own = [record for record in marked if record.number(2) == picture.idc]
        marked = [record for record in marked if record.number(2) != picture.idc]
        pairs += [(picture, record) for record in own] or [(picture, None)]
    pairs += [(None, record) for record in marked if type9.block_of(record)]

    prints, alternatives = [], []
    for image, features in pairs:
        reversal = features.text(efs.LATERAL_REVERSAL).upper() if features else ""
        if reversal == "U":  # the examiner could not tell, so both readings are offered
            prints.append(_print(image, features, False, "if it is not mirrored"))
            alternatives.append(_print(image, features, True, "if it is mirrored"))
        else:
            prints.append(_print(image, features, reversal == "L"))
    if not prints:
        raise UnreadableError("it holds no print: no image of Type 4, 13, 14 or 15, and no standard Type-9 minutiae")
    return prints + alternatives


def _print(picture: Picture | None, features: Fields | None, mirrored: bool, remark: str = "") -> Record:
    """An image and the Type-9 record that describes it; either may be missing."""
    position, markup = _describe(picture, features, mirrored)
    frame, pixels, template, region = type9.Frame(), None, None, None
    if picture:
        width, height = picture.size
        frame = type9.Frame((width, round(height * picture.aspect)), picture.ppi, picture.aspect)
        negative = bool(features and features.text(efs.TONAL_REVERSAL).upper() == "N")
        pixels = functools.partial(_as_printed, picture, mirrored, negative)
    if features and type9.block_of(features):
        template = functools.partial(type9.read_type9, features, position, frame, mirrored, markup.latent)
    if features and features.text(efs.REGION):
        region = functools.partial(_outline, features, mirrored)
    return Record(
        pixels,
        template,
        frame.ppi,
        position=position,
        aspect=frame.aspect,
        region=region,
        markup=markup,
        remark=remark,
        mirrored=mirrored,
    )


def _describe(picture: Picture | None, features: Fields | None, mirrored: bool) -> tuple[int, Markup]:
    """The position, and the rest of what the records say. The features may be of one finger in an image of four."""
    codes = picture.positions if picture else []
    positions: list[tuple[str, ...]] = [(str(code),) for code in codes]
    own = type9.positions_of(features) if features else []
    if features and own and (len(own) > 1 or own[0] not in VAGUE_POSITIONS or not any(codes)):
        codes = own
        details = features.items(efs.POSITIONS) if type9.block_of(features) in (type9.EFS, None) else [[]] * len(own)
        positions = [(str(code), *map(str.strip, items[1:3])) for code, items in zip(own, details, strict=True)]
    kind = picture.type if picture else None
    if len(codes) == 1 and codes[0] in VAGUE_POSITIONS and not any(positions[0][1:]) and kind not in FINGER_TYPES:
        positions = []  # registration may know better
    latent = kind == LATENT_TYPE or bool(features and features.number(3) in LATENT_IMPRESSIONS)
    orientation = efs.read_orientation(features, mirrored) if features else None
    return common_position(codes), Markup(latent, tuple(positions), orientation)


def _as_printed(picture: Picture, mirrored: bool, negative: bool) -> np.ndarray:
    pixels = picture.pixels()
    pixels = 255 - pixels if negative else pixels
    return np.ascontiguousarray(pixels[:, ::-1]) if mirrored else pixels


def _outline(features: Fields, mirrored: bool, shape: tuple[int, ...], ppi: float) -> np.ndarray | None:
    return efs.read_region(features).outline(shape, ppi, mirrored)


def _type4(record: Fields, header: Fields) -> Picture:
    data = record.values[DATA]
    if len(data) < 18:
        raise damaged("a Type-4 record is cut short")
    impression, codes = data[5], data[6:12]
    idc, native, width, height, compression = struct.unpack_from(">4xB7xBHHB", data)
    stated = re.fullmatch(r"[0-9]{1,3}\.[0-9]+", header.text(12))  # pixels a millimetre
    ppi = (nominal_ppi(25.4 * float(stated[0])) if stated else None) or (None if native else 500)
    positions = [code for code in codes[:1] + codes[1:].rstrip(b"\0") if code != NO_POSITION]
    kind = LATENT_TYPE if impression in LATENT_IMPRESSIONS else record.type  # older files have no Type-13
    return Picture(kind, idc, (width, height), ppi, positions, 0 if compression else 8, data[18:])


def _tagged_picture(record: Fields) -> Picture:
    data, across, down = record.values.get(DATA, b""), record.number(9), record.number(10)
    ppi = scaled_ppi(record.number(8), across)
    if not ppi and data.startswith(wsq.MAGIC):
        ppi = wsq.open_wsq(data).ppi
    depth = (record.number(12) or 8) if record.text(11).upper() == "NONE" else 0
    size = record.number(6), record.number(7)
    return Picture(record.type, record.number(2), size, ppi, record.numbers(13), depth, data, aspect_of(across, down))
