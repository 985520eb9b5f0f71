"""The images that a gallery keeps."""

import os

import numpy as np

from thenar.base.errors import LimitError, ThenarError, UnreadableError, naming
from thenar.formats.exporting import check_own_image
from thenar.formats.images import encode_png, square_pixels
from thenar.formats.reading import Source, name_of, read_bytes, read_records
from thenar.formats.record import Record
from thenar.formats.signatures import kind_of
from thenar.model.template import Template

LARGEST = 256 << 20  # bytes


def keep_source(source: Source, template: Template) -> bytes:
    """For a source that holds one image, which must be the template's."""
    with naming(name_of(source), UnreadableError):
        source = read_bytes(source) if isinstance(source, str | os.PathLike) else source
        images = [record for record in read_records(source) if record.pixels]
        if len(images) != 1:
            raise ThenarError("it is not one image; give the print's own")
        check_own_image(square_pixels(images[0]), template)
        return keep_record(images[0], source, template.ppi)


def keep_record(record: Record, source: Source | None, ppi: float) -> bytes:
    """An image file is kept as it came. Anything else becomes a PNG, so that only the one print is kept of it.

    `source` is None where the record is only part of it.
    """
    if isinstance(source, bytes) and record.format != "raw" and kind_of(source) in ("image", "wsq"):
        content = source
    else:
        content = encode_png(square_pixels(record), ppi)
    if len(content) > LARGEST:
        raise LimitError(f"the image is over the {LARGEST >> 20} MiB that a gallery keeps; save it as a grey PNG")
    return content


def pixels_of(image: bytes) -> np.ndarray:
    """Square, and at the source's own resolution."""
    return square_pixels(read_records(image)[0])
