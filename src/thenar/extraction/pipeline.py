"""From an image to a template, stage by stage."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from thenar import _core
from thenar.base.errors import LimitError, NoRidgesError, ThenarError
from thenar.base.files import PathLike
from thenar.extraction.minutiae.finding import find_minutiae
from thenar.extraction.registration.registrar import register_ridges
from thenar.extraction.resolution import settle_ppi, to_standard, typical_period
from thenar.extraction.ridges.analysis import Ridges, analyse
from thenar.formats.images import square_pixels, squared
from thenar.formats.record import Record
from thenar.model.minutiae import Minutiae
from thenar.model.parameters import Parameters
from thenar.model.template import FIRST_EXTRACTOR, PpiSource, Template

LEAST_SIDE = 64  # px


@dataclass(frozen=True)
class Scan:
    """An image brought to 500 ppi, with its ridges."""

    image: np.ndarray
    ridges: Ridges
    size: tuple[int, int]  # the source's, as is the resolution
    ppi: float
    ppi_source: PpiSource
    outlined: bool


def extract_record(
    record: Record,
    ppi: float | None,
    parameters: Parameters,
    registration: PathLike | None,
    region: ArrayLike | None,
) -> tuple[Template, np.ndarray, Ridges]:
    """The template, with the image at 500 ppi and its ridges."""
    scan = read_ridges(record, ppi, parameters, region)
    ridges = scan.ridges

    registered = register_ridges(ridges, record.position, registration)
    if registered.skin is not None and not scan.outlined:  # smudges beside the hand go
        ridges = replace(ridges, mask=ridges.mask & registered.skin)

    minutiae = Minutiae.from_rows(find_minutiae(ridges, parameters))
    if len(minutiae) > _core.MAX_MINUTIAE:
        raise LimitError(
            f"it has {len(minutiae)} minutiae, over the limit of {_core.MAX_MINUTIAE}; crop it to one print"
        )

    template = Template.assemble(
        minutiae,
        ridges.mask,
        registered.pose,
        size=scan.size,
        ppi=scan.ppi,
        ppi_source=scan.ppi_source,
        period=typical_period(ridges),
        position=record.position,
        quality=print_quality(minutiae),
        parameters=parameters,
        extractor=FIRST_EXTRACTOR,
    )
    return template, scan.image, ridges


def read_ridges(record: Record, given: float | None, parameters: Parameters, region: ArrayLike | None = None) -> Scan:
    """The user's region wins over the record's."""
    source = square_pixels(record)
    outline = None if region is None else _outline(region, source, record.aspect)
    ppi, ppi_source = _resolution(record, given, source if outline is None else _within(source, outline))
    if outline is None and record.region and (inside := record.region(source.shape, ppi)) is not None:
        outline = inside.astype(np.uint8)
    image = to_standard(source, ppi)
    ridges = analyse(image, parameters, None if outline is None else to_standard(outline, ppi))
    if not ridges.mask.any() or min(image.shape) < LEAST_SIDE:
        raise NoRidgesError(
            "no ridges were found; give a clear scan at 500 ppi or more, or use `thenar.hand` for a photo"
        )
    return Scan(image, ridges, (source.shape[1], source.shape[0]), ppi, ppi_source, outline is not None)


def print_quality(minutiae: Minutiae) -> int:
    """From 1 to 100, rising with the number of minutiae that a mate can be expected to share."""
    reliable = ((minutiae.quality / 100) ** 3).sum()
    return max(round(100 * reliable / (reliable + 20)), 1)


def _resolution(record: Record, given: float | None, image: np.ndarray) -> tuple[float, PpiSource]:
    if given:
        return given, "given"
    if record.declared_ppi:
        return record.declared_ppi, "declared"
    return settle_ppi(image, record.tagged_ppi)


def _outline(region: ArrayLike, source: np.ndarray, aspect: float) -> np.ndarray:
    """The region is drawn on the image as it is stored, before its pixels are made square."""
    outline = (np.asarray(region) != 0).astype(np.uint8)
    if outline.ndim == 2 and outline.size:
        outline = squared(outline, aspect)
    if outline.shape != source.shape or not outline.any():
        shape = round(source.shape[0] / aspect), source.shape[1]
        raise ThenarError(f"the region must be shaped like the image, {shape}, and true somewhere")
    return outline


def _within(source: np.ndarray, outline: np.ndarray) -> np.ndarray:
    return source[np.ix_(outline.any(1), outline.any(0))]
