"""CBEFF's wrappers around a record: the XML of ISO 19785-3, and the header of a PIV card (SP 800-76)."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from thenar.base.errors import LimitError, UnreadableError
from thenar.formats.signatures import PIV_TAGS
from thenar.formats.transaction import MAX_RECORDS
from thenar.formats.wrappers import from_base64
from thenar.model.positions import NAMES

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

PIV_HEADER, PIV_LENGTH = 88, slice(2, 6)  # bytes; the record's length in the header
SKIN = re.compile("finger|palm|thumb", re.IGNORECASE)
# Each finger by the words of its subtype, such as "Left IndexFinger".
POSITIONS = {frozenset(NAMES[code].replace(" finger", "finger").split()): code for code in range(1, 11)}


class Block(NamedTuple):
    data: bytes  # none for a finger that could not be taken
    position: int = 0  # as the wrapper names it


def piv_block(content: bytes) -> bytes:
    """Without the signature that follows it."""
    tags = re.match(PIV_TAGS, content, re.DOTALL)
    header = content[tags.end() if tags else 0 :]
    return header[PIV_HEADER : PIV_HEADER + int.from_bytes(header[PIV_LENGTH])]


def xml_blocks(root: "Element") -> list[Block]:
    """Those of fingers and palms. Faces and irises lie beside them."""
    blocks = [block for record in _outermost(root) for block in _blocks(record, {})]
    if len(blocks) > MAX_RECORDS:
        raise LimitError(f"it lists more than {MAX_RECORDS} records; give one subject's prints")
    if not blocks:
        raise UnreadableError("the CBEFF XML holds no finger or palm; give the record of one")
    return blocks


def _outermost(element: "Element") -> list["Element"]:
    """A service may send them inside its own envelope."""
    return [element] if element.tag == "BIR" else [record for child in element for record in _outermost(child)]


def _blocks(record: "Element", inherited: dict[str, str]) -> Iterator[Block]:
    facts = inherited | {fact.tag: (fact.text or "").strip() for fact in record.findall("BDBInfo/*")}
    children = record.findall("BIR")
    for child in children:
        yield from _blocks(child, facts)
    text, kind = record.findtext("BDB", "").strip(), facts.get("Type", "")
    if kind and not SKIN.search(kind):
        return
    if text and facts.get("Encryption") in ("true", "1"):
        raise UnreadableError("the prints in the CBEFF XML are encrypted; ask for a copy that is not")
    data = from_base64(text.encode())
    is_print = len(kind.split()) == 1 or data.startswith((b"FIR\0", b"FMR\0"))  # the type may list several, or none
    if is_print and (data or not children):
        yield Block(data, POSITIONS.get(frozenset(facts.get("Subtype", "").lower().split()), 0))
