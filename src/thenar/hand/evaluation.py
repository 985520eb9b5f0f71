"""Error rates of the hand pipeline on labelled photos."""

import functools
import itertools
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from thenar.base.errors import ThenarError, naming
from thenar.base.messages import setting
from thenar.base.parallel import Progress, attempt, in_parallel, silent
from thenar.evaluation.rates import det_curve, equal_error_rate, share_interval
from thenar.formats.labels import Sample
from thenar.hand.description import Description, describe
from thenar.hand.model import Model
from thenar.hand.region import find_region
from thenar.model.identities import plain

FOLDS = 5
UNSCORED = -1.0  # for a hand that was not among a probe's finalists
FAILED = -2.0

Described = list[tuple[str, Description | None]]


def natural(text: str) -> list[tuple[int, str]]:
    """Sorts 2 before 10."""
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if part.isdigit() else (1000, part)
        for part in re.split(r"(\d+)", text)
    ]


def split(samples: Sequence[Sample]) -> tuple[list[Sample], list[Sample]]:
    """Each hand's first capture, or the first half of its photos where it has one capture; and the rest."""
    enrolled, probes = [], []
    ordered = sorted(samples, key=lambda s: (s.identity, natural(s.session), natural(s.path.name)))
    for _, group in itertools.groupby(ordered, lambda sample: sample.identity):
        photos = list(group)
        first = sum(photo.session == photos[0].session for photo in photos)
        first = first if first < len(photos) else max(len(photos) // 2, 1)
        enrolled += photos[:first]
        probes += photos[first:]
    if not probes or len({sample.identity for sample in samples}) < 2:
        raise ThenarError("error rates need two hands or more, and a second photo of at least one")
    return enrolled, probes


def describe_files(
    samples: Sequence[Sample], roi: bool, workers: int, progress: Progress
) -> list[Description | ThenarError]:
    def describe_file(sample: Sample) -> Description:
        region = find_region(sample.path, roi=roi, ppi=sample.ppi)
        with naming(sample.path):
            return describe(region)

    job = functools.partial(attempt, describe_file)
    return list(progress(in_parallel(job, samples, workers), "Describing", len(samples)))


@dataclass(frozen=True)
class Trial:
    """Scores of probes (rows) against identities (columns)."""

    scores: np.ndarray
    mates: np.ndarray  # each probe's own column

    @property
    def genuine(self) -> np.ndarray:
        return self.scores[np.arange(len(self.mates)), self.mates]

    @property
    def impostor(self) -> np.ndarray:
        others = self.scores[np.arange(self.scores.shape[1]) != self.mates[:, None]]
        return others[others > FAILED]

    @property
    def ranks(self) -> np.ndarray:
        return np.where(self.genuine > UNSCORED, (self.scores >= self.genuine[:, None]).sum(1), np.inf)

    def rates(self) -> dict[str, Any]:
        if not len(self.impostor):
            advice = "give " + setting("roi", True) + " if the images are regions already"
            raise ThenarError("too few hands were found to compare; " + advice)
        return {
            "rank1": float((self.ranks == 1).mean()),
            "rank1_interval": share_interval(self.ranks == 1, self.mates),
            "eer": equal_error_rate(*det_curve(self.genuine, self.impostor)),
        }


def evaluate(
    samples: Sequence[Sample], roi: bool, workers: int = -1, progress: Progress = silent
) -> tuple[dict[str, Any], Trial]:
    """A photo in which no region is found counts as a miss."""
    samples = [replace(sample, identity=plain(sample.identity)) for sample in samples]
    parts = split(samples)
    results = [describe_files(part, roi, workers, progress) for part in parts]
    enrolled, probes = (
        [
            (sample.identity, d if isinstance(d, Description) else None)
            for sample, d in zip(part, described, strict=True)
        ]
        for part, described in zip(parts, results, strict=True)
    )
    columns = {identity: k for k, identity in enumerate(sorted({sample.identity for sample in samples}, key=natural))}
    mates = np.array([columns[identity] for identity, _ in probes])

    model, start = _enrol(enrolled), time.perf_counter()
    default = Trial(_identify(model, probes, columns, workers, progress, "Identifying"), mates)
    seconds = (time.perf_counter() - start) / len(probes)
    unconfirmed, known = np.full(default.scores.shape, FAILED), [columns[identity] for identity in model.identities]
    for row, (_, description) in zip(unconfirmed, probes, strict=True):
        if description and known:
            row[known] = np.maximum(model.classify(description), UNSCORED + 1e-6)

    failures = [result.message for part in results for result in part if isinstance(result, ThenarError)]
    summary = {
        **default.rates(),
        "plain": Trial(unconfirmed, mates).rates(),
        **_open_set(enrolled, probes, columns, mates, workers, progress),
        "hands": len(columns),
        "enrolled": len(enrolled),
        "probes": len(probes),
        "failed": len(failures),
        "failures": failures,
        "threshold": model.threshold,
        "seconds_per_probe": seconds,
    }
    return summary, default


def _enrol(photos: Described) -> Model:
    model = Model()
    for identity, group in itertools.groupby(photos, lambda photo: photo[0]):
        model.enroll(identity, [description for _, description in group if description])
    return model


def _identify(
    model: Model, probes: Described, columns: dict[str, int], workers: int, progress: Progress, label: str
) -> np.ndarray:
    def scores(probe: tuple[str, Description | None]) -> np.ndarray:
        row = np.full(len(columns), FAILED)
        if probe[1] and len(model):
            row[[columns[identity] for identity in model.identities]] = UNSCORED
            for candidate in model.identify(probe[1], top=len(columns)):
                row[columns[candidate.identity]] = candidate.score
        return row

    return np.array(list(progress(in_parallel(scores, probes, workers), label, len(probes))))


def _open_set(
    enrolled: Described,
    probes: Described,
    columns: dict[str, int],
    mates: np.ndarray,
    workers: int,
    progress: Progress,
) -> dict[str, Any]:
    """Each fifth of the hands in turn is left out, and its probes are strangers."""
    accepted, refused = [], []
    found = np.array([description is not None for _, description in probes])
    for fold in range(min(FOLDS, len(columns))):
        model = _enrol([photo for photo in enrolled if columns[photo[0]] % FOLDS != fold])
        scores = _identify(model, probes, columns, workers, progress, f"Strangers, part {fold + 1}")
        matched, strangers = scores.max(1) >= model.threshold, mates % FOLDS == fold
        accepted.append(matched[strangers & found])
        refused.append(~(matched & (scores.argmax(1) == mates))[~strangers])
    rates = (np.concatenate(flags) for flags in (accepted, refused))
    return {
        name: float(flags.mean()) if len(flags) else None
        for name, flags in zip(("strangers_accepted", "mates_refused"), rates, strict=True)
    }
