"""The templates that the codes are learned from: prints of known skin, and marks that are made of them."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thenar.base.files import write_private
from thenar.base.parallel import Progress, attempt, in_parallel, silent
from thenar.extraction.inputs import ReadOptions
from thenar.model.template import PPI, Template
from thenar.synthesis import Palm
from thenar.training.marks import wear_for_marks, worn_mark

PALM_SHARE = 0.25  # of the marks
OFF_CENTRE = 0.5  # a finger's mark lies this share of the way from its middle to one of its minutiae
UNMOVED = np.eye(2, 3)
PALM_MINUTIAE = 400


class Reading(NamedTuple):
    template: Template
    skin: int  # readings of the same skin have the same number
    source: int  # the place in the list of the print that it was made from, which may be its own
    to_source: np.ndarray  # takes x, y and 1 here to x and y there


def read_skins(
    skins: Sequence[Sequence[np.ndarray]],
    grounds: Sequence[np.ndarray],
    palms: int,
    marks: int,
    seed: int,
    workers: int = -1,
    progress: Progress = silent,
) -> list[Reading]:
    """The prints come first. `skins` holds the impressions of each at 500 ppi, and synthetic palms are added."""

    def synthetic(index: int) -> list[np.ndarray]:
        palm = Palm(seed, index)
        return [palm.impression(number).image for number in (1, 2)]

    def read_all(images: Sequence[np.ndarray], mark: bool) -> list[Template | None]:
        options = ReadOptions(PPI, mark=mark)
        results = in_parallel(lambda image: attempt(lambda one: options.read(one).template, image), images, workers)
        shown = progress(results, "Reading marks" if mark else "Reading prints", len(images))
        return [result if isinstance(result, Template) and len(result) else None for result in shown]

    made = progress(in_parallel(synthetic, range(palms), workers), "Making palms", palms)
    owned = [(number, image) for number, images in enumerate([*skins, *made]) for image in images]
    readings: list[Reading] = []
    images = []
    for (number, image), template in zip(owned, read_all([image for _, image in owned], False), strict=True):
        if template:
            readings.append(Reading(template, number, len(readings), UNMOVED))
            images.append(image)

    wear = wear_for_marks(seed, grounds)
    is_palm = np.array([len(reading.template) >= PALM_MINUTIAE for reading in readings])
    chances = np.where(is_palm, PALM_SHARE / max(is_palm.sum(), 1), (1 - PALM_SHARE) / max((~is_palm).sum(), 1))
    sources = wear.rng.choice(len(readings), marks, p=chances / chances.sum()).tolist()
    worn = []
    for source in sources:
        places = readings[source].template.columns.xy
        middle = np.median(places, 0)
        centre = middle + (1 if is_palm[source] else OFF_CENTRE) * (wear.rng.choice(places) - middle)
        worn.append(worn_mark(images[source], centre, wear))
    for source, mark, template in zip(sources, worn, read_all([mark.image for mark in worn], True), strict=True):
        if template:
            readings.append(Reading(template, readings[source].skin, source, mark.to_print))
    return readings


def save_readings(readings: Sequence[Reading], path: Path) -> None:
    templates, skins, sources, matrices = zip(*readings, strict=True)
    contents = [np.frombuffer(template.to_bytes(), np.uint8) for template in templates]
    archive = io.BytesIO()
    np.savez(archive, *contents, skins=skins, sources=sources, matrices=matrices)
    write_private(path, archive.getvalue())


def load_readings(path: Path) -> list[Reading]:
    with np.load(path) as archive:
        columns = zip(archive["skins"].tolist(), archive["sources"].tolist(), archive["matrices"], strict=True)
        return [Reading(Template.from_bytes(archive[f"arr_{k}"].tobytes()), *row) for k, row in enumerate(columns)]
