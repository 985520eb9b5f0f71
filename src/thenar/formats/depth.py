"""An image's samples at more than 8 bits, for a viewer. Extraction needs no more than 8."""

import numpy as np

from thenar.formats.images import deep_grey, open_image

WHITE = 65535


def deep_samples(content: bytes, pixels: np.ndarray) -> np.ndarray | None:
    """As uint16, for a file of one image that gives these 8-bit `pixels`. None if it has no more than they."""
    image = open_image(content)
    if image.mode.startswith(("I", "F")):
        values = deep_grey(image).astype(np.float32)
        values -= min(values.min(), 0)
        return (values * (WHITE / max(values.max(), 1e-9))).round().astype(np.uint16)
    if not any(";16" in str(tile.args) for tile in getattr(image, "tile", ())):
        return None
    import cv2  # Pillow keeps only the upper 8 bits of colour

    colours = cv2.IMREAD_COLOR_RGB if pixels.ndim == 3 else cv2.IMREAD_GRAYSCALE
    deep = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_ANYDEPTH | colours)
    # The two may differ over transparency or a turn, and what is shown must be what is read.
    is_same = deep is not None and deep.shape == pixels.shape and np.array_equal(deep >> 8, pixels)
    return deep if is_same else None
