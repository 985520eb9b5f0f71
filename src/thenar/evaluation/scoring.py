"""Scoring every pair in a labelled set."""

import functools
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from thenar.calibration import Calibration
from thenar.errors import ThenarError
from thenar.evaluation.cache import Extracted
from thenar.evaluation.labels import Sample
from thenar.evaluation.rates import FAILED
from thenar.matching import core_matcher, threads
from thenar.parallel import Progress, silent
from thenar.parameters import Parameters

MAX_SAMPLES = 20_000  # 200 million pairs


@dataclass(frozen=True)
class Scores:
    samples: Sequence[Sample]
    extracted: Sequence[Extracted]
    parameters: Parameters
    calibration: Calibration | None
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
        """The impostor pairs of left against left and right against right, by their labels."""
        left, right = (
            np.array([sample.side == side for sample in self.samples]) for side in ("left", "right")
        )
        return self.impostor & (np.outer(left, left) | np.outer(right, right))

    def ranks(self) -> tuple[np.ndarray, np.ndarray]:
        """With each identity's first print enrolled: the rank of every other print's mate, and its owner.

        A tie counts against the mate, and a failed input has no rank.
        """
        enrolled = np.unique(self.owners, return_index=True)[1]
        probes = np.setdiff1d(np.arange(len(self.owners)), enrolled)
        mates = self.matrix[probes, enrolled[self.owners[probes]]]
        ranks = (self.matrix[np.ix_(probes, enrolled)] >= mates[:, None]).sum(1)
        return np.where(mates == FAILED, np.inf, ranks), self.owners[probes]


def check_pairs(samples: Sequence[Sample]) -> None:
    identities = len({sample.identity for sample in samples})
    if len(samples) > MAX_SAMPLES:
        raise ThenarError(f"{len(samples)} prints are over the limit of {MAX_SAMPLES}; evaluate a part")
    if not 1 < identities < len(samples):
        raise ThenarError(
            f"{len(samples)} prints have {identities} identities, but error rates need both mates and strangers; "
            "add prints, or see --labels"
        )


def score_pairs(
    samples: Sequence[Sample],
    extracted: Sequence[Extracted],
    parameters: Parameters,
    calibration: Calibration | None = None,
    workers: int = -1,
    progress: Progress = silent,
) -> Scores:
    usable = [i for i, result in enumerate(extracted) if result.template]
    cores = [result.template.core for result in extracted if result.template]
    matcher, matrix = core_matcher(parameters, calibration), np.full((len(samples),) * 2, FAILED, np.float32)
    start = time.perf_counter()
    for k in progress(range(1, len(usable)), "Matching", len(usable) - 1):
        row = matcher.score_matrix([cores[k]], cores[:k], threads(workers))[0]
        matrix[usable[k], usable[:k]] = matrix[usable[:k], usable[k]] = row
    return Scores(samples, extracted, parameters, calibration, matrix, time.perf_counter() - start)
