"""The images that a network is taught from, by the skin that they show."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from thenar.base.errors import ThenarError, naming
from thenar.base.parallel import Progress, attempt, in_parallel
from thenar.evaluation.samples import options_for
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.resolution import settle_ppi, to_standard
from thenar.formats.images import square_pixels
from thenar.formats.labels import Sample
from thenar.model.template import PPI


def check_output(output: Path) -> None:
    """Better said now than after hours."""
    if output.is_dir() or not output.parent.is_dir():
        raise ThenarError(f"{output}: a file cannot be written there; name one in a folder that exists")


def open_grounds(paths: Sequence[Path], ppi: float | None) -> list[np.ndarray]:
    return [_image_at_500(ReadOptions(ppi or PPI), Sample(path, path.name)) for path in paths]


def open_skins(
    groups: Sequence[Sequence[Sample]], reader: ReadOptions, workers: int, progress: Progress
) -> tuple[list[list[np.ndarray]], list[ThenarError]]:
    """Each skin's impressions at 500 ppi, and why the other files could not be read. Two groups share no identity."""
    owners = [(number, sample.identity) for number, group in enumerate(groups) for sample in group]
    samples = [sample for group in groups for sample in group]
    read = functools.partial(attempt, functools.partial(_image_at_500, reader))
    skins, failures = defaultdict(list), []
    for owner, image in zip(
        owners, progress(in_parallel(read, samples, workers), "Opening", len(samples)), strict=True
    ):
        if isinstance(image, ThenarError):
            failures.append(image)
        else:
            skins[owner].append(image)
    if not skins:
        raise ThenarError("none of the files is an image that can be read; " + failures[0].message)
    return list(skins.values()), failures


def _image_at_500(reader: ReadOptions, sample: Sample) -> np.ndarray:
    entry = options_for(sample, reader).choose(sample.path)
    record = entry.record
    with naming(entry.name):
        image = square_pixels(record)
        return to_standard(image, entry.ppi or record.declared_ppi or settle_ppi(image, record.tagged_ppi)[0])


def checkpoint_for(output: Path, skins: Sequence[Sequence[np.ndarray]], settings: tuple[object, ...]) -> Path:
    """Named for the images and the settings, so that only the same run carries on from it."""
    digest = hashlib.sha256(repr((settings, [len(images) for images in skins])).encode())
    for images in skins:
        for image in images:
            digest.update(image.tobytes())
    return output.with_name(f"{output.name}.{digest.hexdigest()[:8]}.checkpoint")
