import numpy as np
import pytest
from random_minutiae import mate, pair, scatter, turned

from thenar import Template, compare


def bare(points):
    return Template.from_minutiae(points)


def test_pairs_are_one_to_one_and_true_under_distortion():
    points = scatter(1, 600)
    bent = points.copy()
    bent[:, :2] += 25 * np.sin(points[:, 1::-1] / 300)
    pairs = compare(bare(points), bare(turned(bent, 2.0))).pairs
    assert len(set(pairs[:, 0])) == len(set(pairs[:, 1])) == len(pairs)
    assert (pairs[:, 0] == pairs[:, 1]).sum() > 570


def test_a_fragment_is_found_at_any_rotation():
    points = scatter(2, 1000)
    piece = mate(points, 3)
    piece = piece[(np.abs(piece[:, :2] - 700) < 200).all(1)]
    assert all(compare(bare(turned(piece, angle)), bare(points)).match for angle in (0, 1, 2.5, 4))


def test_disagreement_in_the_overlap_counts_against_a_match():
    points, other = scatter(4, 90), scatter(5, 90)
    shared = points[points[:, 0] < 120]
    contradicted = np.vstack([shared, other[other[:, 0] >= 120]])
    assert compare(bare(contradicted), bare(points)).score < compare(bare(shared), bare(points)).score


def test_poor_minutiae_weigh_less():
    points = scatter(6, 40)
    scores = [compare(*[Template.from_minutiae(points, qualities=quality)] * 2).score for quality in (20, 90)]
    assert scores[0] < scores[1]


def grid(spacing, jitter=0.0, seed=0):
    x, y = np.mgrid[0:1200:spacing, 0:1200:spacing].reshape(2, -1)
    points = np.column_stack([x, y, np.ones(len(x))])
    return points + np.random.default_rng(seed).normal(0, 1, points.shape) * (jitter, jitter, jitter / 50)


FORGERIES = {
    "dense noise": lambda seed: scatter(seed, 3000, 500),
    "5,000 random minutiae": lambda seed: scatter(seed, 5000, 2000),
    "a grid": lambda seed: grid(40) + np.array([seed, seed, 0]),
    "a fine grid": lambda seed: grid(18) + np.array([seed, seed, 0]),
    "a rough grid": lambda seed: grid(45, 2, seed),
    "a line": lambda seed: np.array([(20 * i + seed, 50, 0) for i in range(100)]),
    "one point many times": lambda seed: np.tile([seed, 5, 1], (2000, 1)),
}


@pytest.mark.parametrize("kind", FORGERIES)
def test_forgeries_match_neither_a_print_nor_each_other(kind, templates):
    forgery = bare(FORGERIES[kind](1))
    for other in (*templates, *pair(9, 40), bare(FORGERIES[kind](2))):
        assert compare(forgery, other).score < 45


def test_repeating_each_minutia_does_not_raise_a_strangers_score():
    a, b = (bare(np.repeat(scatter(seed, 60), 6, axis=0)) for seed in (7, 8))
    assert compare(a, b).score < 30


@pytest.mark.parametrize("count", [0, 1, 2, 4])
def test_too_little_detail_is_reported_as_such(count):
    points = scatter(1, 300)
    nearest = np.argsort(np.hypot(*(points[:, :2] - 400).T))[:count]
    result = compare(bare(points[nearest]), bare(points))
    assert not result.match
    assert not result.sufficient
    assert "too little detail" in result.verdict


def test_strangers_with_enough_detail_are_a_plain_no_match():
    result = compare(bare(scatter(1, 60)), bare(scatter(2, 60)))
    assert result.sufficient
    assert result.verdict == "no match"
