"""What a record may come wrapped in: base64 text, or the tags of a smart card."""

import base64
import binascii
import re
from collections.abc import Iterator

from thenar.base.errors import UnreadableError
from thenar.formats.signatures import BASE64_OPENING, ISO_39794, not_read

DATA_BLOCK, STRUCTURED_BLOCK = b"\x5f\x2e", b"\x7f\x2e"
GROUPS = (b"\x63", b"\x7f\x61", b"\x7f\x60")  # a passport's data group 3, its list of templates, and one of those
MAX_TAGS = 32  # side by side
MORE_TAG, LONG_LENGTH = 0x1F, 0x80  # the bits that announce a second byte of tag, and further bytes of length


def from_base64(content: bytes) -> bytes:
    """In either alphabet, with or without padding, or as a data URL."""
    letters = re.sub(rb"\A" + BASE64_OPENING, b"", content, count=1)
    try:
        return base64.urlsafe_b64decode(letters + b"==")
    except binascii.Error:
        raise UnreadableError("the base64 text is damaged or cut short; copy it again") from None


def tagged_values(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each tag of ISO 7816, with its value. It stops at the first that does not fit."""
    at = 0
    for _ in range(MAX_TAGS):
        if at + 2 >= len(content):
            return
        tag = content[at : at + (2 if content[at] & MORE_TAG == MORE_TAG else 1)]
        length = content[at + len(tag)]
        at += len(tag) + 1
        if length > LONG_LENGTH:
            digits = length - LONG_LENGTH
            length = int.from_bytes(content[at : at + digits])
            at += digits
        if at + length > len(content):
            return
        yield tag, content[at : at + length]
        at += length


def passport_blocks(content: bytes, groups: tuple[bytes, ...] = GROUPS) -> Iterator[bytes]:
    """The records in a passport's data group of fingers, or the one in a bare data block."""
    for tag, value in tagged_values(content):
        if tag == DATA_BLOCK:
            yield value
        elif tag == STRUCTURED_BLOCK:
            raise not_read(*ISO_39794)
        elif tag in groups[:1]:
            yield from passport_blocks(value, groups[1:])
