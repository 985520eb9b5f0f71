"""Enrolling and recognising photos of hands."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import ThenarError, naming
from thenar.base.files import exclusive, refuse_overwrite, write_private
from thenar.base.messages import api
from thenar.base.printable import counted
from thenar.evaluation import thupalmlab
from thenar.formats.folders import passed_over
from thenar.formats.images import encode_image
from thenar.formats.label_table import SIDE_COLUMNS
from thenar.formats.labels import label_hands, read_labels
from thenar.formats.reading import read_records
from thenar.formats.tables import column_key
from thenar.hand import Candidate, Model, Region, evaluation, find_region
from thenar.operations.evaluation import Evaluated
from thenar.operations.executor import LOCAL, Executor
from thenar.operations.inputs import identify_files
from thenar.operations.results import Result
from thenar.operations.upkeep import Counted
from thenar.pictures.figures import save
from thenar.pictures.hands import plot_region, plot_trial

RANKS_DRAWN = 5


@dataclass(frozen=True)
class Cut(Result):
    region: Region

    def to_json(self) -> dict[str, Any]:
        return {"corners": self.region.corners.round(2).tolist()}


@dataclass(frozen=True)
class Enrolled(Result):
    enrolled: int
    replaced: int
    present: int
    identities: int  # in the whole model

    def to_json(self) -> dict[str, Any]:
        return {
            "enrolled": self.enrolled,
            "replaced": self.replaced,
            "present": self.present,
            "failed": len(self.failures),
            "identities": self.identities,
            "passed_over": self.passed_over,
        }


@dataclass(frozen=True)
class Identified(Result):
    identity: str | None
    threshold: float
    candidates: list[Candidate]
    without_ridges: int  # hands with which a scan could be compared by its creases alone

    @property
    def unmatched(self) -> bool:
        return not self.identity

    def to_json(self) -> dict[str, Any]:
        return {
            "match": not self.unmatched,
            "identity": self.identity,
            "threshold": self.threshold,
            "candidates": list(map(asdict, self.candidates)),
            "without_ridges": self.without_ridges,
        }


def cut_region(photo: Path, *, output: Path | None = None, plot: Path | None = None) -> Cut:
    for path in (output, plot):
        refuse_overwrite(path, [photo])
    region = find_region(photo)
    if output:
        write_private(output, encode_image(region.finest, output.suffix))
    if plot and (pixels := read_records(photo)[0].pixels):
        save(plot_region(pixels(), region.corners, region.finest, photo.name), plot)
    return Cut(region)


def enroll(
    path: Path,
    photos: list[Path],
    *,
    identity: str | None = None,
    labels: str = "stem",
    roi: bool = False,
    executor: Executor = LOCAL,
) -> Enrolled:
    samples = identify_files(photos, identity, labels, label_hands)
    results = evaluation.describe_files(samples, roi, executor.workers, executor.progress)
    failures = [result for result in results if isinstance(result, ThenarError)]
    counts = Counter[str]()
    with exclusive(path):
        model = Model.load(path) if path.exists() else Model()
        for sample, result in zip(samples, results, strict=True):
            if isinstance(result, ThenarError):
                continue
            try:
                with naming(sample.path):
                    counts[model.add(sample.identity, result)] += 1
            except ThenarError as error:
                failures.append(error)
        if counts["enrolled"] or counts["replaced"]:
            model.save(path)

    named = {model.spelling(sample.identity) for sample in samples}
    shared = [" and as ".join(map(repr, holders)) for holders in model.sharing() if named.intersection(holders)]
    notes: list[str] = [
        f"one photo is enrolled as {names}; the last is named first, and " + api("Model.remove") + " erases either"
        for names in shared
    ]
    if columns := sorted({key for sample in samples for key in sample.facts if column_key(key) not in SIDE_COLUMNS}):
        notes.append(f"a model of hands keeps no facts, so these columns were not stored: {', '.join(columns)}")
    unused = passed_over(photos, [Path(labels), path, Path(f"{path}.lock"), *(sample.path for sample in samples)])
    return Enrolled(
        counts["enrolled"],
        counts["replaced"],
        counts["present"],
        len(model.identities),
        notes=notes,
        failures=failures,
        passed_over=unused,
    )


def remove(path: Path, identity: str, *, choice: int | None = None, look_alikes: bool = False) -> Counted:
    with exclusive(path):
        model = Model.load(path)
        count = model.remove(identity, choice=choice, look_alikes=look_alikes)
        model.save(path)
    return Counted({"removed": count})


def identify(path: Path, photo: Path, *, top: int = 5, roi: bool = False) -> Identified:
    model = Model.load(path)
    region = find_region(photo, roi=roi)
    candidates = model.identify(region, top)
    identity = candidates[0].identity if candidates[0].match else None
    weak = [] if region.ridges is None else model.without_ridges
    notes = []
    if weak and not identity:
        notes.append(
            f"the model has no ridges for {counted(len(weak), 'hand')}, such as {weak[0]!r}, and without them a scan "
            "misses most mates; enrol their scans again"
        )
    return Identified(identity, model.threshold, candidates, len(weak), notes=notes)


def evaluate(
    labels: Path,
    *,
    roi: bool = False,
    protocol: str | None = None,
    plot: Path | None = None,
    executor: Executor = LOCAL,
) -> Evaluated:
    """`labels` is a CSV or Excel file, or a folder whose photos are labelled by prefix."""
    samples = label_hands([labels], "prefix") if labels.is_dir() else read_labels(labels)
    refuse_overwrite(plot, [labels, *(sample.path for sample in samples)])
    if protocol:
        samples = thupalmlab.select(samples, thupalmlab.TEST)
    unused = passed_over([labels], [sample.path for sample in samples])
    summary, trial = evaluation.evaluate(samples, roi, executor.workers, executor.progress)

    failures = []
    try:
        if plot:
            genuine, impostor = (scores[scores > evaluation.UNSCORED] for scores in (trial.genuine, trial.impostor))
            deepest = min(summary["hands"], RANKS_DRAWN)
            save(plot_trial(genuine, impostor, trial.ranks, deepest, summary["threshold"]), plot)
    except ThenarError as error:  # the figures of a long run are still given
        failures.append(error)
    published: list[tuple[str, ...]] = [("Rank-1 as published", "", "98.8%")] if protocol else []
    notes = ["failed: " + failure for failure in summary["failures"]]
    return Evaluated(summary, published, notes=notes, failures=failures, passed_over=unused)
