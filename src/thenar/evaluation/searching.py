"""Searching a folder of prints with a folder of probes."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.recfunctions import repack_fields

from thenar import _core
from thenar.base.errors import ThenarError
from thenar.base.messages import setting
from thenar.base.parallel import chunks, threads
from thenar.cluster.tasks import slots
from thenar.evaluation.cache import Extracted
from thenar.evaluation.identification import CANDIDATES, Outcome, Searches, outcome_of
from thenar.evaluation.rates import FAILED
from thenar.evaluation.scoring import Scorer, check_count
from thenar.evaluation.trials import Shown, lowest
from thenar.formats.labels import label_hands
from thenar.formats.owners import BY_NAME, Sample
from thenar.matching.comparison import core_matcher
from thenar.matching.search import Request, Selection
from thenar.model.calibration import Calibration
from thenar.model.identities import likeness
from thenar.model.parameters import Parameters
from thenar.model.template import Template

PROBES_AT_ONCE = 16


@dataclass(frozen=True)
class Prints:
    samples: Sequence[Sample]
    extracted: Sequence[Extracted]

    def templates(self) -> dict[int, Template]:
        return {place: result.template for place, result in enumerate(self.extracted) if result.template}


@dataclass(frozen=True)
class Searched:
    searches: Searches
    own_files: int  # how many probes are in the gallery themselves
    lowest_mates: list[Shown]
    highest_strangers: list[Shown]
    seconds: float
    comparisons: int


def label_both(probes: Path, gallery: Path, labels: str) -> tuple[list[Sample], list[Sample]]:
    """Whatever the labels alone rule out is refused here, before any extraction."""
    if labels in BY_NAME:
        sought, held = label_hands([probes], labels), label_hands([gallery], labels)
    else:  # together, so that a row cannot mean a file in each
        rows = label_hands([probes, gallery], labels)
        sought, held = ([row for row in rows if _is_in(row, folder)] for folder in (probes, gallery))
    sought, held = _outside(sought, probes, gallery), _outside(held, gallery, probes)
    check_count(max(len(sought), len(held)))
    _refuse_near_names(sought, held)
    enrolled = {sample.identity for sample in held}
    if len(enrolled) < 2:
        raise ThenarError(f"{gallery}: a gallery needs two identities or more; add prints, or see " + setting("labels"))
    if not any(sample.identity in enrolled for sample in sought):
        raise ThenarError(
            f"no probe has the identity of a print in {gallery}, such as {min(enrolled)!r}; see " + setting("labels")
        )
    return sought, held


def _is_in(sample: Sample, folder: Path) -> bool:
    """A link to a file is where the link is."""
    return sample.path.is_relative_to(folder) or sample.path.parent.resolve().is_relative_to(folder.resolve())


def _outside(samples: list[Sample], folder: Path, other: Path) -> list[Sample]:
    """Where one folder lies within the other, its prints are its own alone."""
    within = folder.resolve() in other.resolve().parents
    return [sample for sample in samples if not (within and _is_in(sample, other))]


def _refuse_near_names(probes: list[Sample], gallery: list[Sample]) -> None:
    """A probe that is spelt otherwise than its mate would be taken for a stranger."""

    def key(identity: str) -> str:
        return likeness(identity).casefold().lstrip("0")

    enrolled = {sample.identity for sample in gallery}
    alike = {key(identity): identity for identity in enrolled}
    for probe in probes:
        if probe.identity not in enrolled and (other := alike.get(key(probe.identity))):
            raise ThenarError(
                f"{probe.path}: its identity {probe.identity!r} may be the gallery's {other!r} or another person; "
                "spell them alike, or further apart"
            )


def search_all(probes: Prints, gallery: Prints, scorer: Scorer) -> Searched:
    identities = [sample.identity for sample in (*probes.samples, *gallery.samples)]
    seekers, owners = np.split(np.unique(identities, return_inverse=True)[1], [len(probes.samples)])
    own = _own_files(probes, gallery)
    mated = np.array([(np.delete(owners, files) == seeker).any() for seeker, files in zip(seekers, own, strict=True)])
    if not mated.any():
        raise ThenarError("no probe has a mate in the gallery but its own file or a copy; add other impressions")
    readable = len(np.unique(owners[list(gallery.templates())]))
    if readable < 2 or not probes.templates():
        errors = [result.error for result in (*probes.extracted, *gallery.extracted) if result.error]
        raise ThenarError(
            f"too many inputs failed to leave anything to search; the first of {len(errors)}: {errors[0]}"
        )

    start = time.perf_counter()
    outcomes = [Outcome()] * len(seekers)
    comparisons = 0
    for probe, compared in _search_each(probes.templates(), own, gallery.templates(), scorer):
        scores = np.full(len(owners), FAILED, np.float32)
        scores[compared["id"]] = compared["score"]
        comparisons += len(compared)
        outcomes[probe] = outcome_of(scores, owners, seekers[probe])
    mates, ranks, strangers, mate_prints, stranger_prints = map(np.array, zip(*outcomes, strict=True))

    def extreme(scores: np.ndarray, prints: np.ndarray, sign: int) -> list[Shown]:
        scored = np.flatnonzero(scores != FAILED)
        chosen = scored[lowest(sign * scores[scored])]
        return [(probes.samples[probe].path, gallery.samples[prints[probe]].path) for probe in chosen]

    return Searched(
        Searches(mates, ranks, strangers, seekers, mated, np.isin(seekers, owners), readable),
        own_files=sum(map(bool, own)),
        lowest_mates=extreme(mates, mate_prints, 1),
        highest_strangers=extreme(strangers, stranger_prints, -1),
        seconds=time.perf_counter() - start,
        comparisons=comparisons,
    )


def _own_files(probes: Prints, gallery: Prints) -> list[list[int]]:
    """For each probe, the gallery's prints that are the same file, or a copy of it under the same identity."""

    def keys(prints: Prints) -> Iterator[list[object]]:
        for sample, result in zip(prints.samples, prints.extracted, strict=True):
            yield [sample.path.resolve(), *([(sample.identity, result.digest)] if result.digest else [])]

    places = defaultdict(list)
    for place, known_by in enumerate(keys(gallery)):
        for key in known_by:
            places[key].append(place)
    return [[place for key in known_by for place in places[key]] for known_by in keys(probes)]


def _search_each(
    probes: dict[int, Template], own: list[list[int]], gallery: dict[int, Template], scorer: Scorer
) -> Iterator[tuple[int, np.ndarray]]:
    """The prints that each probe's search compared. On a cluster each job packs the gallery, so the jobs are few."""
    if scorer.client:
        held: dict[int, Template] | _core.Index = gallery
        batches = chunks(list(probes), math.ceil(len(probes) / slots(scorer.client, 1)))
    else:
        held = _index_of(gallery, scorer.parameters, scorer.calibration, scorer.workers)
        batches = chunks(list(probes), PROBES_AT_ONCE)
    results = scorer.each(_search_batch, batches, lambda some: ([(probes[k], own[k]) for k in some], held))
    for some, rankings in zip(batches, results, strict=True):
        yield from zip(some, rankings, strict=True)


def _search_batch(
    probes: list[tuple[Template, list[int]]],
    gallery: dict[int, Template] | _core.Index,
    parameters: Parameters,
    calibration: Calibration | None,
    workers: int,
) -> list[np.ndarray]:
    index = _index_of(gallery, parameters, calibration, workers) if isinstance(gallery, dict) else gallery
    rankings = []
    for probe, own in probes:
        request = Request(CANDIDATES, among=Selection(without=np.unique(np.array(own, np.uint64))))
        compared = request.run(index, probe, len(index), threads(workers)).compared
        rankings.append(repack_fields(compared[["id", "score"]]))
    return rankings


def _index_of(
    gallery: dict[int, Template], parameters: Parameters, calibration: Calibration | None, workers: int
) -> _core.Index:
    index = _core.Index(core_matcher(parameters, calibration))
    index.add(list(gallery), [template.core for template in gallery.values()], threads(workers))
    return index
