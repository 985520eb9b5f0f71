"""Scoring every pair in a labelled set."""

import functools
import itertools
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from thenar.base.errors import LimitError, ThenarError
from thenar.base.messages import setting
from thenar.base.parallel import Progress, chunks, in_parallel, silent, threads
from thenar.base.printable import counted
from thenar.cluster.tasks import run_on, slots
from thenar.evaluation.cache import Extracted
from thenar.evaluation.rates import FAILED
from thenar.evaluation.trials import Shown, Trials, lowest
from thenar.formats.labels import Sample
from thenar.matching.comparison import core_matcher
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.template import Template

if TYPE_CHECKING:
    from distributed import Client

TILE = 128  # prints a side
MAX_SAMPLES = 20_000  # 200 million pairs

Batch = TypeVar("Batch")
Scored = TypeVar("Scored")


@dataclass(frozen=True)
class Scorer:
    """The matcher's settings, and where it runs."""

    parameters: Parameters
    calibration: Calibration | None = None
    workers: int = -1
    progress: Progress = silent
    client: "Client | None" = None

    def each(
        self, job: Callable[..., Scored], batches: Sequence[Batch], arguments: Callable[[Batch], tuple]
    ) -> Iterable[Scored]:
        """The job's scores for each batch, in order. It is given the batch's arguments, the settings and threads."""

        def score(batch: Batch) -> Scored:
            given = *arguments(batch), self.parameters, self.calibration
            return run_on(self.client, job, *given, 1) if self.client else job(*given, self.workers)

        return self.progress(in_parallel(score, batches, slots(self.client, 1)), "Matching", len(batches))


@dataclass(frozen=True)
class Scores:
    samples: Sequence[Sample]
    extracted: Sequence[Extracted]
    matrix: np.ndarray  # symmetric; FAILED where either input failed
    seconds: float

    @functools.cached_property
    def owners(self) -> np.ndarray:
        """A number for each sample's identity."""
        return np.unique([sample.identity for sample in self.samples], return_inverse=True)[1]

    @functools.cached_property
    def usable(self) -> np.ndarray:
        return np.array([result.template is not None for result in self.extracted])

    @functools.cached_property
    def genuine(self) -> np.ndarray:
        """True once for each genuine pair, those with a failed input included."""
        return np.triu(np.equal.outer(self.owners, self.owners), 1)

    @functools.cached_property
    def impostor(self) -> np.ndarray:
        """True once for each impostor pair. A failed input rejects nobody, so it earns no credit here."""
        return np.triu(np.not_equal.outer(self.owners, self.owners) & np.outer(self.usable, self.usable), 1)

    @functools.cached_property
    def same_side(self) -> np.ndarray:
        """The impostor pairs of left against left and right against right."""
        sides = np.array(list(map(side_of, self.samples, self.extracted)))
        left, right = sides == "left", sides == "right"
        return self.impostor & (np.outer(left, left) | np.outer(right, right))

    def trials(self) -> Trials:
        def extreme(pairs: np.ndarray, sign: int) -> list[Shown]:
            flat = np.flatnonzero(pairs & (self.matrix != FAILED))
            chosen = (divmod(int(flat[at]), len(pairs)) for at in lowest(sign * self.matrix.flat[flat]))
            return [(self.samples[a].path, self.samples[b].path) for a, b in chosen]

        return Trials(
            genuine=self.matrix[self.genuine],
            owners=self.owners[np.nonzero(self.genuine)[0]],
            impostor=self.matrix[self.impostor],
            same_side=self.matrix[self.same_side],
            lowest_genuine=extreme(self.genuine, 1),
            highest_impostors=extreme(self.impostor, -1),
        )

    def ranks(self) -> tuple[np.ndarray, np.ndarray]:
        """With each identity's first print enrolled: the rank of every other print's mate, and its owner.

        A tie counts against the mate, and a failed input has no rank.
        """
        enrolled = np.unique(self.owners, return_index=True)[1]
        probes = np.setdiff1d(np.arange(len(self.owners)), enrolled)
        mates = self.matrix[probes, enrolled[self.owners[probes]]]
        ranks = (self.matrix[np.ix_(probes, enrolled)] >= mates[:, None]).sum(1)
        return np.where(mates == FAILED, np.inf, ranks), self.owners[probes]


def side_of(sample: Sample, extracted: Extracted) -> str:
    """The label's, or else the registered hand: opposite hands score 0, and must not flatter a rate unseen."""
    pose = extracted.template.pose if extracted.template else None
    return pose.hand if pose and sample.side == "unknown" else sample.side


def check_count(prints: int) -> None:
    if prints > MAX_SAMPLES:
        raise LimitError(f"{prints} prints are over the limit of {MAX_SAMPLES}; evaluate a part")


def check_pairs(samples: Sequence[Sample]) -> None:
    identities = len({sample.identity for sample in samples})
    check_count(len(samples))
    if not 1 < identities < len(samples):
        raise ThenarError(
            f"there is no rate for {counted(len(samples), 'print')} of "
            f"{counted(identities, 'identity', 'identities')}, as error rates need both mates and strangers; "
            "add prints, or see " + setting("labels")
        )


def score_tile(
    rows: list[Template],
    columns: list[Template],
    parameters: Parameters,
    calibration: Calibration | None,
    workers: int,
) -> np.ndarray:
    """Where the columns are empty, the rows against each other."""
    matcher = core_matcher(parameters, calibration)
    cores = [template.core for template in rows]
    if columns:
        return matcher.score_matrix(cores, [template.core for template in columns], threads(workers))
    tile, pairs = np.full((len(rows),) * 2, FAILED, np.float32), np.triu_indices(len(rows), 1)
    tile[pairs] = tile[pairs[::-1]] = matcher.measure(cores, np.column_stack(pairs), threads(workers))["score"]
    return tile


def score_pairs(samples: Sequence[Sample], extracted: Sequence[Extracted], scorer: Scorer) -> Scores:
    templates = {i: result.template for i, result in enumerate(extracted) if result.template}
    tiles = list(itertools.combinations_with_replacement(chunks(list(templates), TILE), 2))

    def sides(tile: tuple[list[int], list[int]]) -> tuple[list[Template], list[Template]]:
        rows, columns = ([templates[i] for i in side] for side in tile)
        return rows, [] if tile[0] == tile[1] else columns

    matrix, start = np.full((len(samples),) * 2, FAILED, np.float32), time.perf_counter()
    for scores, (rows, columns) in zip(scorer.each(score_tile, tiles, sides), tiles, strict=True):
        matrix[np.ix_(rows, columns)], matrix[np.ix_(columns, rows)] = scores, scores.T
    return Scores(samples, extracted, matrix, time.perf_counter() - start)
