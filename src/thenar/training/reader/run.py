"""One run of `thenar train reader`: from labelled files to the network's file."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from thenar.base.errors import ThenarError, naming, require
from thenar.base.files import write_private
from thenar.base.parallel import Progress, attempt, in_parallel, silent
from thenar.evaluation.samples import options_for
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.reader_file import ReaderFile
from thenar.extraction.resolution import settle_ppi, to_standard
from thenar.formats.images import square_pixels
from thenar.formats.labels import Sample
from thenar.model.template import PPI


def train_reader(
    output: Path,
    groups: Sequence[Sequence[Sample]],
    grounds: Sequence[Path],
    start: ReaderFile | None,
    ppi: float | None,
    palms: int,
    steps: int,
    seed: int,
    workers: int = -1,
    progress: Progress = silent,
) -> list[ThenarError]:
    """Write the network, and return why each print that was left out could not be used.

    Two groups share no identity.
    """
    for module in ("torch", "onnx", "onnxscript", "matplotlib"):
        require(module, "train")
    from thenar.training.reader.fitting import Course, fit_reader

    if output.is_dir() or not output.parent.is_dir():  # better said now than after hours
        raise ThenarError(f"{output}: a file cannot be written there; name one in a folder that exists")
    if start:
        start.network()  # refuses a file that is no reader
    skins, failures = _read_skins(groups, ReadOptions(ppi), workers, progress)
    if not skins:
        raise ThenarError("none of the files is an image that can be read; " + failures[0].message)
    surfaces = [_image_at_500(ReadOptions(ppi or PPI), Sample(path, path.name)) for path in grounds]
    course = Course(skins, surfaces, start.content if start else None, palms, steps, seed)
    checkpoint = _checkpoint_for(output, [*skins, surfaces], (palms, steps, seed, start and start.digest()))
    write_private(output, fit_reader(course, checkpoint, workers, progress))
    checkpoint.unlink(missing_ok=True)
    return failures


def _read_skins(
    groups: Sequence[Sequence[Sample]], reader: ReadOptions, workers: int, progress: Progress
) -> tuple[list[list[np.ndarray]], list[ThenarError]]:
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
    return list(skins.values()), failures


def _image_at_500(reader: ReadOptions, sample: Sample) -> np.ndarray:
    entry = options_for(sample, reader).choose(sample.path)
    record = entry.record
    with naming(entry.name):
        image = square_pixels(record)
        return to_standard(image, entry.ppi or record.declared_ppi or settle_ppi(image, record.tagged_ppi)[0])


def _checkpoint_for(output: Path, skins: Sequence[Sequence[np.ndarray]], settings: tuple[object, ...]) -> Path:
    """Named for the images and the settings, so that only the same run carries on from it."""
    digest = hashlib.sha256(repr((settings, [len(images) for images in skins])).encode())
    for images in skins:
        for image in images:
            digest.update(image.tobytes())
    return output.with_name(f"{output.name}.{digest.hexdigest()[:8]}.checkpoint")
