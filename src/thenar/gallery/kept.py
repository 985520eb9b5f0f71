"""The images that a gallery keeps."""

import os

import numpy as np

from thenar.base.errors import LimitError, ThenarError, UnreadableError, naming
from thenar.extraction.regions import Region
from thenar.formats.exporting import check_own_image
from thenar.formats.images import encode_png, square_pixels
from thenar.formats.reading import Source, name_of, read_bytes, read_records
from thenar.formats.record import Record
from thenar.formats.signatures import kind_of
from thenar.model.template import Template

LARGEST = 256 << 20  # bytes
PATCH = 16  # px; it holds a ridge at any resolution in use


def keep_source(source: Source, template: Template) -> bytes:
    """For a source that holds one image, which must be the template's."""
    with naming(name_of(source), UnreadableError):
        source = read_bytes(source) if isinstance(source, str | os.PathLike) else source
        images = [record for record in read_records(source) if record.pixels]
        if len(images) != 1:
            raise ThenarError("it is not one image; give the print's own")
        check_own_image(square_pixels(images[0]), template)
        return keep_record(images[0], source, template)


def keep_record(record: Record, source: Source | None, template: Template) -> bytes:
    """An image file that was read whole is kept as it came. Anything else becomes a PNG of the one print.

    What lies outside the template's outline may be another person's, so it is blanked. Colour is kept, since a mark may
    show in nothing else. `source` is None where the record is only part of it.
    """
    if len(template.outline):
        pixels = square_pixels(record, colour=True).copy()
        inside = Region(template.outline).outline(pixels.shape[:2], 1) > 0
        pixels[~inside] = np.median(pixels[inside], 0)
        content = encode_png(pixels, template.ppi)
    elif isinstance(source, bytes) and record.format != "raw" and kind_of(source) in ("image", "wsq"):
        content = source
    else:
        content = encode_png(square_pixels(record, colour=True), template.ppi)
    if len(content) > LARGEST:
        raise LimitError(f"the image is over the {LARGEST >> 20} MiB that a gallery keeps; save it as a grey PNG")
    return content


def shows(image: bytes, template: Template) -> bool:
    """Whether an image of the template's source is not blanked where most of its minutiae lie."""
    pixels = pixels_of(image)
    if pixels.shape[::-1] != template.size:
        return False
    corners = template.source_minutiae[:, :2].astype(int).clip(0)
    patches = [pixels[y : y + PATCH, x : x + PATCH] for x, y in corners]
    return sum(bool(patch.size and np.ptp(patch)) for patch in patches) > len(patches) / 2


def pixels_of(image: bytes, colour: bool = False) -> np.ndarray:
    """Square, and at the source's own resolution."""
    return square_pixels(read_records(image)[0], colour)
