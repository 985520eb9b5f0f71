"""One score for a person, from those of several probes."""

import math
from collections.abc import Sequence

import numpy as np

from thenar.matching.comparison import THRESHOLD
from thenar.matching.decisions import REVIEW

NATS = math.log(10) / 10  # in one point of score


def group_probes(mutual: np.ndarray) -> list[list[int]]:
    """From the probes' scores against each other. Those that may show the same skin are one piece of evidence.

    A probe too small to match itself cannot be told from any other, so it joins the one that it fits best.
    """
    linked = mutual >= REVIEW
    matchable = np.diagonal(mutual) >= THRESHOLD
    hosts = np.flatnonzero(matchable) if matchable.any() else np.zeros(1, int)
    for probe in np.flatnonzero(~matchable).tolist():
        host = hosts[mutual[probe, hosts].argmax()]
        linked[probe, host] = linked[host, probe] = True
    groups: list[list[int]] = []
    for probe, links in enumerate(linked):
        joined = [group for group in groups if links[group].any()]
        groups = [group for group in groups if group not in joined]
        groups.append([probe, *(member for group in joined for member in group)])
    return groups


def fuse(scores: np.ndarray, groups: Sequence[list[int]]) -> float:
    """From the scores of each probe (rows) against each of one person's prints.

    It is Fisher's method on the best one, two or more groups, with the choice among those paid for. So a poor probe
    costs little. Like any score in a search it is counted for each print, and a lone probe keeps its own.
    """
    prints = scores.shape[1]
    best = [float(scores[group].max()) for group in groups]
    tries = [prints * len(np.unique(scores[group], axis=0)) for group in groups]  # a copy is no further try
    surprises = sorted((max(NATS * score - math.log(n), 0) for score, n in zip(best, tries, strict=True)), reverse=True)
    count = len(groups)
    log_chances = []
    for used in range(1, count + 1):
        share = 1 / count if used == count else 1 / (used * (used + 1))  # which add up to 1
        log_chances.append(_log_tail(sum(surprises[:used]), used) + math.log(math.comb(count, used) / share))
    return max(min((math.log(prints) - min(log_chances)) / NATS, sum(best)), 0)


def _log_tail(total: float, terms: int) -> float:
    """The log of the chance that so many strangers' surprises add up to this: the tail of a gamma distribution."""
    if not total:
        return 0
    return float(np.logaddexp.reduce([k * math.log(total) - math.lgamma(k + 1) for k in range(terms)])) - total
