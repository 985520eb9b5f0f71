"""The prints in an ANSI/NIST-ITL transaction."""

import functools
import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from thenar.base.errors import UnreadableError
from thenar.formats import efs, type9
from thenar.formats.embedded import Embedded
from thenar.formats.record import LATENT_IMPRESSIONS, Box, Markup, Record, aspect_of, nominal_ppi, scaled_ppi
from thenar.formats.signatures import kind_of
from thenar.formats.transaction import DATA, RS, Fields, damaged
from thenar.model.positions import PLAIN_THUMBS, UNKNOWN_POSITIONS, common_position

IMAGE_TYPES = (4, 13, 14, 15)
UNREAD_TYPES = {3: "a coarse finger", 5: "a coarse binary finger", 6: "a binary finger"}
FINGER_TYPES, LATENT_TYPE, USER_DEFINED_TYPE, SOLE_TYPE = (4, 14), 13, 7, 19
NO_POSITION = 255  # fills Type-4's list
BINARY_HEADER = struct.Struct(">4x2B6sB2HB")  # IDC, impression, positions, resolution flag, width, height, compression
MISSING, SEGMENTS, FBI_MISSING = 18, 21, 84  # fields of Types 14 and 15, of Type 14, and of Type 2
MAX_SEGMENTS = 5
REASONS = {"XX": "amputated", "UP": "unable to print"}


@dataclass(frozen=True)
class Picture:
    type: int
    idc: int  # links it to a Type-9 record
    image: Embedded
    ppi: float | None
    positions: list[int]  # each that it may be
    aspect: float = 1  # pixels an inch across, over those down
    missing: dict[int, str] = field(default_factory=dict)  # positions, and why each has no whole print
    segments: tuple[tuple[int, Box], ...] = ()


def read_prints(transaction: Iterable[Fields], format: str) -> list[Record]:
    """From the records of either encoding, of which the first is Type-1."""
    header, *records = transaction
    noted = {code: why for record in records if record.type == 2 for code, why in _missing(record, FBI_MISSING).items()}
    pictures = [_picture(record, header) for record in records if record.type in IMAGE_TYPES]
    pictures = [replace(picture, missing=noted | picture.missing) for picture in pictures]
    user_defined = [_picture(record, header) for record in records if _is_type7_image(record)]
    marked = [r for r in records if r.type == 9 and (type9.block_of(r) or r.text(efs.REGION))]
    pairs: list[tuple[Picture | None, Fields | None]] = []
    for picture in pictures:  # one lift can hold several marks
        own = [record for record in marked if record.number(2) == picture.idc]
        marked = [record for record in marked if record.number(2) != picture.idc]
        pairs += [(picture, record) for record in own] or [(picture, None)]
    by_idc = {picture.idc: picture for picture in user_defined}
    pairs += [(by_idc.get(record.number(2)), record) for record in marked if type9.block_of(record)]

    prints, alternatives = [], []
    for image, features in pairs:
        reversal = features.text(efs.LATERAL_REVERSAL).upper() if features else ""
        if reversal == "U":  # the examiner could not tell, so both readings are offered
            prints.append(_print(image, features, False, "if it is not mirrored"))
            alternatives.append(_print(image, features, True, "if it is mirrored"))
        else:
            prints.append(_print(image, features, reversal == "L"))
    # Type-7 comes last, so that the others keep their numbers. Beside them, one that is no latent may show anything.
    used = {id(image) for image, _ in pairs}
    alone = [one for one in user_defined if id(one) not in used and (one.type == LATENT_TYPE or not pairs)]
    prints += alternatives + [_print(picture, None, False) for picture in alone]
    prints += [_print(_picture(record, header), None, False) for record in records if record.type == SOLE_TYPE]
    if not prints:
        raise UnreadableError(
            "it holds no print: no image of Type 4, 7, 13 to 15 or 19, and no standard Type-9 minutiae"
        )
    unread = [record for record in records if record.type in UNREAD_TYPES]  # listed, so that none is lost unsaid
    prints += [Record(remark=f"Type-{record.type}, {UNREAD_TYPES[record.type]}") for record in unread]
    return [replace(record, format=format) for record in prints]


def _print(picture: Picture | None, features: Fields | None, mirrored: bool, remark: str = "") -> Record:
    """An image and the Type-9 record that describes it; either may be missing."""
    position, markup = _describe(picture, features, mirrored)
    frame, pixels, template, region = type9.Frame(), None, None, None
    size, missing = (0, 0), _why_missing(picture) if picture else ""
    if picture and (picture.image.data or not missing):
        size = width, height = picture.image.size()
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
        size=size,
        missing=missing,
        missing_fingers=frozenset(picture.missing if picture else ()),
        segments=picture.segments if picture else (),
    )


def _why_missing(picture: Picture) -> str:
    position = common_position(picture.positions)
    own = picture.missing.get(position) or picture.missing.get(PLAIN_THUMBS.get(position, position), "")
    return own if picture.image.data else own or next(iter(picture.missing.values()), "")


def _describe(picture: Picture | None, features: Fields | None, mirrored: bool) -> tuple[int, Markup]:
    """The position, and the rest of what the records say. The features may be of one finger in an image of four."""
    codes = picture.positions if picture else []
    positions: list[tuple[str, ...]] = [(str(code),) for code in codes]
    own = type9.positions_of(features) if features else []
    if features and own and (len(own) > 1 or own[0] not in UNKNOWN_POSITIONS or not any(codes)):
        codes = own
        details = features.items(efs.POSITIONS) if type9.block_of(features) in (type9.EFS, None) else [[]] * len(own)
        positions = [(str(code), *map(str.strip, items[1:3])) for code, items in zip(own, details, strict=True)]
    kind = picture.type if picture else None
    if len(codes) == 1 and codes[0] in UNKNOWN_POSITIONS and not any(positions[0][1:]) and kind not in FINGER_TYPES:
        positions = []  # registration may know better
    latent = kind == LATENT_TYPE or bool(features and features.number(3) in LATENT_IMPRESSIONS)
    orientation = efs.read_orientation(features, mirrored) if features else None
    return common_position(codes), Markup(latent, tuple(positions), orientation)


def _as_printed(picture: Picture, mirrored: bool, negative: bool) -> np.ndarray:
    pixels = picture.image.pixels()
    pixels = 255 - pixels if negative else pixels
    return np.ascontiguousarray(pixels[:, ::-1]) if mirrored else pixels


def _outline(features: Fields, mirrored: bool, shape: tuple[int, ...], ppi: float) -> np.ndarray | None:
    return efs.read_region(features).outline(shape, ppi, mirrored)


def _picture(record: Fields, header: Fields) -> Picture:
    if record.type not in (4, USER_DEFINED_TYPE):
        return _tagged_picture(record)
    if record.values.keys() == {DATA}:
        record = _with_tags(record)
    picture = _tagged_picture(record)
    stated = re.fullmatch(r"[0-9]{1,3}\.[0-9]+", header.text(12))  # pixels a millimetre
    ppi = (nominal_ppi(25.4 * float(stated[0])) if stated else None) or (500 if record.text(5) == "0" else None)
    return replace(
        picture,
        ppi=ppi or picture.ppi,
        positions=[code for place, code in enumerate(picture.positions) if code != NO_POSITION and (code or not place)],
    )


def _with_tags(record: Fields) -> Fields:
    """A binary record with the fields of a Type-14 one, and its resolution flag as field 5."""
    data = record.values[DATA]
    if len(data) < BINARY_HEADER.size:
        raise damaged(f"a Type-{record.type} record is cut short")
    idc, impression, codes, native, width, height, compression = BINARY_HEADER.unpack_from(data)
    numbers = {2: idc, 3: impression, 5: native, 6: width, 7: height}
    values = {field: b"%d" % number for field, number in numbers.items()}
    values[11] = b"" if compression else b"NONE"
    values[13] = RS.join(b"%d" % code for code in codes)
    return Fields(record.type, values | {DATA: data[BINARY_HEADER.size :]})


def _is_type7_image(record: Fields) -> bool:
    """Each agency defines Type-7 for itself. It is read where it is laid out as Type-4 is, as latents usually are."""
    if record.type != USER_DEFINED_TYPE or len(record.values.get(DATA, b"")) <= BINARY_HEADER.size:
        return False
    tagged = _with_tags(record) if record.values.keys() == {DATA} else record
    if tagged.text(11).upper() == "NONE":
        return len(tagged.values[DATA]) == tagged.number(6) * tagged.number(7)
    return kind_of(tagged.values[DATA]) in ("image", "wsq")


def _tagged_picture(record: Fields) -> Picture:
    across, down = record.number(9), record.number(10)
    depth = (record.number(12) or 8) if record.text(11).upper() == "NONE" else 0
    image = Embedded(record.values.get(DATA, b""), (record.number(6), record.number(7)), depth, packed=depth == 1)
    ppi = scaled_ppi(record.number(8), across) or image.own_ppi()
    aspect = aspect_of(across, down)
    missing = _missing(record, MISSING) if record.type != LATENT_TYPE else {}
    segments = _segments(record, aspect) if record.type == 14 else ()
    kind = LATENT_TYPE if record.number(3) in LATENT_IMPRESSIONS else record.type  # older files have no Type-13
    return Picture(kind, record.number(2), image, ppi, record.numbers(13), aspect, missing, segments)


def _missing(record: Fields, field: int) -> dict[int, str]:
    pairs = ([item.strip().upper() for item in [*items, ""][:2]] for items in record.items(field))
    return {int(code): REASONS[why] for code, why in pairs if why in REASONS and re.fullmatch("[0-9]{1,3}", code)}


def _segments(record: Fields, aspect: float) -> tuple[tuple[int, Box], ...]:
    """The field is optional, so a subfield that makes no sense is passed over."""
    segments = []
    for items in record.items(SEGMENTS)[:MAX_SEGMENTS]:
        if len(items) == 5 and all(re.fullmatch("[0-9]{1,5}", item.strip()) for item in items):
            position, left, right, top, bottom = map(int, items)
            segments.append((position, Box(left, round(top * aspect), right - left, round((bottom - top) * aspect))))
    return tuple(segments)
