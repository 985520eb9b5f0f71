"""An image inside a biometric record: bare pixels, or a whole image file."""

import contextlib
from dataclasses import dataclass

import numpy as np

from thenar.base.errors import ThenarError, UnreadableError
from thenar.formats import wsq
from thenar.formats.images import array_pixels, check_size, image_pixels, open_image

RGB = 24  # bits a pixel


@dataclass(frozen=True)
class Embedded:
    data: bytes
    stated_size: tuple[int, int]
    raw_depth: int = 0  # bits a pixel if it is not compressed
    packed: bool = False  # whether pixels share bytes

    def size(self) -> tuple[int, int]:
        """A compressed image knows its size better than the record does."""
        if not self.raw_depth:
            with contextlib.suppress(ThenarError):  # `pixels` will say what is wrong
                return self._wsq().size if self.data.startswith(wsq.MAGIC) else open_image(self.data).size
        return self.stated_size

    def own_ppi(self) -> float | None:
        """What a WSQ image declares."""
        return self._wsq().ppi if not self.raw_depth and self.data.startswith(wsq.MAGIC) else None

    def pixels(self) -> np.ndarray:
        check_size(*self.stated_size)
        if self.raw_depth:
            return self._raw()
        if self.data.startswith(wsq.MAGIC):  # the data knows its codec better than the field that names it
            return self._wsq().pixels()
        return image_pixels(open_image(self.data), upright=False)  # minutiae are marked on the stored pixels

    def _wsq(self) -> wsq.Wsq:
        return wsq.open_wsq(self.data)

    def _raw(self) -> np.ndarray:
        width, height = self.stated_size
        depth = self.raw_depth
        if depth > 16 and depth != RGB:
            raise UnreadableError(f"uncompressed pixels of {depth} bits are not read; export 8-bit grey")
        stored = depth if self.packed else -(-depth // 8) * 8
        needed = -(-width * height * stored // 8)
        if not 0 < needed <= len(self.data):
            raise UnreadableError(
                f"its {len(self.data):,} bytes of pixels do not fill the stated {width} x {height} px; ask for it again"
            )
        values = np.frombuffer(self.data, np.uint8, needed)
        if stored == 16:
            values = values.view(">u2")
        elif stored % 8:
            values = _unpacked(values, width * height, depth)
        if depth < 8:
            values = values.clip(0, 2**depth - 1).astype(np.uint8) * (255 // (2**depth - 1))
        return array_pixels(values.reshape(height, width, -1))


def _unpacked(data: np.ndarray, count: int, depth: int) -> np.ndarray:
    """From values of `depth` bits, the highest first, with no padding between rows."""
    values: np.ndarray = np.zeros(count, np.uint16)
    for bit in np.unpackbits(data, count=count * depth).reshape(count, depth).T:
        values = values << 1 | bit
    return values
