"""Writing an ANSI/NIST-ITL transaction."""

import datetime
import re
import zlib
from dataclasses import dataclass, replace

import numpy as np

from thenar.base.errors import ThenarError
from thenar.formats import efs
from thenar.formats.images import encode_png
from thenar.formats.record import LATENT_FINGER, LATENT_PALM, LATENT_SKIN, UNKNOWN_IMPRESSION, Markup
from thenar.formats.rows import is_unscaled
from thenar.formats.transaction import DATA, write_record
from thenar.model.positions import FINGER_CODES, PALM_CODES, UNKNOWN_PALM, UNKNOWN_SKIN, common_position
from thenar.model.template import Template

MAX_LATENT_POSITIONS = 6


@dataclass(frozen=True)
class Submission:
    """What the user says of a transaction. `thenar.export` describes the fields."""

    transaction_type: str = "PRINT"
    destination_agency: str = "UNKNOWN"
    originating_agency: str = "THENAR"
    position: int | None = None
    latent: bool = False

    def __post_init__(self) -> None:
        for name in ("transaction_type", "destination_agency", "originating_agency"):
            if not re.fullmatch(r"[!-~][ -~]*", getattr(self, name)):  # a separator would start another field
                raise ThenarError(f"the {name.replace('_', ' ')} must be printable ASCII, and not empty")
        if self.position not in {None, UNKNOWN_SKIN, *FINGER_CODES, *PALM_CODES}:
            raise ThenarError(f"{self.position} is no finger or palm position; see docs/formats.md")


def write_ansi_nist(template: Template, image: np.ndarray | None, markup: Markup, submission: Submission) -> bytes:
    """A Type-9 EFS record and, given the source's pixels, its image."""
    today = datetime.date.today().strftime("%Y%m%d")
    markup = replace(markup, latent=markup.latent or submission.latent or template.mark)
    position = common_position(_codes(markup)) if markup.positions else efs.known_position(template)
    if submission.position is not None:
        position, markup = submission.position, replace(markup, positions=())
    impression = _latent_impression(position) if markup.latent else UNKNOWN_IMPRESSION

    records = [(2, 0, {}), (9, 1, {3: impression, 4: "U"} | efs.write_fields(template, position, markup))]
    if image is not None:
        kind, positions = _image_type(position, markup)
        fields = {3: impression, 4: submission.originating_agency, 5: today} | _image_fields(template, image, positions)
        records.append((kind, 1, fields))
    body = b"".join(write_record(kind, {2: f"{idc:02}"} | fields) for kind, idc, fields in records)
    header = {
        2: "0500",
        3: [(1, len(records)), *((kind, f"{idc:02}") for kind, idc, _ in records)],
        4: submission.transaction_type,
        5: today,
        7: submission.destination_agency,
        8: submission.originating_agency,
        9: f"{zlib.crc32(body):010}",
        11: "00.00",
        12: "00.00",
    }
    return write_record(1, header) + body


def _latent_impression(position: int) -> int:
    """Only later versions than the one that is written have one type for all skin."""
    if position in FINGER_CODES:
        return LATENT_FINGER
    return LATENT_PALM if position in PALM_CODES else LATENT_SKIN


def _codes(markup: Markup) -> list[int]:
    return list(dict.fromkeys(int(items[0]) for items in markup.positions))


def _image_type(position: int, markup: Markup) -> tuple[int, list[int]]:
    """The record type, and the positions in the codes that it allows."""
    if markup.latent:
        codes = _codes(markup)
        codes = codes if 0 < len(codes) <= MAX_LATENT_POSITIONS else [position]
        return 13, [code if code in FINGER_CODES | PALM_CODES else UNKNOWN_SKIN for code in codes]
    if position in FINGER_CODES:
        return 14, [position]
    return 15, [position if position in PALM_CODES else UNKNOWN_PALM]


def _image_fields(template: Template, image: np.ndarray, positions: list[int]) -> dict[int, object]:
    height, width = image.shape
    ppi = None if is_unscaled(template) else round(template.ppi)
    geometry: dict[int, object] = {6: width, 7: height, 8: 1 if ppi else 0, 9: ppi or 1, 10: ppi or 1}
    return geometry | {11: "PNG", 12: 8, 13: [(code,) for code in positions], DATA: encode_png(image, ppi)}
