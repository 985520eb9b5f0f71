"""Other people's files, recognised by their content."""

import functools
import os
import re
from pathlib import Path

import numpy as np
from PIL import Image

from thenar.base.errors import LimitError, UnreadableError
from thenar.base.files import PathLike
from thenar.formats import fmr, images, text, transaction, wsq
from thenar.formats.ansi_nist import read_ansi_nist
from thenar.formats.record import Record
from thenar.model.template import MAGIC, Template

Source = PathLike | bytes | np.ndarray | Image.Image
MAX_FILE_SIZE = 1 << 30


def name_of(source: Source) -> str:
    """What error messages call the source."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"the given {type(source).__name__}"


def read_bytes(path: PathLike) -> bytes:
    if Path(path).stat().st_size > MAX_FILE_SIZE:
        raise LimitError(f"the file is over the limit of {MAX_FILE_SIZE >> 30} GiB; give one subject's prints")
    return Path(path).read_bytes()


def read_records(source: Source, convention: text.Convention | None = None) -> list[Record]:
    """Every print in the source; there is at least one."""
    if isinstance(source, np.ndarray):
        return [Record(functools.partial(images.grey_array, source))]
    if isinstance(source, Image.Image):
        return [images.image_record(source)]
    if isinstance(source, str | os.PathLike):
        source = read_bytes(source)
    if not isinstance(source, bytes | bytearray | memoryview):
        raise UnreadableError("this is no image; give a path, bytes, an array or a PIL image")
    records = _recognise(bytes(source), convention) if source else []
    if not records:
        raise UnreadableError("the file is empty of prints; copy or export it again")
    return records


def _recognise(content: bytes, convention: text.Convention | None) -> list[Record]:
    if content.startswith(MAGIC):
        return [Record(template=lambda _: Template.from_bytes(content))]
    if content.startswith(fmr.MAGIC):
        return fmr.read_fmr(content)
    if transaction.START.match(content):
        return read_ansi_nist(content)
    if content.startswith(wsq.MAGIC):
        image = wsq.open_wsq(content)
        return [Record(image.pixels, declared_ppi=image.ppi)]
    if re.match(rb"(\xef\xbb\xbf)?\s*<", content[:100]):
        raise UnreadableError(
            "this is XML, and the XML encoding of ANSI/NIST-ITL is not read; export the traditional encoding"
        )
    if not images.SIGNATURE.match(content) and (kind := text.text_format(content)):
        return [Record(template=functools.partial(text.read_text, content, kind, convention))]
    return images.read_pages(content)
