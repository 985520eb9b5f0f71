"""Prints as layers that a page can draw. Every layer and place is at 500 ppi."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np

from thenar.base.errors import NoRidgesError, ResolutionError
from thenar.extraction.entries import Entry, only_print
from thenar.extraction.inputs import ReadOptions, with_image
from thenar.formats.images import encode_png, square_pixels
from thenar.gallery.gallery import Gallery
from thenar.matching.comparison import Comparison, compare
from thenar.model.template import PPI, Template
from thenar.operations.comparison import fit_json
from thenar.operations.inputs import Input, notes_on
from thenar.operations.inspection import Inspected
from thenar.operations.reports import stored_exhibit
from thenar.operations.results import Result
from thenar.pictures.exhibits import Exhibit, numbered_pairs, ridges_of


@dataclass(frozen=True)
class Viewed(Result):
    inspected: Inspected
    number: int
    zoom: tuple[float, float]  # the source's pixels for each of the layers', across and down
    image: np.ndarray | None

    def to_json(self) -> dict[str, Any]:
        print_ = self.inspected.print
        layers = _layers(print_.template, self.image) if print_ else {"image": _data_url(self.image), "minutiae": []}
        imported = {"imported": bool(print_ and print_.imported)}
        return self.inspected.to_json() | {"number": self.number, "zoom": self.zoom, "layers": layers, **imported}


@dataclass(frozen=True)
class Fitted(Result):
    reference: Exhibit
    comparison: Comparison

    def to_json(self) -> dict[str, Any]:
        comparison = self.comparison
        placement = comparison.placement
        return {
            **fit_json(comparison),
            "matrix": placement and placement.matrix,
            "pairs": comparison.pairs.tolist(),
            "numbered": numbered_pairs(comparison, comparison.templates[0]).tolist(),
            "probe_minutiae": _rows(comparison.templates[0]),
            "shown_by": self.reference.shown_by,
            "layers": _layers(self.reference.template, self.reference.image),
        }


def view(source: Input, options: ReadOptions) -> Viewed:
    """Of a file with several prints, it takes the first mark, or else the first print, until one is chosen."""
    contents = options.entries(source.source, str(source))
    listed = [entry.listed() for entry in contents]
    marks = [entry for entry in contents if entry.record.markup.latent]
    entry = source.choose(options) if source.number else only_print(contents) or [*marks, *contents][0]
    try:
        print_ = source.decode(options, entry)
    except (NoRidgesError, ResolutionError) as error:  # an outline or a resolution may yet make it readable
        image = square_pixels(entry.record) if entry.record.pixels else None
        return Viewed(Inspected(listed, failures=[error.detached()]), entry.number or 1, _zoom(entry, PPI), image)
    inspected = Inspected(listed, print_, notes=notes_on(print_))
    return Viewed(inspected, entry.number or 1, _zoom(entry, print_.template.ppi), with_image(print_).image)


def fit(gallery: Gallery, number: int, probe: Input, options: ReadOptions) -> Fitted:
    reference = stored_exhibit(gallery, number)
    template = probe.read(options).template
    return Fitted(
        reference, compare(template, reference.template, parameters=gallery.parameters, calibration=gallery.calibration)
    )


def _zoom(entry: Entry, ppi: float) -> tuple[float, float]:
    return ppi / PPI, ppi / PPI / entry.record.aspect


def _layers(template: Template, image: np.ndarray | None) -> dict[str, Any]:
    area = template.core.area()
    mask = _data_url(255 * area.cells.astype(np.uint8))
    skin = {"left": area.left, "top": area.top, "cell": area.cell, "image": mask}
    return {
        "image": _data_url(image),
        "ridges": _data_url(ridges_of(template)),
        "skin": skin if area.cells.size else None,
        "bounds": Exhibit("", template).bounds().tolist(),
        "minutiae": _rows(template),
    }


def _rows(template: Template) -> list[list[float]]:
    return template.minutiae.round(3).tolist()


def _data_url(image: np.ndarray | None) -> str | None:
    if image is None or not image.size:
        return None
    return f"data:image/png;base64,{base64.b64encode(encode_png(image, None)).decode()}"
