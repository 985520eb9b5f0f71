"""Ordinary image files and arrays, as 8-bit grey."""

import io
import warnings

import numpy as np
from PIL import Image, ImageOps

from thenar import _core
from thenar.errors import ThenarError

MAX_PIXELS = 100_000_000
FORMATS = ("PNG", "BMP", "TIFF", "JPEG", "PPM", "JPEG2000")


def check_size(width: float, height: float) -> None:
    if width * height > MAX_PIXELS or max(width, height) > _core.MAX_COORDINATE:
        raise ThenarError(
            f"{width:.0f} x {height:.0f} px is over the limit of {MAX_PIXELS // 10**6} megapixels "
            f"and {_core.MAX_COORDINATE} px a side; crop it to the print"
        )


def open_image(content: bytes) -> Image.Image:
    """Read the header alone."""
    try:
        with warnings.catch_warnings(action="ignore"):  # our own size limit follows
            image = Image.open(io.BytesIO(content), formats=FORMATS)
    except Image.DecompressionBombError:
        raise ThenarError(
            f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels; crop it"
        ) from None
    except Exception:  # Pillow's plug-ins raise many types
        raise ThenarError(
            "the file is damaged, or in no format that Thenar reads; save it as PNG, or see docs/formats.md"
        ) from None
    check_size(*image.size)
    return image


def tagged_ppi(image: Image.Image) -> float | None:
    """What the resolution tag claims. PNG and BMP count in metres, so it is rounded."""
    across, down = (float(value) for value in image.info.get("dpi", (0, 0)))
    return round(across) if 0 < across < 1e5 and abs(across - down) < 0.02 * across else None


def grey_pixels(image: Image.Image) -> np.ndarray:
    """Upright, and on white where it is transparent."""
    check_size(*image.size)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = ImageOps.exif_transpose(image)
        if image.mode.startswith(("I", "F")):
            return grey_array(np.asarray(image))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.asarray(image.convert("L"))
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise ThenarError(f"the image is damaged or cut short ({error}); copy or scan it again") from None


def grey_array(array: np.ndarray) -> np.ndarray:
    """From grey, RGB or RGBA values of any depth: 0 to 1, 0 to 255, or as many bits as are used."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if (
        array.dtype.kind not in "buif"
        or not array.size
        or array.shape[2:] not in ((), (3,), (4,))
        or array.ndim < 2
    ):
        raise ThenarError(f"an array of {array.dtype} shaped {array.shape} is no image; give rows of pixels")
    check_size(array.shape[1], array.shape[0])
    if array.dtype != np.uint8 or array.max() == 1:
        low, high = min(float(array.min()), 0), float(array.max())
        if not np.isfinite(high - low):
            raise ThenarError("some pixels are not finite; replace them with the background's value")
        span = 1 if high - low <= 1 else max(high - low, 255)
        array = ((array.astype(np.float32) - low) * (255 / span) + 0.5).astype(np.uint8)
    return np.ascontiguousarray(array) if array.ndim == 2 else grey_pixels(Image.fromarray(array))
