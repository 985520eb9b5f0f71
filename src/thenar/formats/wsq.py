"""WSQ images, decoded by NIST's codec from the `wsq` package."""

import importlib.util
import re
import struct
import subprocess
import sys
from dataclasses import dataclass

import numpy as np

from thenar.base.errors import ThenarError, UnreadableError
from thenar.formats.images import check_size
from thenar.formats.record import nominal_ppi

MAGIC = b"\xff\xa0"
FRAME, COMMENT, END = 0xFFA2, 0xFFA8, b"\xff\xa1"
DAMAGED = "the WSQ image is damaged or cut short; copy it again"
NO_DECODER = "the WSQ decoder did not start ({}), so the file was not read; run: pip install --force-reinstall wsq"

# The codec keeps global state and trusts its input, so each image gets a process of its own.
# It writes one byte once it has started, so that a broken installation is not taken for a broken file.
DECODER = """
import io, sys, wsq, PIL.Image
sys.stdout.buffer.write(b"+")
sys.stdout.buffer.flush()
sys.stdout.buffer.write(PIL.Image.open(io.BytesIO(sys.stdin.buffer.read()), formats=["WSQ"]).tobytes())
"""


@dataclass(frozen=True)
class Wsq:
    content: bytes
    width: int
    height: int
    ppi: float | None

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def pixels(self) -> np.ndarray:
        if not importlib.util.find_spec("wsq"):
            raise ThenarError("reading WSQ needs a codec that has no wheel for this platform; run: pip install wsq")
        size = self.width * self.height
        try:
            helper = subprocess.run(
                [sys.executable, "-P", "-c", DECODER],
                input=self.content,
                capture_output=True,
                timeout=30 + size / 1e6,
            )
        except subprocess.TimeoutExpired as error:
            if error.stdout:
                raise UnreadableError(DAMAGED) from None
            raise ThenarError(NO_DECODER.format("it timed out")) from None
        except OSError as error:
            raise ThenarError(NO_DECODER.format(error)) from None
        if not helper.stdout:
            cause = helper.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise ThenarError(NO_DECODER.format(cause or f"exit status {helper.returncode}"))
        if helper.returncode or len(helper.stdout) != 1 + size:
            raise UnreadableError(DAMAGED)
        return np.frombuffer(helper.stdout, np.uint8, offset=1).reshape(self.height, self.width)


def open_wsq(content: bytes) -> Wsq:
    """Read the headers alone. The resolution, if anywhere, is in a NIST_COM comment."""
    at, ppi = len(MAGIC), None
    try:
        for _ in range(1000):
            marker, length = struct.unpack_from(">HH", content, at)
            if marker == FRAME:
                height, width = struct.unpack_from(">HH", content, at + 6)
                check_size(width, height)
                if width and height and content.rfind(END) > at:
                    return Wsq(content, width, height, ppi)
                break
            comment = content[at + 4 : at + 2 + length]
            if marker == COMMENT and (stated := re.match(rb"NIST_COM.*?\nPPI (\d{1,5})\b", comment, re.DOTALL)):
                ppi = nominal_ppi(int(stated[1]))
            at += 2 + length
    except struct.error:
        pass
    raise UnreadableError(DAMAGED)
