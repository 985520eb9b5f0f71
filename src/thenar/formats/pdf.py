"""The images in a scanned PDF, each at its own resolution."""

import functools
import itertools
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from thenar.base.errors import LimitError, UnreadableError, require
from thenar.formats.images import MAX_PAGES, check_size, grey_pixels, tagged_record
from thenar.formats.record import Record

POINTS = 72  # in an inch
LEAST_SHARE = 0.02  # of the pixels of a page's largest image; a smaller one is a logo or a stamp
LEAST_SIDE = 64  # px
MAX_IMAGES = 500  # on a page, which some scanners save in strips
TOUCHING = 0.5  # points
PDFIUM = threading.Lock()  # it is not safe across threads, even for different documents


@dataclass(frozen=True)
class Placed:
    """An image on a page, as a viewer shows it."""

    index: int
    size: tuple[int, int]  # as it is stored
    across: complex  # its rows, from left to right, in points with y down
    down: complex  # its columns, from top to bottom
    bounds: tuple[float, float, float, float]  # left, top, right and bottom

    @property
    def turned(self) -> bool:
        return abs(self.across.imag) > abs(self.across.real)

    @property
    def ppi(self) -> tuple[float, float]:
        return POINTS * self.size[0] / abs(self.across), POINTS * self.size[1] / abs(self.down)

    def touches(self, other: "Placed") -> bool:
        left, top, right, bottom = zip(self.bounds, other.bounds, strict=True)
        return max(left) < min(right) + TOUCHING and max(top) < min(bottom) + TOUCHING


def read_pdf(content: bytes) -> list[Record]:
    records = []
    with _opened(content) as document:
        if len(document) > MAX_PAGES:
            raise LimitError(f"it is over the limit of {MAX_PAGES} pages; give one subject's prints")
        for number, page in enumerate(document):
            records += _page_records(content, number, page)
            page.close()
    if not records:
        raise UnreadableError("the PDF holds no scanned image; scan the prints at 500 ppi, and give that file")
    return records


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    pdfium = require("pypdfium2", "pdf")
    with PDFIUM:
        try:
            with pdfium.PdfDocument(content) as document:
                yield document
        except pdfium.PdfiumError as error:
            if "password" in str(error):
                raise UnreadableError("the PDF needs a password; save a copy that has none") from None
            raise UnreadableError("the PDF is damaged or cut short; copy or scan it again") from None


def _images(page: Any) -> list[Any]:
    found = page.get_objects([require("pypdfium2", "pdf").raw.FPDF_PAGEOBJ_IMAGE])
    images = list(itertools.islice(found, MAX_IMAGES + 1))
    if len(images) > MAX_IMAGES:
        raise LimitError(f"a page is over the limit of {MAX_IMAGES} images; save the scan as PNG or TIFF")
    return images


def _page_records(content: bytes, number: int, page: Any) -> list[Record]:
    placed = [_place(index, image, page) for index, image in enumerate(_images(page))]
    placed = [one for one in placed if min(one.size) > 0 and min(abs(one.across), abs(one.down)) > 0]
    largest = max((math.prod(one.size) for one in placed), default=0)
    placed = [one for one in placed if math.prod(one.size) >= LEAST_SHARE * largest]
    for one in placed:
        check_size(*one.size)
    if any(a.touches(b) for a, b in itertools.combinations(placed, 2)):  # strips or layers of one scan
        ppi = round(max(max(one.ppi) for one in placed), 1)
        width, height = (side * ppi / POINTS for side in page.get_size())
        check_size(width, height)
        render = functools.partial(_page_pixels, content, number, ppi)
        return [tagged_record(render, (math.ceil(width), math.ceil(height)), (ppi, ppi), "PDF")]
    records = []
    for one in placed:
        if min(one.size) >= LEAST_SIDE:
            pixels = functools.partial(_image_pixels, content, number, one)
            size, tags = (one.size[::-1], one.ppi[::-1]) if one.turned else (one.size, one.ppi)
            records.append(tagged_record(pixels, size, tags, "PDF"))
    return records


def _place(index: int, image: Any, page: Any) -> Placed:
    matrix, holder = image.get_matrix(), image.container
    while holder:
        matrix = matrix.multiply(holder.get_matrix())
        holder = holder.container
    turn = 1j ** (page.get_rotation() // 90)
    # An image fills the unit square, and a page's y is up.
    corners = np.array([complex(*matrix.on_point(x, y)).conjugate() * turn for y in (1, 0) for x in (0, 1)])
    if not np.isfinite(corners).all():
        corners = np.zeros(4, complex)
    bounds = corners.real.min(), corners.imag.min(), corners.real.max(), corners.imag.max()
    return Placed(index, image.get_px_size(), corners[1] - corners[0], corners[2] - corners[0], bounds)


def _image_pixels(content: bytes, number: int, placed: Placed) -> np.ndarray:
    with _opened(content) as document:
        page = document[number]
        image = _images(page)[placed.index]
        # Drawn one pixel to one, so that its masks and its way of decoding apply.
        image.set_matrix(require("pypdfium2", "pdf").PdfMatrix().scale(*placed.size))
        pixels = _grey(image.get_bitmap(render=True, scale_to_original=False))
    across, down = placed.across, placed.down
    if placed.turned:
        pixels, across, down = pixels.T, down, across
    return np.ascontiguousarray(pixels[:: 1 if down.imag > 0 else -1, :: 1 if across.real > 0 else -1])


def _page_pixels(content: bytes, number: int, ppi: float) -> np.ndarray:
    with _opened(content) as document:
        scale = ppi / POINTS * (1 - 1e-6)  # or a rounding error could add a row, and blur every other
        return _grey(document[number].render(scale, grayscale=True, draw_annots=False))


def _grey(bitmap: Any) -> np.ndarray:
    """A copy, so that the bitmap is freed while the lock is held."""
    return grey_pixels(bitmap.to_pil())
