"""Other people's files, recognised by their content."""

import functools
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np

from thenar.base.errors import LimitError, ThenarError, UnreadableError
from thenar.base.files import PathLike
from thenar.base.messages import api, setting
from thenar.formats import cards, cbeff, fir, fmr, ihead, images, pdf, raw, text, wrappers, wsq
from thenar.formats.ansi_nist import read_prints
from thenar.formats.record import Record
from thenar.formats.signatures import READ, kind_of, refuse_by_name
from thenar.formats.transaction import read_transaction
from thenar.model.template import Template

if TYPE_CHECKING:
    from PIL.Image import Image

Source: TypeAlias = Union[PathLike, bytes, np.ndarray, "Image"]
MAX_FILE_SIZE = 1 << 30
SHORT_SIGNATURES = (None, "image", "wsq")  # the kinds that a card's first minutiae could pass for
WRAPPED = ("minutiae record", "image record", "image", "wsq")  # the kinds that CBEFF may hold
OTHER_JSON = rb'(?:\xef\xbb\xbf)?[\s\[]*+\{\s*+"'


@dataclass(frozen=True)
class Hints:
    """What the user says of files that cannot say it themselves. `thenar.extract` describes the fields."""

    convention: text.Convention | None = None
    size: tuple[int, int] | None = None
    card: cards.Card | None = None

    def __post_init__(self) -> None:
        if self.card not in (None, *cards.MINUTIA_SIZES):
            raise ThenarError(setting("card") + " must be compact or normal")
        if self.size is not None:
            if np.shape(self.size) != (2,) or np.asarray(self.size).dtype.kind not in "iu" or min(self.size) < 1:
                raise ThenarError(setting("size") + " must be a width and a height, in whole pixels")
            object.__setattr__(self, "size", tuple(map(int, self.size)))
            images.check_size(*self.size)


NO_HINTS = Hints()


def parse_size(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*([0-9]{1,12})\s*[xX×,]\s*([0-9]{1,12})\s*", text)
    if not sides:
        raise ThenarError(setting("size") + f" is {text[:40]!r}; give the width and height in pixels, such as 504x480")
    return int(sides[1]), int(sides[2])


def name_of(source: Source) -> str:
    """What error messages call the source."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"the given {type(source).__name__}"


def read_bytes(path: PathLike) -> bytes:
    if Path(path).stat().st_size > MAX_FILE_SIZE:
        raise LimitError(f"the file is over the limit of {MAX_FILE_SIZE >> 30} GiB; give one subject's prints")
    return Path(path).read_bytes()


def read_records(source: Source, hints: Hints = NO_HINTS) -> list[Record]:
    """Every print in the source; there is at least one."""
    if isinstance(source, str | os.PathLike):
        source = read_bytes(source)
    if isinstance(source, np.ndarray) and source.ndim == 1 and source.dtype == np.uint8 and hints.size:
        source = source.tobytes()
    if isinstance(source, np.ndarray):
        height, width, *_ = *source.shape, 0, 0
        return [Record(functools.partial(images.array_pixels, source), size=(width, height), format="array")]
    if not isinstance(source, bytes | bytearray | memoryview):
        if not images.is_pil_image(source):
            raise UnreadableError("this is no image; give a path, bytes, an array or a PIL image")
        return [images.image_record(source)]
    records = _recognise(bytes(source), hints) if source else []
    if not records:
        raise UnreadableError("the file is empty of prints; copy or export it again")
    images.check_sizes_together(record.size for record in records if record.pixels)
    return records


def _recognise(content: bytes, hints: Hints, in_base64: bool = False) -> list[Record]:
    if hints.size and len(content) == hints.size[0] * hints.size[1]:  # raw pixels can begin like any file
        return raw.read_raw(content, hints.size)
    kind = kind_of(content)
    if hints.size and kind not in (*READ, "xml", "cbeff") and raw.is_packed(content, hints.size):
        return raw.read_raw(content, hints.size)
    if hints.card and kind in SHORT_SIGNATURES and len(content) <= cards.MAX_SIZE:
        return cards.read_card(content, hints.card)
    match kind:
        case "template":
            return [Record(template=lambda _: Template.from_bytes(content), format="Thenar template")]
        case "minutiae record" | "image record":
            return _iso_record(content)
        case "passport":
            return [record for block in wrappers.passport_blocks(content) for record in _iso_record(block)]
        case "transaction":
            return read_prints(read_transaction(content), "ANSI/NIST-ITL")
        case "piv":
            return _wrapped(cbeff.Block(cbeff.piv_block(content)), "PIV container")
        case "xml" | "cbeff":
            return _xml(content)
        case "wsq":
            image = wsq.open_wsq(content)
            return [Record(image.pixels, declared_ppi=image.ppi, size=image.size, format="WSQ")]
        case "ihead":
            return ihead.read_ihead(content)
        case "pdf":
            return pdf.read_pdf(content)
        case "image":
            return images.read_pages(content)
        case "xyt" | "csv" | "json":
            read = functools.partial(text.read_text, content, kind, hints.convention)
            return [Record(template=read, format=text.NAMES[kind])]
        case "base64" if not in_base64:
            records = _recognise(wrappers.from_base64(content), hints, in_base64=True)
            return [replace(record, format=f"{record.format} in base64") for record in records]
    refuse_by_name(content)
    if re.match(OTHER_JSON, content):
        raise UnreadableError(
            "this is JSON, but not as " + api("thenar.export") + " writes it; give the image or record in it"
        )
    raise _unknown(len(content), hints, "its base64 content" if in_base64 else "the file")


def _xml(content: bytes) -> list[Record]:
    from thenar.formats.nist_xml import ROOT, read_xml
    from thenar.formats.xml_tree import parse_xml

    root = parse_xml(content)
    if root.tag != ROOT and next(root.iter("BIR"), None) is not None:
        return [record for block in cbeff.xml_blocks(root) for record in _wrapped(block, "CBEFF XML")]
    return read_prints(read_xml(root), "ANSI/NIST-ITL XML")


def _wrapped(block: cbeff.Block, wrapper: str) -> list[Record]:
    if not block.data:
        return [Record(position=block.position, missing="not captured", format=wrapper)]
    if kind_of(block.data) not in WRAPPED:
        refuse_by_name(block.data)
        raise UnreadableError(f"a record in the {wrapper} is damaged or of an unknown format; ask for it again")
    records = _recognise(block.data, NO_HINTS)
    if block.position and len(records) == 1 and not records[0].position:
        records = [records[0].at_position(block.position)]
    return [replace(record, format=f"{record.format} in {wrapper}") for record in records]


def _iso_record(content: bytes) -> list[Record]:
    return fmr.read_fmr(content) if content.startswith(fmr.MAGIC) else fir.read_fir(content)


def _unknown(length: int, hints: Hints, subject: str) -> UnreadableError:
    unknown = f"{subject} is damaged, or in no format that Thenar reads"
    if hints.size:
        width, height = hints.size
        return UnreadableError(
            f"{unknown}; it has {length:,} bytes, and raw grey pixels of {width} x {height} take {width * height:,}, "
            "so check " + setting("size")
        )
    if length <= cards.MAX_SIZE:
        return UnreadableError(
            f"{unknown}; name an ISO 19794-2 card with " + setting("card") + ", or raw pixels with " + setting("size")
        )
    return UnreadableError(
        f"{unknown}; it may be raw grey pixels, and if so give its width and height with " + setting("size")
    )
