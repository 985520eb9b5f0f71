"""Prints as layers that a page can draw. Places are at 500 ppi, and an image is at its own resolution."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from thenar.base.errors import NoRidgesError, NotFoundError, ResolutionError
from thenar.extraction.edits import CERTAIN
from thenar.extraction.entries import Entry, only_print
from thenar.extraction.inputs import ReadOptions
from thenar.formats.images import encode_png
from thenar.gallery.gallery import Gallery
from thenar.matching.comparison import Comparison, compare
from thenar.model.cases import PairPoints
from thenar.model.template import PPI, Template
from thenar.operations.comparison import fit_json
from thenar.operations.inputs import Input, notes_on
from thenar.operations.inspection import Inspected
from thenar.operations.results import Result
from thenar.pictures.exhibits import Exhibit, laid_on, numbered_pairs, ridges_of

SMALLEST_LEVEL = 1024  # px; an image is halved until it fits


@dataclass(frozen=True)
class Viewed(Result):
    inspected: Inspected
    entry: Entry

    def to_json(self) -> dict[str, Any]:
        print_ = self.inspected.print
        record = self.entry.record
        ppi = print_.template.ppi if print_ else PPI
        return self.inspected.to_json() | {
            "number": self.entry.number or 1,
            "zoom": (ppi / PPI, ppi / PPI / record.aspect),  # the source's pixels for each of the layers'
            "has_image": bool(record.pixels),
            "flipped_width": record.size[0] if record.mirrored else 0,  # where it is stored as its mirror image
            "layers": print_ and _layers(print_.template),
            "imported": bool(print_ and print_.imported),
        }


@dataclass(frozen=True)
class Stored(Result):
    template: Template
    has_image: bool

    def to_json(self) -> dict[str, Any]:
        return {"has_image": self.has_image, "layers": _layers(self.template)}


@dataclass(frozen=True)
class Fitted(Result):
    reference: Stored
    comparison: Comparison
    blind: bool  # it says only how the prints lie
    added: Sequence[PairPoints]  # by an examiner

    def to_json(self) -> dict[str, Any]:
        comparison = self.comparison
        matrix = laid_on(comparison, np.reshape(self.added, (-1, 4)))[:2].tolist()
        probe = comparison.templates[0]
        laid = self.reference.to_json() | {"matrix": matrix, "probe_minutiae": _rows(probe)}
        if self.blind:
            return laid
        return laid | {
            **fit_json(comparison),
            "score": comparison.score,
            "pairs": comparison.pairs.tolist(),
            "numbered": numbered_pairs(comparison.pairs, probe).tolist(),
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
        return Viewed(Inspected(listed, failures=[error.detached()]), entry)
    return Viewed(Inspected(listed, print_, notes=notes_on(print_)), entry)


def stored(gallery: Gallery, number: int) -> Stored:
    return Stored(gallery.template(number), bool(gallery.facts(number).image))


def fit(
    gallery: Gallery, number: int, probe: Template, *, blind: bool = False, added: Sequence[PairPoints] = ()
) -> Fitted:
    reference = stored(gallery, number)
    comparison = compare(probe, reference.template, parameters=gallery.parameters, calibration=gallery.calibration)
    return Fitted(reference, comparison, blind, added)


def pixels(source: Input, options: ReadOptions) -> bytes:
    """Its image as it came, or else a picture of its stored ridges at 500 ppi."""
    entry = source.choose(options)
    samples = entry.samples() if entry.record.pixels else ridges_of(source.decode(options, entry).template)
    if samples is None:
        raise NotFoundError(f"{entry.name}: it has neither an image nor ridges to show")
    return _levels(samples)


def stored_pixels(gallery: Gallery, number: int) -> bytes:
    held = gallery.stored(number)
    return pixels(Input(held.image or held.template.to_bytes(), f"print {number}"), ReadOptions())


def _levels(samples: np.ndarray) -> bytes:
    """Four numbers of 32 bits: the width, the height, the channels and a sample's bytes. Then come the samples row by
    row, and the same at half the size, rounded down, until both sides are within SMALLEST_LEVEL. All is little-endian.
    """
    import cv2

    height, width, channels = np.atleast_3d(samples).shape
    parts = [np.array([width, height, channels, samples.itemsize], "<u4"), np.ascontiguousarray(samples)]
    while max(width, height) > SMALLEST_LEVEL and min(width, height) > 1:
        width, height = width // 2, height // 2
        parts.append(cv2.resize(parts[-1][: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA))
    return b"".join(part.data for part in parts)


def _layers(template: Template) -> dict[str, Any]:
    area = template.core.area()
    skin = {"left": area.left, "top": area.top, "cell": area.cell}
    mask = 255 * area.cells.astype(np.uint8)
    return {
        "template": _base64(template.to_bytes()),
        "ppi": template.ppi,
        "has_ridges": template.waves is not None,
        "skin": skin | {"image": f"data:image/png;base64,{_base64(encode_png(mask, None))}"} if mask.size else None,
        "bounds": Exhibit("", template).bounds().tolist(),
        "minutiae": _rows(template),
        "placed": np.flatnonzero((template.qualities == CERTAIN) & template.extracted).tolist(),  # by a person
        "outline": ((template.outline + 0.5) * PPI / template.ppi - 0.5).round(2).tolist(),
        "orientation": template.orientation,
        "position": template.position,
    }


def _rows(template: Template) -> list[list[float]]:
    return template.minutiae.round(3).tolist()


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
