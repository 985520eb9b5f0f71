"""The traditional encoding of ANSI/NIST-ITL: records of numbered fields."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from thenar.base.errors import LimitError, UnreadableError

FS, GS, RS, US = b"\x1c", b"\x1d", b"\x1e", b"\x1f"
START = re.compile(rb"0*1\.0*1:\d+\x1d")
TAG = re.compile(rb"(\d{1,4})\.(\d{1,9}):")  # zero padding varies
BINARY_TYPES = range(3, 9)
DATA = 999
MAX_RECORDS, MAX_FIELDS = 1000, 2000
MAX_TEXT = 4 << 20  # bytes in one field


def damaged(cause: str) -> UnreadableError:
    return UnreadableError(f"the ANSI/NIST file is damaged ({cause}); ask for it again")


@dataclass(frozen=True)
class Fields:
    """One record. A binary record is all in its data field."""

    type: int
    values: dict[int, bytes]

    def items(self, field: int) -> list[list[str]]:
        """The field's subfields, each as its items."""
        value = self.values.get(field, b"")
        if len(value) > MAX_TEXT:
            raise LimitError(f"field {self.type}.{field:03} is over {MAX_TEXT >> 20} MiB; ask for the file again")
        return [part.split(US.decode()) for part in value.decode("latin-1").split(RS.decode()) if part]

    def text(self, field: int) -> str:
        """The field's first item, or nothing."""
        return next(iter(self.items(field)), [""])[0].strip()

    def number(self, field: int) -> int:
        """The same as a whole number, or 0."""
        return self._whole(self.text(field), field)

    def numbers(self, field: int) -> list[int]:
        """The first item of every subfield."""
        return [self._whole(items[0].strip(), field) for items in self.items(field)]

    def _whole(self, text: str, field: int) -> int:
        if text and not re.fullmatch(r"[0-9]{1,9}", text):
            raise damaged(f"field {self.type}.{field:03} is not a number")
        return int(text or 0)


def read_transaction(content: bytes) -> Iterator[Fields]:
    """Image data can hold the separators, so records are walked by their lengths."""
    header, at = _tagged(content, 0)
    yield header
    listed = header.items(3)[1:]
    if len(listed) > MAX_RECORDS:
        raise LimitError(f"it lists more than {MAX_RECORDS} records; give one subject's prints")
    for kind in (entry[0].strip() for entry in listed):
        if not re.fullmatch(r"[0-9]{1,3}", kind):
            raise damaged("its list of records is unreadable")
        if int(kind) in BINARY_TYPES:
            end = _end(content, at, int.from_bytes(content[at : at + 4], "big"))
            record, at = Fields(int(kind), {DATA: content[at:end]}), end
        else:
            record, at = _tagged(content, at)
        yield record


def _end(content: bytes, start: int, length: int) -> int:
    if length < 5 or start + length > len(content):
        raise damaged("it is cut short, or a record's length is wrong")
    return start + length


def _tagged(content: bytes, at: int) -> tuple[Fields, int]:
    opening = re.match(rb"(\d{1,4})\.0*1:(\d{1,12})", content[at : at + 40])
    end = _end(content, at, int(opening[2]) if opening else 0)
    values: dict[int, bytes] = {}
    kind = 0
    for _ in range(MAX_FIELDS):
        if at >= end - 1:
            return Fields(kind, values), end
        tag = TAG.match(content, at, end)
        if not tag:
            raise damaged("a field has no tag")
        kind, field = kind or int(tag[1]), int(tag[2])
        stop = -1 if field == DATA else content.find(GS, at, end)
        stop = end - 1 if stop < 0 else stop
        values.setdefault(field, content[tag.end() : stop])  # one of NIST's own samples repeats a tag
        at = stop + 1
    raise damaged("a record has too many fields")


def write_record(kind: int, fields: Mapping[int, object]) -> bytes:
    """A value is bytes, a list of subfields that are each a tuple of items, or anything printable."""

    def encode(value: object) -> bytes:
        if isinstance(value, list):
            return RS.join(US.join(map(encode, items)) for items in value)
        return value if isinstance(value, bytes) else str(value).encode("ascii")

    rest = b"".join(GS + b"%d.%03d:" % (kind, field) + encode(value) for field, value in fields.items()) + FS
    opening = b"%d.001:" % kind
    size = len(opening) + len(rest)
    return opening + b"%d" % (size + len(str(size + len(str(size))))) + rest  # the length counts its own digits
