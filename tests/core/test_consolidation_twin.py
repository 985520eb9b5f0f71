"""The core's consolidation against the plain one in consolidation.py."""

import consolidation
import numpy as np
import pytest
from random_minutiae import mate, scatter, turned

from thenar import Parameters, Template, compare
from thenar.matching.comparison import core_matcher
from thenar.model.minutiae import Minutiae
from thenar.model.template import FIRST_EXTRACTOR

# With no partial-print search, which picks its own seeds.
ONE_TRY = Parameters(retry_below=0, small_print=0, survey_larger=0)


def graded(points, seed, blocks=((),), extractor=None):
    rng = np.random.default_rng(seed)
    minutiae = Minutiae(*points.T, rng.integers(3, size=len(points)), rng.integers(101, size=len(points)))
    return Template.assemble(minutiae, np.array(blocks), None, size=(0, 0), extractor=extractor)


def distorted(points, seed, kept):
    points = mate(points, seed + 100, kept)
    points[:, :2] += 12 * np.sin(points[:, 1::-1] / 170)
    points[:, 2] += np.random.default_rng(seed).normal(0, 0.2, len(points))
    return turned(points, seed)


def mates(seed, count, kept=0.7):
    points = scatter(seed, count)
    return graded(distorted(points, seed, kept)[5:], seed), graded(points, seed + 1)


def masked_mates(seed):
    points = scatter(seed, 70)
    blocks = np.ones((27, 27), bool)
    blocks[9:15] = False
    outside_the_smudge = (points[:, 1] < 9 * 16) | (points[:, 1] >= 15 * 16)
    return (
        graded(points[outside_the_smudge], seed, blocks, FIRST_EXTRACTOR),
        graded(distorted(points, seed, 0.7), seed + 1, extractor=FIRST_EXTRACTOR),
    )


def strangers(seed, smaller, larger):
    return graded(scatter(seed, smaller), seed), graded(scatter(seed + 50, larger), seed + 1)


def crowded_mates(seed):
    points = scatter(seed, 60, 200) * (1, 1, 0.15)
    return graded(distorted(points, seed, 0.7)[5:], seed), graded(points, seed + 1)


def measure(a, b, parameters):
    """The statistic and the support."""
    [measures] = core_matcher(parameters).measure([a.core, b.core], np.array([[0, 1]]), 1)
    return measures["statistic"], measures["support"]


def with_little_support_to_spare(a, b):
    _, support = measure(a, b, ONE_TRY)
    return a, b, ONE_TRY.replace(min_support_open=0.8 * float(support), doubtful_seeds=1, min_growth=0)


CASES = {
    "mates": lambda seed: (*mates(seed, 50), ONE_TRY),
    "poor mates": lambda seed: (*mates(seed, 70, 0.45), ONE_TRY),
    "masked mates": lambda seed: (*masked_mates(seed), ONE_TRY),
    "crowded mates": lambda seed: (*crowded_mates(seed), ONE_TRY),
    "mates beyond doubt": lambda seed: (*mates(seed, 260, 0.8), ONE_TRY.replace(front_anchors=20)),
    "strangers": lambda seed: (*strangers(seed, 40, 60), ONE_TRY),
    "a stranger against a palm": lambda seed: (*strangers(seed, 60, 500), ONE_TRY),
    "growth that gives up early": lambda seed: (*mates(seed, 200, 0.55), ONE_TRY.replace(give_up_share=1, give_up=0.1)),
    "growth too weak to be refined": lambda seed: (*mates(seed, 300, 0.4), ONE_TRY.replace(min_growth=1000)),
    "a doubtful palm": lambda seed: with_little_support_to_spare(*strangers(seed, 100, 600)),
}


@pytest.mark.parametrize("seed", range(1, 5))
@pytest.mark.parametrize("case", CASES)
def test_the_core_finds_the_pairs_and_the_evidence_of_its_twin(case, seed):
    a, b, parameters = CASES[case](seed)
    relaxed = compare(a, b, parameters=parameters.replace(seeds=0)).pairs
    statistic, support = measure(a, b, parameters)

    expected, pairs = consolidation.statistic(a, b, list(map(tuple, relaxed)), support, parameters)
    assert set(map(tuple, compare(a, b, parameters=parameters).pairs)) == set(pairs)
    assert statistic == pytest.approx(expected, abs=0.01, rel=1e-4)
