"""Rates of identification, by NIST's definitions: the CMC curve, FNIR and FPIR."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from thenar.evaluation import rates
from thenar.evaluation.rates import FAILED

CANDIDATES = 10  # NIST's R: a mate below this rank is missed at any threshold. It is what a search lists by default.
CMC_RANKS = 100
FPIR_TARGETS = (1e-1, 1e-2, 1e-3)


class Outcome(NamedTuple):
    """Of one search. An identity scores as its best print, and a print is known by its place in the gallery."""

    mate: float = FAILED
    rank: float = np.inf
    stranger: float = FAILED  # the best of any other identity
    mate_print: int = -1
    stranger_print: int = -1


def outcome_of(scores: np.ndarray, owners: np.ndarray, owner: int) -> Outcome:
    """`scores` and `owners` have a value for each gallery print, and a print that was not compared is FAILED."""
    mates = np.where(owners == owner, scores, FAILED)
    strangers = np.where(owners == owner, FAILED, scores)
    mate = mates.max()
    ahead = len(np.unique(owners[strangers >= mate]))  # a tie counts against the mate
    rank = np.inf if mate == FAILED else ahead + 1
    return Outcome(float(mate), rank, float(strangers.max()), int(mates.argmax()), int(strangers.argmax()))


@dataclass(frozen=True)
class Searches:
    """Each array has a value for each probe."""

    mates: np.ndarray
    ranks: np.ndarray
    strangers: np.ndarray
    owners: np.ndarray
    mated: np.ndarray  # whether the gallery has another print of its identity, readable or not
    enrolled: np.ndarray  # whether it has any, the probe itself included
    identities: int  # that have a readable print in the gallery

    @property
    def left_out(self) -> bool:
        """Whether, for want of unenrolled probes, each probe also searches the gallery without its own identity."""
        return not (~self.enrolled & (self.strangers != FAILED)).any()

    @property
    def nonmated(self) -> np.ndarray:
        """A probe that failed accuses nobody, but earns no credit for that."""
        return (self.strangers != FAILED) & (self.left_out | ~self.mated)

    @property
    def mate_scores(self) -> np.ndarray:
        """For each mated search; FAILED where the mate is not among the candidates."""
        return np.where(self.ranks <= CANDIDATES, self.mates, FAILED)[self.mated]

    @property
    def stranger_scores(self) -> np.ndarray:
        """The first candidate's, for each non-mated search."""
        return self.strangers[self.nonmated]


def operating_points(mates: np.ndarray, strangers: np.ndarray) -> dict[str, Any]:
    """Each FNIR with its threshold. Both are None where the searches cannot support the FPIR."""
    thresholds = rates.thresholds_at(mates, strangers, FPIR_TARGETS)
    clear = rates.threshold_at(mates, strangers, 0)
    return {
        "fnir_at_fpir": rates.misses_at(mates, thresholds),
        "fnir_at_fpir_thresholds": thresholds,
        "fnir_at_zero_fpir": float((mates < clear).mean()),
        "fnir_at_zero_fpir_threshold": clear,
        "mated_searches": len(mates),
        "nonmated_searches": len(strangers),
    }


def summarise(searches: Searches, threshold: float) -> dict[str, Any]:
    mates, strangers = searches.mate_scores, searches.stranger_scores
    ranks, owners = searches.ranks[searches.mated], searches.owners[searches.mated]
    points = operating_points(mates, strangers)
    missed = mates < max(threshold, 0)
    accused = strangers >= threshold
    misled = (ranks > 1) & (searches.strangers[searches.mated] >= max(threshold, 0))
    return {
        "cmc": [float((ranks <= rank).mean()) for rank in range(1, min(searches.identities, CMC_RANKS) + 1)],
        "rank1": float((ranks == 1).mean()),
        "rank1_interval": rates.share_interval(ranks == 1, owners),
        "threshold": threshold,
        "fpir": float(accused.mean()),
        "fpir_interval": rates.share_interval(accused, searches.owners[searches.nonmated]),
        "fnir": float(missed.mean()),
        "fnir_interval": rates.share_interval(missed, owners),
        "false_positives": int(accused.sum()),
        "false_negatives": int(missed.sum()),
        "strangers_first": int(misled.sum()),
        **points,
        "fnir_at_fpir_intervals": rates.intervals_at(mates, owners, points["fnir_at_fpir_thresholds"]),
        "fnir_at_zero_fpir_interval": rates.share_interval(mates < points["fnir_at_zero_fpir_threshold"], owners),
        "nonmated_from": "identity left out" if searches.left_out else "unenrolled probes",
        "candidates": CANDIDATES,
        "probes": len(searches.mated),
        "identities": searches.identities,
    }
