"""Telling a file's format from its first bytes."""

import re

from thenar.base.errors import UnreadableError
from thenar.formats import text, transaction
from thenar.model.template import MAGIC

HEAD = 4096  # bytes that tell every format
LENGTH = rb"(?:[\0-\x7f]|\x81.|\x82..|\x83...|\x84....)"  # as ASN.1 writes one
PIV_TAGS = rb"(?:\x53%s)?(?:\xbc%s)?" % (LENGTH, LENGTH)  # as a card answers, and as it stores a record

READ = {
    "template": re.escape(MAGIC),
    "minutiae record": rb"FMR\0",
    "image record": rb"FIR\0",
    "passport": rb"\x5f\x2e%sF[IM]R\0|\x63%s\x7f\x61" % (LENGTH, LENGTH),
    "piv": PIV_TAGS + rb"\x03.{87}(?:F[IM]R|FAC|IIR)\0",
    "transaction": transaction.START.pattern,
    "wsq": rb"\xff\xa0\xff[\xa2-\xa8]",
    "ihead": rb"288\0{5}",
    "pdf": rb"(?:\xef\xbb\xbf)?\s*%PDF-",
    "image": (
        rb"\x89PNG|BM.{12}[\x0c-\x7c]\0\0\0|II[*+]\0|MM\0[*+]|\xff\xd8\xff[\xc0-\xfe]|P[1-6]\s|\0\0\0\x0cjP|"
        rb"\xff\x4f\xff\x51|GIF8[79]a|RIFF....WEBP|....ftyp(?:....){0,8}avi[fs]"
    ),
}

UNPACK = "unpack it, and give its files or their folder"
SAVE_AS_PNG = "save it as PNG"
OTHER_TRAIT = "give the record of a finger or a palm"
ISO_39794 = "an ISO 39794-4 record", "export it as ISO 19794-4, or give the image that it holds"
REFUSED = {
    rb"\x64%s\xa0.\x80\x01.\x81" % LENGTH: ISO_39794,
    rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)": ("a HEIC image", SAVE_AS_PNG),
    rb"\0\0\0\x0cJXL ": ("a JPEG XL image", SAVE_AS_PNG),
    rb".{128}DICM": ("a DICOM image", SAVE_AS_PNG),
    rb"PK(?:\x03\x04|\x05\x06)": ("a ZIP archive or an Office document", UNPACK),
    rb"\x1f\x8b\x08": ("a gzip archive", UNPACK),
    rb"7z\xbc\xaf": ("a 7z archive", UNPACK),
    rb"Rar!\x1a": ("a RAR archive", UNPACK),
    rb".{257}ustar": ("a tar archive", UNPACK),
    rb"FAC\0": ("an ISO 19794-5 face record", OTHER_TRAIT),
    rb"IIR\0": ("an ISO 19794-6 iris record", OTHER_TRAIT),
    rb"FS[PK]\0": ("an ISO 19794-3 or 19794-8 pattern record", "export its image, or ISO 19794-2 minutiae"),
}

XML = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<(?:\?xml|!--|!DOCTYPE|[A-Za-z][\w:.-]*(?:>|\s+[\w:]+\s*=))"
CBEFF = rb"<(?:[\w.-]+:)?BIR[\s>]"
BASE64_OPENING = rb"(?:\xef\xbb\xbf)?\s*\"?(?:data:[^,]{0,200};base64,)?"
BASE64 = BASE64_OPENING + rb"[\w+/-]{16}(?:[\w+/-]++|[ \t]*+[\r\n]\s*+)*+={0,2}\"?\s*\Z"


def kind_of(content: bytes) -> str | None:
    """A key of `READ`, "xml", "cbeff", "base64", a kind of text, or None for anything else."""
    head = content[:HEAD]
    for kind, signature in READ.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if _refusal(head):  # an archive can hold text as it is
        return None
    narrow = head.replace(b"\0", b"")  # which serves for UTF-16 too
    if re.match(XML, narrow):
        return "cbeff" if re.search(CBEFF, narrow) else "xml"
    return "base64" if re.match(BASE64, head) else text.text_format(content)


def refuse_by_name(content: bytes) -> None:
    """Raises for a format that is known but not read."""
    if refusal := _refusal(content[:HEAD]):
        raise not_read(*refusal)


def not_read(name: str, way_out: str) -> UnreadableError:
    return UnreadableError(f"this is {name}, which Thenar does not read; {way_out}")


def _refusal(head: bytes) -> tuple[str, str] | None:
    return next((refusal for signature, refusal in REFUSED.items() if re.match(signature, head, re.DOTALL)), None)
