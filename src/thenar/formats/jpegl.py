"""NIST's lossless JPEG, which departs from the standard in one byte of each Huffman table."""

import struct

from thenar.formats.signatures import not_read

MAGIC = b"\xff\xd8"
LOSSLESS_FRAME, HUFFMAN_TABLE, SCAN = 0xFFC3, 0xFFC4, 0xFFDA
AC_CLASS = 0x10  # which NIST writes, though a lossless image has only DC tables
OWN_PREDICTORS = (b"\5", b"\6")  # NIST rounds these otherwise than the standard does
MAX_SEGMENTS = 100


def standard_jpeg(content: bytes) -> bytes:
    """The image as any decoder of lossless JPEG takes it. Other content is returned as it is."""
    at, lossless = len(MAGIC), False
    tables = []  # where each of NIST's has its class
    for _ in range(MAX_SEGMENTS):
        if not content.startswith(MAGIC) or at + 5 > len(content):
            break
        marker, length, first = struct.unpack_from(">HHB", content, at)
        lossless |= marker == LOSSLESS_FRAME
        if marker == HUFFMAN_TABLE and first & AC_CLASS:
            tables.append(at + 4)
        at += 2 + length
        if marker == SCAN:
            return _mended(content, tables, content[at - 3 : at - 2]) if lossless and tables else content
    return content


def _mended(content: bytes, tables: list[int], predictor: bytes) -> bytes:
    if predictor in OWN_PREDICTORS:
        raise not_read(f"NIST's lossless JPEG with predictor {predictor[0]}", "decode it with djpegl from NBIS")
    mended = bytearray(content)
    for at in tables:
        mended[at] ^= AC_CLASS
    return bytes(mended)
