"""Ordinary image files and arrays, as 8-bit grey or RGB."""

import functools
import io
import struct
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, TypeGuard

import numpy as np

from thenar import _core
from thenar.base.errors import LimitError, ThenarError, UnreadableError
from thenar.formats.jpegl import standard_jpeg
from thenar.formats.record import Record, aspect_of

if TYPE_CHECKING:  # Pillow loads only when there is an image
    from PIL.Image import Image as PilImage

MAX_PIXELS = 100_000_000
MAX_PIXELS_TOGETHER = 400_000_000  # a record of all one person's fingers and palms at 1000 ppi has under 300 million
WRITTEN = ("PNG", "BMP", "TIFF", "JPEG", "PPM", "JPEG2000")
FORMATS = (*WRITTEN, "GIF", "WEBP", "AVIF")
NAMES = {"PPM": "PGM", "JPEG2000": "JPEG 2000", "WEBP": "WebP", "MPO": "JPEG"}  # where Pillow's are not the usual ones
MAX_PAGES = 100
DECODING_ERRORS = OSError, ValueError, SyntaxError, EOFError, RuntimeError  # the last is the AVIF decoder's
QUARTER_TURNS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height
COLOUR_SAMPLE, LEAST_COLOUR = 128, 4  # px along each side, and the levels by which channels must differ in one of them
SCREEN_PPI = 200  # unequal tags below it describe a screen or a fax, not the pixels of a print
WARNING_FILTERS = threading.Lock()  # they are shared by all threads


def check_size(width: float, height: float) -> None:
    if width * height > MAX_PIXELS or max(width, height) > _core.MAX_COORDINATE:
        raise LimitError(
            f"{width:.0f} x {height:.0f} px is over the limit of {MAX_PIXELS // 10**6} megapixels "
            f"and {_core.MAX_COORDINATE} px a side; crop it to the print"
        )


def check_sizes_together(sizes: Iterable[tuple[int, int]]) -> None:
    """One that is too large by itself does not count, as it is refused by name and never decoded."""
    if sum(width * height for width, height in sizes if width * height <= MAX_PIXELS) > MAX_PIXELS_TOGETHER:
        raise LimitError(
            f"the images together are over the limit of {MAX_PIXELS_TOGETHER // 10**6} megapixels; give fewer at a time"
        )


def is_pil_image(source: object) -> TypeGuard["PilImage"]:
    module = sys.modules.get("PIL.Image")  # whoever holds an image has loaded it
    return module is not None and isinstance(source, module.Image)


@contextmanager
def _no_size_warning() -> Iterator[None]:
    """Pillow warns from 89 megapixels, which a letter page at 1000 ppi passes. `check_size` stands in for it."""
    from PIL.Image import DecompressionBombWarning

    with WARNING_FILTERS, warnings.catch_warnings(action="ignore", category=DecompressionBombWarning):
        yield


def open_image(content: bytes) -> "PilImage":
    """Read the header alone."""
    from PIL import Image

    from thenar.formats import tiff

    content = standard_jpeg(content)
    try:
        with _no_size_warning():
            image = Image.open(io.BytesIO(content), formats=FORMATS)
    except Image.DecompressionBombError:
        raise LimitError(f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels; crop it") from None
    except MemoryError:  # which is no fault of the file
        raise
    except Exception:  # Pillow's plug-ins raise many types
        tiff.refuse_layout(tiff.first_tags(content))
        raise UnreadableError(
            "the file is damaged, or in no format that Thenar reads; save it as PNG, or see docs/formats.md"
        ) from None
    check_size(*image.size)
    return image


def read_pages(content: bytes) -> list[Record]:
    """A record for each page of a TIFF, or each frame of an animation."""
    from PIL.TiffImagePlugin import TiffImageFile

    from thenar.formats import tiff

    image = open_image(content)
    if image.format == "MPO":  # a camera's JPEG, whose other pictures are previews or maps of the first
        return [image_record(image)]
    pages = []
    try:
        for page in _page_numbers(image):
            if page == MAX_PAGES:
                raise LimitError(f"it is over the limit of {MAX_PAGES} pages; give one subject's prints")
            if not page or not isinstance(image, TiffImageFile) or tiff.is_picture(image):
                pages.append(replace(image_record(image), pixels=functools.partial(_page_pixels, content, page)))
    except (*DECODING_ERRORS, TypeError, KeyError, IndexError, struct.error):
        tiff.refuse_layout(getattr(image, "tag_v2", {}))
        raise UnreadableError(f"the {image.format} is damaged or cut short; copy or scan it again") from None
    return pages


def _page_numbers(image: "PilImage") -> Iterable[int]:
    """A TIFF is moved to each page, which has tags of its own. To move in an animation would be to decode it."""
    from PIL import ImageSequence

    if image.format == "TIFF":
        return (page for page, _ in enumerate(ImageSequence.Iterator(image)))
    return range(getattr(image, "n_frames", 1))


def _page_pixels(content: bytes, page: int) -> np.ndarray:
    image = open_image(content)
    with _decoding():
        image.seek(page)
    return image_pixels(image)


@contextmanager
def _decoding() -> Iterator[None]:
    from PIL.Image import DecompressionBombError

    try:
        yield
    except (*DECODING_ERRORS, DecompressionBombError) as error:  # a frame can claim more than its file's header did
        cause = str(error).partition("\n")[0][:80]
        raise UnreadableError(f"the image is damaged or cut short ({cause}); copy or scan it again") from None


def encode_png(image: np.ndarray, ppi: float | None = 500) -> bytes:
    from PIL import Image

    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "PNG", dpi=(ppi, ppi) if ppi else None, compress_level=1)
    return buffer.getvalue()


def encode_image(image: np.ndarray, suffix: str) -> bytes:
    from PIL import Image

    kind = Image.registered_extensions().get(suffix.lower())
    if kind not in WRITTEN:
        raise ThenarError(f"an image cannot be saved as {suffix or 'a name with no extension'}; end its name in .png")
    Image.fromarray(image).save(buffer := io.BytesIO(), kind)
    return buffer.getvalue()


def image_record(image: "PilImage") -> Record:
    name = image.format or "image"
    return tagged_record(functools.partial(image_pixels, image), image.size, _tags(image), NAMES.get(name, name))


def tagged_record(
    pixels: Callable[[], np.ndarray], size: tuple[int, int], tags: tuple[float, float], format: str
) -> Record:
    """An ordinary image, with the resolutions that it claims across and down."""
    across, down = tags
    aspect = aspect_of(across, down) if min(across, down) >= SCREEN_PPI else 1
    tag = round(across) if across and aspect == aspect_of(across, down) else None  # PNG and BMP count in metres
    return Record(pixels, tagged_ppi=tag, aspect=aspect, size=size, format=format)


def _tags(image: "PilImage") -> tuple[float, float]:
    """The resolutions claimed across and down the upright image, or zeros."""
    from PIL import ExifTags

    try:
        across, down = map(float, image.info.get("dpi", (0, 0)))
        if image.format == "JPEG" and image.info.get("jfif_unit") not in (1, 2):  # Pillow reads only EXIF's x
            exif = image.getexif()
            if exif.get(ExifTags.Base.XResolution) and exif.get(ExifTags.Base.YResolution):
                down *= float(exif[ExifTags.Base.YResolution]) / float(exif[ExifTags.Base.XResolution])
        if aspect_of(across, down) != 1 and image.getexif().get(ExifTags.Base.Orientation) in QUARTER_TURNS:
            across, down = down, across
    except (OSError, ValueError, SyntaxError, TypeError, ZeroDivisionError):
        return 0, 0
    return (across, down) if 0 < across < 1e5 and 0 < down < 1e5 else (0, 0)


def squared(image: np.ndarray, aspect: float) -> np.ndarray:
    """The image with as many pixels an inch down as it has across."""
    from PIL import Image

    if aspect == 1:
        return image
    size = image.shape[1], max(round(image.shape[0] * aspect), 1)
    check_size(*size)
    return np.asarray(Image.fromarray(image).resize(size, Image.Resampling.BICUBIC))


def square_pixels(record: Record, colour: bool = False) -> np.ndarray:
    if not record.pixels:
        raise ThenarError("it holds minutiae but no image; give the image that they came from")
    return squared(record.pixels() if colour else as_grey(record.pixels()), record.aspect)


def as_grey(pixels: np.ndarray) -> np.ndarray:
    from PIL import Image

    return pixels if pixels.ndim == 2 else np.asarray(Image.fromarray(pixels).convert("L"))


def grey_pixels(image: "PilImage") -> np.ndarray:
    return as_grey(image_pixels(image))


def image_pixels(image: "PilImage", upright: bool = True) -> np.ndarray:
    """Grey, or RGB if it has colour. On white where it is transparent, and with `upright` turned as its EXIF asks."""
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        return array_pixels(deep_grey(image, upright))
    with _decoding():
        image = _prepared(image, upright)
        if image.mode == "LAB":
            image = image.getchannel("L")
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.asarray(image.convert("RGB" if _has_colour(image) else "L"))


def deep_grey(image: "PilImage", upright: bool = True) -> np.ndarray:
    """The values of an image of more than 8 bits, with black the lowest."""
    from PIL.TiffImagePlugin import TiffImageFile

    from thenar.formats import tiff

    with _decoding():
        values = np.asarray(_prepared(image, upright))
        if not isinstance(image, TiffImageFile):
            return values
        values = tiff.deep_values(image, values)
        return _inverted(values) if tiff.is_negative(image) else values


def _prepared(image: "PilImage", upright: bool) -> "PilImage":
    from PIL import ImageOps
    from PIL.TiffImagePlugin import TiffImageFile

    from thenar.formats import tiff

    check_size(*image.size)
    if isinstance(image, TiffImageFile) and image.tile:  # it is not decoded yet
        tiff.mend_layout(image)
        with _no_size_warning():
            image.load_prepare()
    return ImageOps.exif_transpose(image) if upright else image


def _has_colour(image: "PilImage") -> bool:
    """Grey scans are often saved as RGB."""
    from PIL import Image

    if image.mode in ("1", "L"):
        return False
    sample = image.resize((COLOUR_SAMPLE, COLOUR_SAMPLE), Image.Resampling.NEAREST).convert("RGB")
    return bool(np.ptp(np.asarray(sample), axis=2).max() > LEAST_COLOUR)


def _inverted(array: np.ndarray) -> np.ndarray:
    """Within as many bits as are used. Pillow inverts only up to 8."""
    white = array.max() if array.dtype.kind == "f" else (1 << int(array.max()).bit_length()) - 1
    return white - array


def array_pixels(array: np.ndarray) -> np.ndarray:
    """From grey, RGB or RGBA values of any depth: 0 to 1, 0 to 255, or as many bits as are used."""
    from PIL import Image

    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.dtype.kind not in "buif" or not array.size or array.shape[2:] not in ((), (3,), (4,)) or array.ndim < 2:
        raise UnreadableError(f"an array of {array.dtype} shaped {array.shape} is no image; give rows of pixels")
    check_size(array.shape[1], array.shape[0])
    if array.dtype != np.uint8 or array.max() == 1:
        low, high = min(float(array.min()), 0), float(array.max())
        if not np.isfinite(high - low):
            raise UnreadableError("some pixels are not finite; replace them with the background's value")
        span = 1 if high - low <= 1 else max(high - low, 255)
        array = ((array.astype(np.float32) - low) * (255 / span) + 0.5).astype(np.uint8)
    return np.ascontiguousarray(array) if array.ndim == 2 else image_pixels(Image.fromarray(array))
