"""The layouts of TIFF that Pillow misreads or does not read."""

import contextlib
import io
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import TiffImagePlugin as Tiff

from thenar.base.errors import UnreadableError
from thenar.formats.signatures import not_read

SUBFILE_TYPE, THUMBNAIL_OR_MASK = 254, 1 | 4  # a tag, and its flags for a page that is no picture of its own
WHITE_IS_ZERO, SEPARATE_PLANES = 0, 2
UNSIGNED, FLOATING = 1, 3  # sample formats
BIG_TIFF = b"+"
WAY_OUT = "save it as PNG, or as 8-bit grey TIFF"


def is_picture(page: Tiff.TiffImageFile) -> bool:
    return not page.tag_v2.get(SUBFILE_TYPE, 0) & THUMBNAIL_OR_MASK


def is_negative(page: Tiff.TiffImageFile) -> bool:
    return page.tag_v2.get(Tiff.PHOTOMETRIC_INTERPRETATION) == WHITE_IS_ZERO


def deep_values(page: Tiff.TiffImageFile, values: np.ndarray) -> np.ndarray:
    """Pillow takes all values of 32 bits for signed ones."""
    unsigned = _first(page.tag_v2, Tiff.SAMPLEFORMAT) == UNSIGNED
    return values.view(np.uint32) if unsigned and values.dtype == np.int32 else values


def mend_layout(page: Tiff.TiffImageFile) -> None:
    """Before the page is decoded."""
    tags = page.tag_v2
    planar, compressed = _first(tags, Tiff.PLANAR_CONFIGURATION) == SEPARATE_PLANES, page.use_load_libtiff
    swapped_twice = compressed and tags.prefix == Tiff.MM and page.mode in ("I", "F")
    if swapped_twice:
        raise not_read("a compressed TIFF of signed or floating-point values, high byte first", WAY_OUT)
    if planar and page.mode in ("LA", "PA"):
        raise _refusal(tags)
    if planar and not compressed and _first(tags, Tiff.BITSPERSAMPLE) == 16 and len(page.getbands()) > 1:
        tiles: list[Any] = page.tile
        if page.mode not in ("RGB", "RGBA") or any(tile.args[0][0] not in page.mode for tile in tiles):
            raise _refusal(tags)
        depth = ";16B" if tags.prefix == Tiff.MM else ";16L"  # Pillow would take each byte for a pixel
        row = 2 * tags.get(Tiff.TILEWIDTH, 0)
        page.tile = [tile._replace(args=(tile.args[0][0] + depth, row, 1)) for tile in tiles]


def refuse_layout(tags: Mapping[int, Any]) -> None:
    """For a page that Pillow could not open. Raises unless its tags are incomplete, which is damage."""
    has_size = all(isinstance(tags.get(tag), int) for tag in (Tiff.IMAGEWIDTH, Tiff.IMAGELENGTH))
    if has_size and (Tiff.STRIPBYTECOUNTS in tags or Tiff.TILEBYTECOUNTS in tags):
        raise _refusal(tags)


def first_tags(content: bytes) -> Mapping[int, Any]:
    """Empty where it is no TIFF, or they cannot be read."""
    with contextlib.suppress(SyntaxError, ValueError, KeyError, OverflowError, TypeError, struct.error):
        tags = Tiff.ImageFileDirectory_v2(content[: 16 if BIG_TIFF in content[2:4] else 8])
        file = io.BytesIO(content)
        file.seek(tags.next)
        tags.load(file)
        return dict(tags)
    return {}


def _first(tags: Mapping[int, Any], tag: int) -> int:
    """The default of each tag that is asked for here is 1."""
    value = tags.get(tag, 1)
    value = value[0] if isinstance(value, tuple) and value else value
    return value if isinstance(value, int) else 1


def _refusal(tags: Mapping[int, Any]) -> UnreadableError:
    compression = _first(tags, Tiff.COMPRESSION)
    if compression not in Tiff.COMPRESSION_INFO:
        return not_read(f"a TIFF with compression {compression}", WAY_OUT)
    bits, channels = _first(tags, Tiff.BITSPERSAMPLE), _first(tags, Tiff.SAMPLESPERPIXEL)
    number = " floating-point" if _first(tags, Tiff.SAMPLEFORMAT) == FLOATING else ""
    colours = {1: "grey", 2: "grey with alpha"}.get(channels, f"colour in {channels} channels")
    planes = ", in separate planes" if _first(tags, Tiff.PLANAR_CONFIGURATION) == SEPARATE_PLANES else ""
    return not_read(f"a TIFF of {bits}-bit{number} {colours}{planes}", WAY_OUT)
