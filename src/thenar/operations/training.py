"""Refitting the ridge reader, the codes, the registration or the calibration to the user's own prints."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import ThenarError
from thenar.base.files import refuse_overwrite
from thenar.evaluation import thupalmlab
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.reader_file import ReaderFile
from thenar.formats.folders import expand, passed_over
from thenar.formats.labels import Sample, label_files
from thenar.operations.executor import LOCAL, Executor
from thenar.operations.inputs import overruled
from thenar.operations.results import Result
from thenar.training.calibration import train_calibration
from thenar.training.codes.run import train_codes
from thenar.training.reader.run import train_reader
from thenar.training.registration import train_registration

Groups = Sequence[Sequence[Sample]]  # two of which share no identity


@dataclass(frozen=True)
class FittedRegistration(Result):
    output: Path
    synthetic: int  # palms
    real: int

    def to_json(self) -> dict[str, Any]:
        return {
            "output": str(self.output),
            "synthetic": self.synthetic,
            "real": self.real,
            "passed_over": self.passed_over,
        }


@dataclass(frozen=True)
class FittedCalibration(Result):
    output: Path
    impostor: int  # pairs
    left_out: int  # inputs

    def to_json(self) -> dict[str, Any]:
        return {
            "output": str(self.output),
            "impostor": self.impostor,
            "failed": self.left_out,
            "passed_over": self.passed_over,
        }


@dataclass(frozen=True)
class FittedNetwork(Result):
    output: Path
    synthetic: int  # palms
    real: int  # images
    left_out: int

    def to_json(self) -> dict[str, Any]:
        return {
            "output": str(self.output),
            "synthetic": self.synthetic,
            "real": self.real,
            "failed": self.left_out,
            "passed_over": self.passed_over,
        }


def fit_reader(
    folders: Sequence[Path],
    output: Path,
    *,
    palms: int,
    steps: int,
    seed: int,
    grounds: Path | None = None,
    start: Path | None = None,
    labels: str = "prefix",
    ppi: float | None = None,
    executor: Executor = LOCAL,
) -> FittedNetwork:
    def train(groups: Groups, surfaces: list[Path]) -> list[ThenarError]:
        refuse_overwrite(output, [start] if start else [])
        taught = ReaderFile.read(start) if start else None
        return train_reader(
            output, groups, surfaces, taught, ppi, palms, steps, seed, executor.workers, executor.progress
        )

    return _fit_network(train, folders, output, palms, grounds, labels, ppi)


def fit_codes(
    folders: Sequence[Path],
    output: Path,
    *,
    palms: int,
    marks: int,
    steps: int,
    seed: int,
    grounds: Path | None = None,
    labels: str = "prefix",
    ppi: float | None = None,
    executor: Executor = LOCAL,
) -> FittedNetwork:
    def train(groups: Groups, surfaces: list[Path]) -> list[ThenarError]:
        return train_codes(
            output, groups, surfaces, ppi, palms, marks, steps, seed, executor.workers, executor.progress
        )

    return _fit_network(train, folders, output, palms, grounds, labels, ppi)


def _fit_network(
    train: Callable[[Groups, list[Path]], list[ThenarError]],
    folders: Sequence[Path],
    output: Path,
    palms: int,
    grounds: Path | None,
    labels: str,
    ppi: float | None,
) -> FittedNetwork:
    groups = [label_files([folder], labels) for folder in folders]
    samples = [sample for group in groups for sample in group]
    paths = [sample.path for sample in samples]
    unread = passed_over(folders, [Path(labels), *paths])
    surfaces = expand([grounds]) if grounds else []
    refuse_overwrite(output, [Path(labels), *paths, *surfaces])
    unused = train(groups, surfaces)
    notes = overruled(samples, ppi) + ["left out: " + failure.message for failure in unused]
    return FittedNetwork(output, palms, len(paths) - len(unused), len(unused), notes=notes, passed_over=unread)


def fit_registration(
    folder: Path | None,
    output: Path,
    options: ReadOptions,
    *,
    palms: int,
    steps: int,
    seed: int,
    protocol: str | None = None,
    executor: Executor = LOCAL,
) -> FittedRegistration:
    real = expand([folder]) if folder else []
    if folder and protocol:
        real = [sample.path for sample in thupalmlab.select(label_files([folder], "prefix"), thupalmlab.TRAINING)]
    unread = passed_over([folder] if folder else [], real)
    unused = train_registration(output, real, options, palms, steps, seed, executor.workers, executor.progress)
    notes = [f"left out: {path} is not an image of a palm that can be registered beyond doubt" for path in unused]
    return FittedRegistration(output, palms, len(real) - len(unused), notes=notes, passed_over=unread)


def fit_calibration(
    folders: Sequence[Path],
    output: Path,
    options: ReadOptions,
    *,
    palms: int,
    pairs: int,
    seed: int,
    labels: str = "prefix",
    protocol: str | None = None,
    executor: Executor = LOCAL,
) -> FittedCalibration:
    groups = [label_files([folder], labels) for folder in folders]
    if protocol:
        groups = [thupalmlab.select(group, thupalmlab.TRAINING) for group in groups]
    samples = [sample for group in groups for sample in group]
    used = [Path(labels), *(sample.path for sample in samples)]
    refuse_overwrite(output, used)
    unread = passed_over(folders, used)
    fitted, count, unused = train_calibration(groups, options, palms, pairs, seed, executor.workers, executor.progress)
    fitted.save(output)
    notes = overruled(samples, options.ppi) + ["left out: " + failure.message for failure in unused]
    return FittedCalibration(output, count, len(unused), notes=notes, passed_over=unread)
