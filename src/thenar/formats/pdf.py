"""The scans in a PDF, as its pages show them, each at its own resolution.

A print is always drawn from its page, so that nothing is read which a viewer hides. The images on the page say only
where to draw, and on which grid of pixels.
"""

import ctypes
import functools
import io
import itertools
import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from thenar.base.errors import LimitError, UnreadableError, require
from thenar.formats.images import MAX_PAGES, SCREEN_PPI, check_size, check_sizes_together, image_pixels, tagged_record
from thenar.formats.pdf_content import DAMAGED, check_content
from thenar.formats.pdf_grid import Grid
from thenar.formats.record import Record

POINTS = 72  # in an inch
LEAST_SHARE = 0.02  # of the pixels of a page's largest image; a smaller one may be a logo or a stamp
LEAST_SIDE, LOGO_SIDE, THUMBNAIL_SIDE = 64, 200, 64  # px
MAX_IMAGES = 500  # on a page, which some scanners save in strips
MAX_OBJECTS, MAX_DEPTH = 100_000, 64  # on a page; forms within forms
INSET = 0.25  # px
WHITE = 255, 255, 255, 255
PDFIUM = threading.Lock()  # it is not safe across threads, even for different documents


def read_pdf(content: bytes) -> list[Record]:
    records = []
    sizes: list[tuple[int, int]] = []
    with _opened(content) as document:
        if len(document) > MAX_PAGES:
            raise LimitError(f"it is over the limit of {MAX_PAGES} pages; give one subject's prints")
        check_content(content)
        units = _user_units(document) if re.search(rb"/UserUnit|/ObjStm", content) else {}
        for number in range(len(document)):
            inch = POINTS / units.get(number, 1)
            for grid in _prints(document, number, inch, sizes):
                pixels = functools.partial(_pixels, content, number, grid)
                records.append(tagged_record(pixels, grid.size, grid.ppi(inch), "PDF"))
    if not records:
        raise UnreadableError("the PDF shows no scanned image; scan the prints at 500 ppi, and give that file")
    return records


def _pdfium() -> Any:
    return require("pypdfium2", "pdf")


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    pdfium = _pdfium()
    with PDFIUM:
        try:
            with pdfium.PdfDocument(content) as document:
                yield document
        except pdfium.PdfiumError as error:
            if "password" in str(error):
                raise UnreadableError("the PDF needs a password; save a copy that has none") from None
            raise UnreadableError(DAMAGED) from None


def _user_units(document: Any) -> dict[int, float]:
    """The points in a unit, for each page that says. PDFium has no call for it, but copies it out in a fixed layout."""
    with _pdfium().PdfDocument.new() as copy:
        copy.import_pages(document)
        copy.save(saved := io.BytesIO())
    objects = dict(re.findall(rb"\n(\d+) 0 obj\r\n([^\r]*)", saved.getvalue()))
    units = {}
    for number, page in enumerate(re.findall(rb"(\d+) 0 R", objects.get(b"2", b""))):  # the list of pages
        if stated := re.search(rb"/UserUnit ([\d.]+)( 0 R)?", objects.get(page, b"")):
            value = objects.get(stated[1], b"").strip() if stated[2] else stated[1]
            if re.fullmatch(rb"\d*\.?\d+", value) and float(value):
                units[number] = float(value)
    return units


def _prints(document: Any, number: int, inch: float, sizes: list[tuple[int, int]]) -> list[Grid]:
    """Where the page's prints are, and their pixels. It adds the sizes of its images to those of the earlier pages."""
    page = document[number]
    size, to_view = page.get_size(), _view_matrix(page)
    if _pdfium().raw.FPDFPage_GetAnnotCount(page) > 0:  # a pasted picture is a stamp, whose image this brings to light
        _pdfium().raw.FPDFPage_Flatten(page, _pdfium().raw.FLAT_NORMALDISPLAY)
        page.close()
        page = document[number]
    placed = [Grid.of_image(*_placement(image, to_view), image.get_px_size()) for image in _images(page)]
    grids = [grid for grid in placed if grid and min(grid.cropped(size).size) > 0]
    for grid in grids:
        check_size(*grid.size)
        sizes.append(grid.size)
    check_sizes_together(sizes)
    grids = _without_logos(grids, inch)
    if any(a.touches(b) for a, b in itertools.combinations(grids, 2)):  # strips or layers of one scan
        prints = [min(grids, key=lambda grid: abs(grid.across * grid.down)).extended(size)]
        check_size(*prints[0].size)
    else:
        prints = [grid.cropped(size) for grid in grids if min(grid.size) >= LEAST_SIDE]
    if len(prints) > 1:  # a hidden image must not make the user choose
        prints = [grid for grid in prints if np.ptp(_drawn(page, grid.resized(THUMBNAIL_SIDE)), (0, 1)).any()]
    page.close()
    return prints


def _without_logos(grids: list[Grid], inch: float) -> list[Grid]:
    """A small image that lies on a large one is drawn with that. One that lies apart may still be a finger."""
    least = LEAST_SHARE * max((math.prod(grid.size) for grid in grids), default=0)
    large = [grid for grid in grids if math.prod(grid.size) >= least]
    small = [grid for grid in grids if math.prod(grid.size) < least]
    fine = [grid for grid in small if min(grid.size) >= LOGO_SIDE and min(grid.ppi(inch)) >= SCREEN_PPI]
    return large + [grid for grid in fine if not any(map(grid.touches, large))]


def _images(page: Any) -> list[Any]:
    objects = list(itertools.islice(page.get_objects(max_depth=MAX_DEPTH), MAX_OBJECTS + 1))
    images = [one for one in objects if one.type == _pdfium().raw.FPDF_PAGEOBJ_IMAGE]
    if len(objects) > MAX_OBJECTS or len(images) > MAX_IMAGES:
        raise LimitError(
            f"a page is over the limit of {MAX_IMAGES} images or {MAX_OBJECTS:,} objects; save the scan as PNG or TIFF"
        )
    return images


def _view_matrix(page: Any) -> Any:
    """From the page's own coordinates to a viewer's, which start at the top left of what it shows, with y down."""
    left, bottom, right, top = page.get_bbox()
    by_quarter_turns = [
        (1, 0, 0, -1, -left, top),
        (0, 1, 1, 0, -bottom, -left),
        (-1, 0, 0, 1, right, -bottom),
        (0, -1, -1, 0, top, right),
    ]
    return _pdfium().PdfMatrix(*by_quarter_turns[_pdfium().raw.FPDFPage_GetRotation(page)])


def _placement(image: Any, to_view: Any) -> tuple[complex, complex, complex]:
    """A corner of the image as it is shown, and the sides from there along its rows and its columns."""
    matrix, holder = image.get_matrix(), image.container
    while holder:
        matrix = matrix.multiply(holder.get_matrix())
        holder = holder.container
    a, b, c, d, e, f = matrix.multiply(to_view).get()  # an image fills the unit square
    return complex(e, f), complex(a, b), complex(c, d)


def _pixels(content: bytes, number: int, grid: Grid) -> np.ndarray:
    with _opened(content) as document:
        page = document[number]
        to_view, pixel = _view_matrix(page), min(abs(grid.across), abs(grid.down))
        # PDFium stretches an image over every pixel that it touches, so a rounding error would add a row and blur it.
        for image in _images(page):
            x, y = (INSET * pixel / max(pixel, abs(side)) for side in _placement(image, to_view)[1:])
            image.set_matrix(_pdfium().PdfMatrix(1 - 2 * x, 0, 0, 1 - 2 * y, x, y).multiply(image.get_matrix()))
        _show_form_fields(page)
        return _drawn(page, grid)


def _show_form_fields(page: Any) -> None:
    """PDFium draws them only upright and at a whole page's scale, unless they are called stamps."""
    raw, stamp = _pdfium().raw, (ctypes.c_ushort * 6)(*b"Stamp")  # in UTF-16
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET:
            raw.FPDFAnnot_SetStringValue(annotation, b"Subtype", stamp)
        raw.FPDFPage_CloseAnnot(annotation)


def _drawn(page: Any, grid: Grid) -> np.ndarray:
    """With its annotations. The result is a copy, so that the bitmap is freed while the lock is held."""
    pdfium, (width, height) = _pdfium(), grid.size
    bitmap = pdfium.PdfBitmap.new_native(width, height, pdfium.raw.FPDFBitmap_BGR)
    bitmap.fill_rect(WHITE, 0, 0, width, height)
    matrix, window = pdfium.raw.FS_MATRIX(*grid.to_pixels().T.ravel()), pdfium.raw.FS_RECTF(0, 0, width, height)
    pdfium.raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, window, pdfium.raw.FPDF_ANNOT)
    return grid.white_off_page(image_pixels(bitmap.to_pil()), page.get_size())
