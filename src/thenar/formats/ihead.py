"""NIST's IHead images, where they are not compressed."""

import re

from thenar.base.errors import UnreadableError
from thenar.formats.embedded import Embedded
from thenar.formats.record import Record, nominal_ppi
from thenar.formats.signatures import not_read

WIDTH, HEIGHT, DEPTH, PPI, COMPRESSION, PIXELS = 114, 122, 130, 138, 146, 296  # offsets
CODECS = {2: "Group 4", 5: "run-length", 6: "old lossless JPEG", 7: "old WSQ"}
WAY_OUT = "save it as 8-bit PNG, or as uncompressed 8-bit IHead"


def read_ihead(content: bytes) -> list[Record]:
    width, height, depth, compression = (_number(content, at) for at in (WIDTH, HEIGHT, DEPTH, COMPRESSION))
    if compression:
        raise not_read(f"IHead with {CODECS.get(compression, 'unknown')} compression", WAY_OUT)
    if depth not in (8, 24):
        raise not_read(f"IHead of {depth} bits a pixel", WAY_OUT)
    image = Embedded(content[PIXELS:], (width, height), depth)
    ppi = nominal_ppi(_number(content, PPI))
    return [Record(image.pixels, declared_ppi=ppi, size=(width, height), format="IHead")]


def _number(content: bytes, at: int) -> int:
    digits = re.match(rb" *(-?\d+)|\0", content[at : at + 8])
    if not digits:
        raise UnreadableError("the IHead header is damaged or cut short; copy it again")
    return max(int(digits[1] or 0), 0)  # -1 means unknown
