"""Every kernel that this machine can run, against the equations."""

import equations
import numpy as np
import pytest
from random_minutiae import mate, pair, scatter

from thenar import Parameters, Pose, Template, compare
from thenar.matching.comparison import core_matcher

PAPER = Parameters("paper")
# With its own max_stretch, strangers have so little support that rounding decides the order of eq. 5.
UNCONSOLIDATED = Parameters(seeds=0, n_r_open=0, max_stretch=60, w_r=0.2)
GATES = {"open": None, "rotation": (1600, 30), "full": (500, 20)}


def cylinders(template, parameters):
    indices, words = core_matcher(parameters).cylinders(template.core)
    return indices, equations.unpack(words)


@pytest.mark.parametrize("parameters", [PAPER, Parameters()], ids=["paper", "default"])
def test_cylinders_follow_their_definition(kernel, parameters):
    template = Template.from_minutiae(scatter(1, 150))
    indices, bits = cylinders(template, parameters)
    sums = equations.cylinder_sums(template.minutiae, parameters)[indices].reshape(-1, 320)
    clear = np.abs(sums - 1) > 0.03  # the core takes direction differences from a table
    assert len(indices) > 120
    assert clear.mean() > 0.98
    assert (bits == (sums >= 1))[clear].all()


def test_a_cylinder_needs_two_neighbours():
    points = [(0, 0, 0), (30, 0, 0), (1000, 0, 0), (1030, 0, 0), (1000, 30, 0)]
    indices, _ = cylinders(Template.from_minutiae(points), PAPER.replace(min_cover=0))
    assert indices.tolist() == [2, 3, 4]


def test_a_cylinder_mostly_off_the_print_is_dropped():
    mask = np.zeros((600, 600), bool)
    mask[:, :300] = True
    template = Template.from_minutiae(scatter(2, 200, 600), mask=mask)
    x = template.minutiae[cylinders(template, PAPER)[0], 0]
    assert 280 < x.max() < 330


@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("mates", [True, False], ids=["mates", "strangers"])
@pytest.mark.parametrize("parameters", [PAPER, UNCONSOLIDATED], ids=["paper", "default"])
def test_similarity_follows_the_equations(kernel, gate, mates, parameters):
    points = scatter(3, 330, 1100)
    poses = [GATES[gate] and Pose("left", turn * np.pi / 128, (-503, -611), gate) for turn in (9, 12)]
    a = Template.from_minutiae(points[:300], pose=poses[0])
    b = Template.from_minutiae(mate(points, 4) if mates else scatter(5, 330, 1100), pose=poses[1])
    (rows, bits_a), (columns, bits_b) = cylinders(a, parameters), cylinders(b, parameters)

    s = equations.similarities(bits_a, bits_b)
    if GATES[gate]:
        passing = equations.gate(a, b, *GATES[gate])[np.ix_(rows, columns)]
        assert core_matcher(parameters).stages(a.core, b.core)["gate"][0, 0] == passing.sum()
        s *= passing
    s = equations.normalise(s) if parameters.normalise else s * (np.arange(len(s))[:, None] == s.argmax(0))
    i, j = np.unravel_index(np.argsort(-s, axis=None, kind="stable")[: int(parameters.n_r)], s.shape)
    similarity, best = equations.relax(a.minutiae[rows[i]], b.minutiae[columns[j]], s[i, j], parameters)

    result = compare(a, b, parameters=parameters)
    assert result.gate == gate
    assert result.similarity == pytest.approx(similarity, rel=2e-3 if mates else 1e-2)  # far out on the sigmoids
    if mates:
        expected = set(zip(rows[i][best], columns[j][best], strict=True))
        assert len(expected & set(map(tuple, result.pairs))) >= 11


PINNED = [
    (1, 40, False, "default", 0.14758531749248505, 137.05572509765625),
    (2, 800, True, "default", 0.5925450921058655, 1936.112060546875),
    (3, 800, False, "default", 0.5899525880813599, 2001.76123046875),
    (4, 800, True, "paper", 0.6638205051422119, 129.1572265625),
]


@pytest.mark.parametrize(("seed", "count", "posed", "preset", "similarity", "score"), PINNED)
def test_scores_are_the_same_to_the_bit_everywhere(kernel, seed, count, posed, preset, similarity, score):
    a, b = pair(seed, count, Pose("left", 0.25, (-700, -700)) if posed else None)
    result = compare(a, b, parameters=Parameters(preset))
    assert (result.similarity, result.score) == (similarity, score)
