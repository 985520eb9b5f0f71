"""Scoring only the pairs that a protocol lists."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from thenar.base.parallel import threads
from thenar.evaluation.cache import Extracted
from thenar.evaluation.rates import FAILED
from thenar.evaluation.scoring import TILE, Scorer, side_of
from thenar.evaluation.trials import Shown, Trials, lowest
from thenar.formats.labels import Sample
from thenar.matching.comparison import core_matcher
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters
from thenar.model.template import Template


def score_listed(
    samples: Sequence[Sample], extracted: Sequence[Extracted], pairs: np.ndarray, genuine: np.ndarray, scorer: Scorer
) -> Trials:
    """`pairs` is (n, 2): places in `samples`. `genuine` has a value for each pair."""
    usable = np.array([result.template is not None for result in extracted])[pairs].all(1)
    scores = np.full(len(pairs), FAILED, np.float32)
    batches = _tiles(pairs, np.flatnonzero(usable))

    def arguments(batch: np.ndarray) -> tuple[list[Template | None], np.ndarray]:
        prints, places = np.unique(pairs[batch], return_inverse=True)
        return [extracted[i].template for i in prints], places.reshape(-1, 2)

    for batch_scores, batch in zip(scorer.each(score_batch, batches, arguments), batches, strict=True):
        scores[batch] = batch_scores

    def extreme(kind: np.ndarray, sign: int) -> list[Shown]:
        rows = np.flatnonzero(kind & usable)
        return [(samples[a].path, samples[b].path) for a, b in pairs[rows[lowest(sign * scores[rows])]]]

    hands = np.array(list(map(side_of, samples, extracted)))
    first, second = hands[pairs].T
    impostor = ~genuine & usable
    return Trials(
        genuine=scores[genuine],
        owners=_owners(pairs[genuine], len(samples)),
        impostor=scores[impostor],
        same_side=scores[impostor & (first == second) & (first != "unknown")],
        lowest_genuine=extreme(genuine, 1),
        highest_impostors=extreme(impostor, -1),
    )


def score_batch(
    prints: list[Template], pairs: np.ndarray, parameters: Parameters, calibration: Calibration | None, workers: int
) -> np.ndarray:
    cores = [template.core for template in prints]
    return core_matcher(parameters, calibration).measure(cores, pairs, threads(workers))["score"]


def _tiles(pairs: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """The rows in batches that each need few prints, since a cluster is sent those with each batch."""
    first, second = (pairs[rows] // TILE).T
    order = np.lexsort((second, first))
    starts = np.flatnonzero(np.diff(first[order]) | np.diff(second[order])) + 1
    return np.split(rows[order], starts) if len(rows) else []


def _owners(genuine: np.ndarray, prints: int) -> np.ndarray:
    """Prints that genuine pairs link are one identity's."""
    links = coo_array((np.ones(len(genuine)), tuple(genuine.T)), shape=(prints, prints))
    owners: np.ndarray = connected_components(links, directed=False)[1]
    return owners[genuine[:, 0]]
