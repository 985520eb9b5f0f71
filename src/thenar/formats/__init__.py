"""Other people's files, recognised by their content."""

import functools
import os
from pathlib import Path

import numpy as np
from PIL import Image

from thenar.errors import ThenarError
from thenar.files import PathLike
from thenar.formats.images import grey_array, grey_pixels, open_image, tagged_ppi
from thenar.formats.record import Record
from thenar.template import MAGIC, Template

Source = PathLike | bytes | np.ndarray | Image.Image
MAX_FILE_SIZE = 1 << 30


def name_of(source: Source) -> str:
    """What error messages call the source."""
    return (
        os.fspath(source) if isinstance(source, str | os.PathLike) else f"the given {type(source).__name__}"
    )


def read_bytes(path: PathLike) -> bytes:
    if Path(path).stat().st_size > MAX_FILE_SIZE:
        raise ThenarError(
            f"the file is over the limit of {MAX_FILE_SIZE >> 30} GiB; give one subject's prints"
        )
    return Path(path).read_bytes()


def read_records(source: Source) -> list[Record]:
    if isinstance(source, np.ndarray):
        return [Record(functools.partial(grey_array, source))]
    if isinstance(source, Image.Image):
        return [Record(functools.partial(grey_pixels, source), tagged_ppi=tagged_ppi(source))]
    if isinstance(source, str | os.PathLike):
        source = read_bytes(source)
    if not isinstance(source, bytes | bytearray | memoryview):
        raise ThenarError("this is no image; give a path, bytes, an array or a PIL image")
    content = bytes(source)
    if not content:
        raise ThenarError("the file is empty; copy it again")
    if content.startswith(MAGIC):
        return [Record(template=functools.partial(Template.from_bytes, content))]
    return read_records(open_image(content))
