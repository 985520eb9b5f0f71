"""Gathering what an examiner's report shows."""

import datetime
import functools
import hashlib
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from thenar import _core
from thenar.base.errors import DamagedStoreError
from thenar.extraction.inputs import ReadOptions, with_image
from thenar.extraction.options import declared
from thenar.extraction.prints import Print
from thenar.formats.images import square_pixels
from thenar.gallery.candidates import Candidate
from thenar.gallery.gallery import Gallery
from thenar.matching.comparison import Comparison, compare
from thenar.model.calibration import Calibration
from thenar.model.parameters import DEFAULTS
from thenar.pictures import report
from thenar.pictures.exhibits import Exhibit

MOST_CORNERS = 100  # of a region that is written out


def exhibit_of(print_: Print, digest: str) -> Exhibit:
    """A report may be passed on, so it has the file's name and not its folder."""
    return Exhibit(PurePath(print_.name).name, print_.template, with_image(print_).image, digest)


def stored_exhibit(gallery: Gallery, number: int) -> Exhibit:
    """A print whose image or facts are damaged is shown by its template alone."""
    try:
        held = gallery.stored(number)
    except DamagedStoreError:
        return Exhibit(f"print {number}, whose entry is damaged", gallery.template(number))
    source = functools.partial(_in_grey, held.image, held.template.ppi) if held.image else None
    print_ = Print(held.name or f"print {number}", held.template, source=source)
    return exhibit_of(print_, held.facts.file or held.facts.image)


def _in_grey(image: bytes, ppi: float) -> np.ndarray:
    """As extraction saw it, since a mark may show only in colour."""
    return square_pixels(ReadOptions(ppi).records(image)[0].record)


def lead_of(gallery: Gallery, rank: int, probe: Exhibit, candidate: Candidate) -> report.Lead:
    reference = stored_exhibit(gallery, candidate.print)
    comparison = candidate.comparison
    if comparison is None:  # it is neither a match nor for review
        comparison = compare(
            probe.template, reference.template, parameters=gallery.parameters, calibration=gallery.calibration
        )
    facts = [("Print", f"number {candidate.print}"), report.position_row(candidate.position), *candidate.meta.items()]
    if comparison.score != candidate.score:
        facts.append(("Score of this pair alone", f"{comparison.score:.1f}"))
    title = f"{rank}. {candidate.identity}"
    return report.Lead(title, probe, reference, comparison, candidate.score, candidate.decision, facts)


def comparison_page(
    a: Exhibit, b: Exhibit, comparison: Comparison, options: ReadOptions, calibration: Calibration | None
) -> str:
    lead = report.Lead("Result", a, b, comparison, comparison.score, comparison.verdict)
    settings = [*settings_of(options, calibration), ("Threshold", f"{comparison.threshold:g}")]
    return page("Comparison", f"{a.name} with {b.name}", [report.lead_page(lead)], settings)


def page(title: str, subject: str, parts: Sequence[str], settings: report.Rows, lead: bool = True) -> str:
    """One that is only a `lead` opens with that warning."""
    now = datetime.datetime.now(datetime.UTC)
    return report.report(f"{title} of {subject}", f"Made on {now:%Y-%m-%d at %H:%M} UTC", parts, settings, lead)


def settings_of(options: ReadOptions, calibration: Calibration | None) -> list[tuple[str, str]]:
    changes = [f"{name}={value:g}" for name, value in options.parameters.items() if value != DEFAULTS[name]]
    fitted = f"SHA-256 {hashlib.sha256(calibration.text.encode()).hexdigest()}" if calibration else "the shipped one"
    # Files stand by their digests or names, since a report may be passed on. The parameters have their own row.
    shown = vars(options) | {
        "reader": options.reader and options.reader.digest(),
        "registration": options.registration and PurePath(options.registration).name,
        "region": _region_of(options),
        "parameters": None,
    }
    given = [f"{one.name}: {shown[one.name]}" for one in declared(ReadOptions) if shown[one.name] != one.default]
    return [
        ("Thenar", _core.VERSION),
        ("Parameters", ", ".join(changes) or "the defaults"),
        ("Calibration", fitted),
        ("Reading options", "; ".join(given) or "none"),
    ]


def _region_of(options: ReadOptions) -> str | None:
    if options.region is None:
        return None
    corners = options.region.corners
    if not 0 < len(corners) <= MOST_CORNERS:
        return f"SHA-256 {options.region.digest().hex()}"
    return " ".join(f"{x:g},{y:g}" for x, y in corners)
