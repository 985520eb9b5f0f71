"""Ranking people by several probes of one person."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from thenar.gallery.candidates import Held, Judge, Search
from thenar.gallery.transaction import Transaction
from thenar.matching.comparison import score_matrix
from thenar.matching.decisions import is_poor
from thenar.matching.fusion import fuse, group_probes
from thenar.model.template import Template

MOST_PROBES = 100
LEADS = 50  # of each probe's best prints, whose owners are considered
FOR_EACH_ASKED = 2  # people who are then compared in full
FEWEST_COMPARED = 20


def rank_people(
    db: Transaction, judge: Judge, probes: Sequence[Template], scored: list[np.ndarray], top: int, workers: int
) -> Search:
    """A screen may have passed over a person for one probe, so the likeliest are compared with all of them."""

    def scores_against(references: Sequence[Template]) -> np.ndarray:
        return score_matrix(
            probes, references, parameters=judge.parameters, calibration=judge.calibration, workers=workers
        )

    damage = {key: found.damage for key, found in db.damaged().items()}
    groups = group_probes(scores_against(probes))
    ranked = []
    for identity in _leads(db, judge, scored, top, damage):
        if prints := _prints_of(db, judge, identity, damage):
            scores = scores_against([held.template for held in prints])
            probe, best = np.unravel_index(scores.argmax(), scores.shape)
            ranked.append((fuse(scores, groups), int(probe), prints[best]))
    ranked = sorted(ranked, key=lambda one: (-one[0], one[2].row.print))[:top]

    sufficient = any(judge.is_sufficient(probe, ranked[0][0] if ranked else 0) for probe in probes)
    doubtful = all(map(is_poor, probes)) or not sufficient
    candidates = [judge.candidate(probes[probe], held, score, doubtful) for score, probe, held in ranked]
    found = judge.search(candidates, sorted(damage.values()), sufficient)
    return replace(found, probes=[probe for _, probe, _ in ranked])


def _leads(db: Transaction, judge: Judge, scored: list[np.ndarray], top: int, damage: dict[int, str]) -> list[str]:
    compared = max(FOR_EACH_ASKED * top, FEWEST_COMPARED)
    totals = Counter[str]()
    leaders = []
    for ranking in scored:
        best: dict[str, float] = {}
        for held, score in islice(judge.sound(db, ranking, damage), max(LEADS, compared)):
            best.setdefault(held.row.identity, score)
        leaders += list(best)[:1]
        totals.update({identity: round(score**2) for identity, score in best.items()})  # chance gives many low ones
    return list(dict.fromkeys([*leaders, *(identity for identity, _ in totals.most_common(compared))]))


def _prints_of(db: Transaction, judge: Judge, identity: str, damage: dict[int, str]) -> list[Held]:
    unscored = np.array([(key, 0) for key in db.keys_of(identity)], [("id", np.uint64), ("score", float)])
    return [held for held, _ in judge.sound(db, unscored, damage)]
