"""From an image to a template, stage by stage."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from thenar import _core
from thenar.errors import NoRidgesError, ThenarError
from thenar.files import PathLike
from thenar.formats.record import Record
from thenar.minutiae import find_minutiae
from thenar.parameters import Parameters
from thenar.registration import register_ridges
from thenar.ridges import Ridges, analyse
from thenar.ridges.resolution import settle_ppi, to_standard
from thenar.template import Template

LEAST_SIDE = 64  # px


def extract_record(
    record: Record,
    ppi: float | None,
    parameters: Parameters,
    registration: PathLike | None,
    region: ArrayLike | None,
) -> tuple[Template, np.ndarray, Ridges]:
    """The template, with the image at 500 ppi and its ridges."""
    image, size, ppi, ridges = read_ridges(record, ppi, parameters, region)

    registered = register_ridges(ridges, record.position, registration)
    if registered.skin is not None and region is None:  # smudges beside the hand go
        ridges = replace(ridges, mask=ridges.mask & registered.skin)

    minutiae = find_minutiae(ridges, parameters)
    if len(minutiae) > _core.MAX_MINUTIAE:
        raise ThenarError(
            f"it has {len(minutiae)} minutiae, over the limit of {_core.MAX_MINUTIAE}; crop it to one print"
        )

    template = Template.assemble(
        minutiae,
        ridges.mask,
        registered.pose,
        size=size,
        ppi=ppi,
        position=record.position,
        quality=print_quality(minutiae),
        extracted=True,
    )
    return template, image, ridges


def read_ridges(
    record: Record, ppi: float | None, parameters: Parameters, region: ArrayLike | None = None
) -> tuple[np.ndarray, tuple[int, int], float, Ridges]:
    """The image at 500 ppi, the source's size and resolution, and the ridges."""
    if not record.pixels:
        raise ThenarError("it holds minutiae but no image; give the image that they came from")
    source = record.pixels()
    outline = None if region is None else _outline(region, source)
    ppi = (
        ppi
        or record.declared_ppi
        or settle_ppi(source if outline is None else _within(source, outline), record.tagged_ppi)
    )
    image = to_standard(source, ppi)
    ridges = analyse(image, parameters, None if outline is None else to_standard(outline, ppi))
    if not ridges.mask.any() or min(image.shape) < LEAST_SIDE:
        raise NoRidgesError(
            "no ridges were found; give a clear scan at 500 ppi or more, or use `thenar hand` for a photo"
        )
    return image, (source.shape[1], source.shape[0]), ppi, ridges


def print_quality(minutiae: np.ndarray) -> int:
    """From 1 to 100, rising with the number of minutiae that a mate can be expected to share."""
    reliable = ((minutiae[:, 4] / 100) ** 3).sum()
    return max(round(100 * reliable / (reliable + 20)), 1)


def _outline(region: ArrayLike, source: np.ndarray) -> np.ndarray:
    outline = np.asarray(region) != 0
    if outline.shape != source.shape or not outline.any():
        raise ThenarError(f"the region must be shaped like the image, {source.shape}, and true somewhere")
    return outline.astype(np.uint8)


def _within(source: np.ndarray, outline: np.ndarray) -> np.ndarray:
    return source[np.ix_(outline.any(1), outline.any(0))]
