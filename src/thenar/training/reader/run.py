"""One run of `thenar train reader`: from labelled files to the network's file."""

from collections.abc import Sequence
from pathlib import Path

from thenar.base.errors import ThenarError, require
from thenar.base.files import write_private
from thenar.base.parallel import Progress, silent
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.reader_file import ReaderFile
from thenar.formats.labels import Sample
from thenar.training.skins import check_output, checkpoint_for, open_grounds, open_skins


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
    """Write the network, and return why each print that was left out could not be used."""
    for module in ("torch", "onnx", "onnxscript", "matplotlib"):
        require(module, "train")
    from thenar.training.reader.fitting import Course, fit_reader

    check_output(output)
    if start:
        start.network()  # refuses a file that is no reader
    skins, failures = open_skins(groups, ReadOptions(ppi), workers, progress)
    surfaces = open_grounds(grounds, ppi)
    course = Course(skins, surfaces, start.content if start else None, palms, steps, seed)
    checkpoint = checkpoint_for(output, [*skins, surfaces], (palms, steps, seed, start and start.digest()))
    write_private(output, fit_reader(course, checkpoint, workers, progress))
    checkpoint.unlink(missing_ok=True)
    return failures
