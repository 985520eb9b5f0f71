"""From an image to a template, stage by stage."""

from dataclasses import dataclass, replace

import numpy as np

from thenar import _core
from thenar.base.errors import LimitError, NoRidgesError
from thenar.base.files import PathLike
from thenar.base.messages import api, setting
from thenar.extraction.assessment import Assessment, assess
from thenar.extraction.minutiae.enhancement import Pattern, enhance
from thenar.extraction.minutiae.finding import find_minutiae
from thenar.extraction.period import measure_period
from thenar.extraction.regions import RegionLike, as_region
from thenar.extraction.registration.registrar import register_ridges
from thenar.extraction.resolution import FINGER, LEAST_SIDE, enlargement, settle_ppi, to_standard, typical_period
from thenar.extraction.ridges.analysis import LITTLE_SKIN, Ridges, analyse
from thenar.extraction.ridges.network import Network
from thenar.extraction.waves import describe_waves
from thenar.formats.images import square_pixels
from thenar.formats.record import Record
from thenar.model.parameters import DEFAULTS, Parameters
from thenar.model.template import CURRENT_EXTRACTOR, PPI, PpiSource, Template

SMALL_SOURCE = 512**2  # px
LEAST_KEPT = 0.6  # of the skin, once enlarged; with less, the fine period was that of a ground


@dataclass(frozen=True)
class Settings:
    """How one image is read. `thenar.extract` describes the fields."""

    ppi: float | None = None
    parameters: Parameters = DEFAULTS
    registration: PathLike | None = None
    region: RegionLike | None = None
    mark: bool = False
    lean: bool = False
    network: Network | None = None
    enlarge: bool = True  # a child's print; not where the ridges must lie under minutiae that came with it


@dataclass(frozen=True)
class Scan:
    """An image brought to 500 ppi, with its ridges."""

    image: np.ndarray
    ridges: Ridges
    size: tuple[int, int]  # the source's, as is the resolution
    ppi: float
    ppi_source: PpiSource
    outlined: bool


@dataclass(frozen=True)
class Extraction:
    """A template, with what each stage made on the way to it."""

    template: Template
    image: np.ndarray  # at 500 ppi
    ridges: Ridges
    pattern: Pattern
    assessment: Assessment


def extract_record(record: Record, settings: Settings) -> Extraction:
    scan = read_ridges(record, settings)
    ridges = scan.ridges

    registered = register_ridges(ridges, record.position, settings.registration)
    if registered.skin is not None and not scan.outlined:  # smudges beside the hand go
        ridges = replace(ridges, mask=ridges.mask & registered.skin)

    pattern = enhance(ridges, settings.parameters)
    minutiae = find_minutiae(ridges, pattern, settings.parameters)
    if len(minutiae) > _core.MAX_MINUTIAE:
        raise LimitError(
            f"it has {len(minutiae)} minutiae, over the limit of {_core.MAX_MINUTIAE}; crop it to one print"
        )
    assessment = assess(ridges, minutiae, settings.mark)

    template = Template.assemble(
        minutiae,
        ridges.mask,
        registered.pose,
        size=scan.size,
        ppi=scan.ppi,
        ppi_source=scan.ppi_source,
        period=typical_period(ridges),
        position=record.position,
        quality=assessment.quality,
        parameters=settings.parameters,
        extractor=CURRENT_EXTRACTOR,
        mark=settings.mark,
        waves=None if settings.lean else describe_waves(ridges, pattern, len(minutiae)),
    )
    return Extraction(template, scan.image, ridges, pattern, assessment)


def read_ridges(record: Record, settings: Settings) -> Scan:
    """The user's region wins over the record's."""
    source = square_pixels(record)
    outline = None if settings.region is None else outline_on(settings.region, source, record)
    ppi, ppi_source = resolution_of(record, settings, source if outline is None else _within(source, outline))
    if outline is None and record.region and (inside := record.region(source.shape, ppi)) is not None:
        outline = inside.astype(np.uint8)
    scan = _scan(source, outline, ppi, ppi_source, settings)
    if settings.enlarge and ppi_source != "assumed":
        scan = _enlarged_if_fine(scan, source, outline, settings)
    if not scan.ridges.mask.any() or min(scan.image.shape) < LEAST_SIDE:
        if settings.ppi:
            raise NoRidgesError(
                f"no ridges were found at the given {ppi:g} ppi; check " + setting("ppi") + ", or give a clearer scan"
            )
        raise NoRidgesError(
            "no ridges were found; give a clear scan at 500 ppi or more, or use " + api("thenar.hand") + " for a photo"
        )
    return scan


def _scan(
    source: np.ndarray, outline: np.ndarray | None, ppi: float, ppi_source: PpiSource, settings: Settings
) -> Scan:
    image = to_standard(source, ppi)
    region = None if outline is None else to_standard(outline, ppi)
    ridges = analyse(image, settings.parameters, region, settings.mark, settings.network)
    return Scan(image, ridges, (source.shape[1], source.shape[0]), ppi, ppi_source, outline is not None)


def _enlarged_if_fine(scan: Scan, source: np.ndarray, outline: np.ndarray | None, settings: Settings) -> Scan:
    """A child's print is read and matched at an adult's size, as if its resolution were lower."""
    skin = scan.ridges.mask.sum()
    if skin >= LITTLE_SKIN and typical_period(scan.ridges) > FINGER.typical:
        return scan
    period = measure_period(source if outline is None else _within(source, outline))
    if period is None and not skin and source.size <= SMALL_SOURCE:  # ridges so fine are easily missed
        period = FINGER.typical / 2 * scan.ppi / PPI
    times = enlargement(period, scan.ppi) if period else 1
    if times == 1:
        return scan
    enlarged = _scan(source, outline, scan.ppi / times, "ridges", settings)
    return enlarged if enlarged.ridges.mask.sum() > LEAST_KEPT * skin * times**2 else scan


def resolution_of(record: Record, settings: Settings, image: np.ndarray) -> tuple[float, PpiSource]:
    if settings.ppi:
        return settings.ppi, "given"
    if record.declared_ppi:
        return record.declared_ppi, record.ppi_source
    return settle_ppi(image, record.tagged_ppi, settings.mark)


def outline_on(region: RegionLike, source: np.ndarray, record: Record) -> np.ndarray:
    """The region is drawn on the image as it is stored."""
    outline = as_region(region).outline(source.shape[:2], record.aspect)
    return np.ascontiguousarray(outline[:, ::-1]) if record.mirrored else outline


def _within(source: np.ndarray, outline: np.ndarray) -> np.ndarray:
    return source[np.ix_(outline.any(1), outline.any(0))]
