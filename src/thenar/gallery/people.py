"""Ranking people by several probes of one person."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from thenar import _core
from thenar.gallery.candidates import Ranker, Search
from thenar.matching.comparison import score_matrix
from thenar.matching.decisions import decide, is_poor
from thenar.matching.fusion import fuse, group_probes
from thenar.model.template import Template

MOST_PROBES = 100
LEADS = 50  # of each probe's best prints, whose owners are considered
FOR_EACH_ASKED = 2  # people who are then compared in full
FEWEST_COMPARED = 20


def rank_people(ranker: Ranker, probes: Sequence[Template], top: int, workers: int) -> Search:
    """A screen may have passed over a person for one probe, so the likeliest are compared with all of them."""

    def scores_against(references: Sequence[Template]) -> np.ndarray:
        return score_matrix(
            probes, references, parameters=ranker.parameters, calibration=ranker.calibration, workers=workers
        )

    groups = group_probes(scores_against(probes))
    ranked = []
    for identity in _leads(ranker, top):
        if prints := [held for held in map(ranker.held, ranker.db.keys_of(identity).tolist()) if held]:
            scores = scores_against([held.template for held in prints])
            probe, best = np.unravel_index(scores.argmax(), scores.shape)
            ranked.append((fuse(scores, groups), int(probe), prints[best]))
    ranked = sorted(ranked, key=lambda one: (-one[0], one[2].row.print))[:top]

    matched = any(score >= ranker.threshold for score, _, _ in ranked)
    sufficient = matched or any(ranking.sufficient for ranking in ranker.found.rankings)
    doubtful = all(map(is_poor, probes)) or not sufficient
    review = _core.search_review(ranker.found.prints)
    candidates = [
        ranker.candidate(probes[probe], held, score, decide(score, ranker.threshold, review, doubtful))
        for score, probe, held in ranked
    ]
    return replace(ranker.search(candidates, sufficient), probes=[probe for _, probe, _ in ranked])


def _leads(ranker: Ranker, top: int) -> list[str]:
    compared = max(FOR_EACH_ASKED * top, FEWEST_COMPARED)
    totals = Counter[str]()
    leaders = []
    for ranking in ranker.found.rankings:
        best: dict[str, float] = {}
        for held, score, _ in islice(ranker.sound(ranking), max(LEADS, compared)):
            best.setdefault(held.row.identity, score)
        leaders += list(best)[:1]
        totals.update({identity: round(score**2) for identity, score in best.items()})  # chance gives many low ones
    return list(dict.fromkeys([*leaders, *(identity for identity, _ in totals.most_common(compared))]))
