"""Measuring what a PDF's pages draw. PDFium has no limit of its own, and parses a page whole."""

import io
import itertools
import logging
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from thenar.base.errors import LimitError, UnreadableError, require

MAX_BYTES, MAX_OPERATORS = 64 << 20, 1_000_000  # in all pages, with a form counted each time that it is drawn
DAMAGED = "the PDF is damaged or cut short; copy or scan it again"
TOO_MUCH = (
    f"the PDF's drawing is over the limit of {MAX_BYTES >> 20} MiB or {MAX_OPERATORS:,} operators; "
    "save the scan as PNG or TIFF"
)
OPERATOR = re.compile(rb"(?<![^\s\0)\]>])[A-Za-z'\"][A-Za-z01*]{0,2}(?![^\s\0/(\[<%])")
FORM_DRAWN = re.compile(rb"(/[^\s/]{1,200}+)\s++Do")

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # or each flaw that it mends goes to standard error


class Amount(NamedTuple):
    bytes: int = 0
    operators: int = 0

    def plus(self, other: "Amount") -> "Amount":
        total = Amount(self.bytes + other.bytes, self.operators + other.operators)
        if total.bytes > MAX_BYTES or total.operators > MAX_OPERATORS:
            raise LimitError(TOO_MUCH)
        return total


def check_content(content: bytes) -> None:
    pypdf = require("pypdf", "pdf")
    total = Amount()
    known: dict[int, Amount] = {}
    try:
        with pypdf.apply_configuration(maximum_declared_stream_length=len(content)):
            for page in pypdf.PdfReader(io.BytesIO(content)).pages:
                for stream in _drawings(page):
                    total = total.plus(_amount(stream, _entry(page, "/Resources"), known))
    except pypdf.errors.LimitReachedError:
        raise LimitError(TOO_MUCH) from None
    except (LimitError, MemoryError):
        raise
    except Exception:  # pypdf raises many types
        raise UnreadableError(DAMAGED) from None


def _entry(dictionary: Any, *keys: str) -> Any:
    """Empty where any key is missing."""
    for key in keys:
        dictionary = dictionary[key] if isinstance(dictionary, dict) and key in dictionary else {}
    return dictionary


def _streams(value: Any) -> Iterator[Any]:
    """The value itself, or those in an array or a dictionary."""
    members = [value] if hasattr(value, "get_data") else value.values() if isinstance(value, dict) else value or []
    return (one for one in (member.get_object() for member in members) if hasattr(one, "get_data"))


def _drawings(page: Any) -> Iterator[Any]:
    yield from _streams(_entry(page, "/Contents"))
    for annotation in _entry(page, "/Annots") or []:
        yield from _streams(_entry(annotation.get_object(), "/AP", "/N"))


def _amount(stream: Any, inherited: Any, known: dict[int, Amount]) -> Amount:
    if id(stream) in known:
        return known[id(stream)]
    known[id(stream)] = Amount()  # a form may draw itself
    drawing = stream.get_data()
    operators = sum(1 for _ in itertools.islice(OPERATOR.finditer(drawing), MAX_OPERATORS + 1))
    amount = Amount().plus(Amount(len(drawing), operators))
    resources = _entry(stream, "/Resources") or inherited
    for used in _used_by(drawing, resources):
        amount = amount.plus(_amount(used, resources, known))
    known[id(stream)] = amount
    return amount


def _used_by(drawing: bytes, resources: Any) -> Iterator[Any]:
    """Each form as often as it is drawn, and each pattern, soft mask and drawn letter once."""
    from pypdf.generic import NameObject

    for name in FORM_DRAWN.finditer(drawing):
        drawn = _entry(resources, "/XObject", NameObject.unnumber(name[1]).decode(errors="replace"))
        if _entry(drawn, "/Subtype") == "/Form":
            yield drawn
    yield from _streams(_entry(resources, "/Pattern"))
    for font in _entry(resources, "/Font") or {}:
        yield from _streams(_entry(resources, "/Font", font, "/CharProcs"))
    for state in _entry(resources, "/ExtGState") or {}:
        yield from _streams(_entry(resources, "/ExtGState", state, "/SMask", "/G"))
