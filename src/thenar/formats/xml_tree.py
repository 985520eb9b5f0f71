"""Parsing XML from strangers: no entities, bounded in depth and size, and with local names for tags."""

from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from thenar.base.errors import LimitError, UnreadableError

MAX_DEPTH, MAX_ELEMENTS = 64, 200_000


class _Builder(TreeBuilder):
    depth = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise LimitError(f"the XML is nested over {MAX_DEPTH} deep, as no transaction is; ask for it again")
        return super().start(tag.rpartition("}")[2], {})  # each edition has its own namespaces

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def parse_xml(content: bytes) -> Element:
    # Counting bytes refuses at once what would take seconds to parse. Each attribute has an equals sign.
    if max(content.count(b"<") - content.count(b"</"), content.count(b"=")) > MAX_ELEMENTS * _width(content):
        raise LimitError(f"the XML is over the limit of {MAX_ELEMENTS:,} elements; give one subject's prints")
    parser = DefusedXMLParser(target=_Builder(), forbid_dtd=True)
    try:
        parser.feed(content)
        return parser.close()
    except DefusedXmlException:
        raise UnreadableError(
            "the XML has a DOCTYPE or entities, which are refused as unsafe; export it without them"
        ) from None
    except ParseError as error:
        raise UnreadableError(
            f"the XML is damaged or cut short at line {error.position[0]}; ask for it again"
        ) from None
    except (LookupError, ValueError):
        raise UnreadableError("the XML is in an encoding that is not read; save it as UTF-8") from None


def _width(content: bytes) -> int:
    """In UTF-16, the end tags are counted too."""
    return 2 if b"\0" in content[:8] else 1
