"""Whose is this print?"""

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from thenar.base.errors import DamagedStoreError, ThenarError
from thenar.base.parallel import attempt, in_parallel
from thenar.extraction.inputs import Reader
from thenar.gallery.gallery import Candidate, Gallery
from thenar.matching.comparison import compare
from thenar.matching.decisions import TOO_LITTLE, TOO_POOR, Decision
from thenar.model.template import Template
from thenar.operations.comparison import fit_json
from thenar.operations.inputs import Input, notes_on, open_folders
from thenar.operations.results import Result
from thenar.operations.workforce import LOCAL, Workforce

NO_FIT: dict[str, Any] = {"scale": None, "mirrored": None, "ridges_checked": None, "points": []}


@dataclass(frozen=True)
class Answer:
    """For one probe."""

    probe: str
    candidates: list[Candidate]
    fits: list[dict[str, Any]]  # how the probe lies on each candidate
    decision: Decision
    sufficient: bool  # false if the probe has too little detail ever to reach the threshold
    complete: bool  # false if the gallery has damaged prints

    @property
    def match(self) -> bool:
        return self.decision == "match"

    @property
    def verdict(self) -> str:
        if self.decision in ("match", "review"):
            return f"{self.decision}: {self.candidates[0].identity}"
        if self.decision == "inconclusive":
            return TOO_POOR if self.sufficient else TOO_LITTLE
        return "no match" if self.complete else "no match among the sound prints"

    def to_json(self) -> dict[str, Any]:
        return {
            "probe": self.probe,
            "match": self.match,
            "decision": self.decision,
            "sufficient": self.sufficient,
            "candidates": [asdict(one) | fit for one, fit in zip(self.candidates, self.fits, strict=True)],
        }


@dataclass(frozen=True)
class Searched(Result):
    answers: list[Answer]
    threshold: float
    damage: list[str]  # a line for each damaged print
    unread: list[ThenarError]  # the probes that failed
    batch: bool  # false for one probe, whose JSON is flat

    @property
    def unmatched(self) -> bool:
        return not any(answer.match for answer in self.answers)

    def to_json(self) -> dict[str, Any]:
        searches = [answer.to_json() for answer in self.answers]
        body = {"searches": searches, "failures": list(map(str, self.unread))} if self.batch else searches[0]
        return {"threshold": self.threshold, **body, "damage": self.damage}


@dataclass(frozen=True)
class _Probe:
    """A print without its image, of which a batch could not hold many."""

    name: str
    template: Template
    notes: list[str]


def search(
    gallery: Gallery,
    probes: Sequence[Input],
    reader: Reader,
    *,
    top: int = 10,
    exhaustive: bool = False,
    workforce: Workforce = LOCAL,
) -> Searched:
    """A lone probe's failure is raised. Several probes, or a folder, are a batch, which carries on past one."""
    batch = len(probes) != 1 or (isinstance(probes[0].source, Path) and probes[0].source.is_dir())
    gallery.searches([])  # a missing gallery is reported before any extraction
    read, unread = _read_probes(probes, reader, workforce)
    if unread and not batch:
        raise unread[0]

    searches = gallery.searches(
        [probe.template for probe in read], top, exhaustive=exhaustive, workers=workforce.workers
    )
    threshold = gallery.threshold
    answers = []
    for probe, found in zip(read, searches, strict=True):
        fits = [_fit_of(probe.template, candidate, gallery) for candidate in found.candidates]
        complete = not found.damage
        answers.append(Answer(probe.name, found.candidates, fits, found.decision, found.sufficient, complete))

    damage = list(dict.fromkeys(line for found in searches for line in found.damage))
    return Searched(
        answers,
        threshold,
        damage,
        unread,
        batch,
        notes=[note for probe in read for note in probe.notes],
        failures=[*unread, *(DamagedStoreError(f"{gallery.path}: {line}") for line in damage)],
    )


def _read_probes(
    probes: Sequence[Input], reader: Reader, workforce: Workforce
) -> tuple[list[_Probe], list[ThenarError]]:
    inputs, failures = open_folders(probes)
    reader = workforce.assign(reader)

    def read(one: Input) -> _Probe:
        print_ = one.read(reader)
        return _Probe(str(one), print_.template, notes_on(print_))

    batch = in_parallel(functools.partial(attempt, read), inputs, workforce.slots)
    results = list(workforce.progress(batch, "Reading", len(inputs)))
    failures += [result for result in results if isinstance(result, ThenarError)]
    return [result for result in results if isinstance(result, _Probe)], failures


def _fit_of(probe: Template, candidate: Candidate, gallery: Gallery) -> dict[str, Any]:
    """A search keeps scores alone, so a candidate that an examiner will look at is compared again."""
    if candidate.decision in ("match", "review"):
        with contextlib.suppress(ThenarError):  # it was removed since, or its damage has been reported
            reference = gallery.template(candidate.print)
            return fit_json(compare(probe, reference, parameters=gallery.parameters, calibration=gallery.calibration))
    return NO_FIT
