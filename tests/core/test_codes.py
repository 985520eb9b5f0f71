"""The learned codes: the core's network against a plain one, and what a code does not depend on."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from random_minutiae import scatter, turned

from thenar import Template, comparison_stages
from thenar.training.forms import fragment
from thenar.training.integers import in_integers

FITTED = Path(__file__).parents[2] / "csrc" / "fitted" / "codes.bin"
SIZES = 896, 256, 128


def plain_network(content, sizes, inputs):
    """The last layer's sums, from a file as `in_integers` writes it."""
    at = 0
    for count, outputs in itertools.pairwise(sizes):
        blocks = np.frombuffer(content, np.int8, outputs * count, at).reshape(-1, count // 4, 64, 4)
        biases = np.frombuffer(content, "<i4", outputs, at + outputs * count)
        at += outputs * (count + 4)
        sums = inputs.astype(int) @ blocks.transpose(0, 2, 1, 3).reshape(outputs, count).T + biases
        inputs = (sums >> 8).clip(0, 127)
    assert at == len(content)
    return sums


def described(template, scale=1):
    """The network's inputs and the bits, at each minutia."""
    inputs, words = template.core.codes(np.column_stack([template.minutiae, np.full(len(template), scale)]))
    return inputs, np.unpackbits(words.astype("<u4").view(np.uint8), axis=1, bitorder="little")


def bits_apart(first, second):
    return (first != second).sum(1)


@pytest.mark.parametrize("lean", [False, True])
def test_every_kernel_gives_the_bits_of_the_plain_network(kernel, templates, lean):
    inputs, bits = described(templates[0].lean() if lean else templates[0])
    assert inputs.max() <= 127
    assert np.array_equal(bits, plain_network(FITTED.read_bytes(), SIZES, inputs) > 0)


def test_a_network_in_integers_follows_the_one_that_was_fitted():
    rng = np.random.default_rng(0)
    inputs = rng.integers(128, size=(500, 56)).astype(float)
    layers = [(rng.normal(0, 0.01, (64, 56)), rng.normal(0, 1, 64)), (rng.normal(0, 0.1, (64, 64)), np.ones(64))]
    expected = (inputs @ layers[0][0].T + layers[0][1]).clip(0) @ layers[1][0].T + layers[1][1]
    found = plain_network(in_integers(layers, inputs, 1000), (56, 64, 64), inputs) / 1000
    assert np.abs(found - expected).mean() < 0.02 * expected.std()


@pytest.mark.parametrize(("scale", "change"), [(1, (1, 1)), (1.15, (1.15, 1.15)), (-1, (-1, 1))])
def test_a_code_follows_its_skin_when_turned_scaled_or_mirrored(scale, change):
    points = scatter(1, 200)
    changed = points * (*change, 1)
    if scale < 0:
        changed[:, 2] = np.pi - points[:, 2]
    _, own = described(Template.from_minutiae(points))
    _, found = described(Template.from_minutiae(turned(changed, 2.2)), scale)
    assert bits_apart(own, found).mean() < 6
    assert bits_apart(own, np.roll(found, 1, 0)).mean() > 45


@pytest.mark.parametrize("lean", [False, True])
def test_the_proposals_for_a_piece_hold_most_of_its_true_pairs(templates, lean):
    rng = np.random.default_rng(1)
    palm = templates[1].lean() if lean else templates[1]
    found = [comparison_stages(fragment(templates[0], 200, rng).as_mark(), palm) for _ in range(32)]
    proposed = [
        np.isin(made.pairs[["a", "b"]], made.proposals[["a", "b"]]).mean() for made in found if made.comparison.match
    ]
    assert len(proposed) >= 16
    assert np.mean(proposed) > 0.6
