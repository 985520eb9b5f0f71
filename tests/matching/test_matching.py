import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_minutiae import pair, scatter

from thenar import Parameters, Pose, Template, ThenarError, compare, extract, score_matrix


@given(st.integers(0, 10**6), st.integers(3, 120), st.sampled_from(["default", "paper"]))
def test_the_order_of_the_two_prints_does_not_matter(seed, count, preset):
    a, b = pair(seed, count)
    forward, back = (compare(*order, parameters=Parameters(preset)) for order in ((a, b), (b, a)))
    assert (forward.score, forward.similarity) == (back.score, back.similarity)
    assert np.array_equal(forward.pairs, back.pairs[:, ::-1])


@pytest.mark.parametrize("workers", [1, 3, -1])
def test_the_matrix_holds_the_scores_of_compare(workers):
    probes, references = zip(*(pair(seed, 30 + 20 * seed) for seed in range(11)), strict=True)
    expected = [[compare(a, b).score for b in references[:7]] for a in probes]
    assert score_matrix(probes, references[:7], workers=workers).tolist() == expected


def test_an_empty_batch_has_an_empty_matrix():
    assert score_matrix([], pair(1, 20)).shape == (0, 2)


def posed(points, hand="left", rotation=0.0, x=-500, trust="full"):
    return Template.from_minutiae(points, pose=Pose(hand, rotation, (x, -500), trust))


def test_the_wider_gate_applies():
    points = scatter(1, 400)
    a = posed(points)
    assert compare(a, posed(points)).gate == "full"
    assert compare(a, posed(points, trust="rotation")).gate == "rotation"
    assert compare(a, Template.from_minutiae(points)).gate == "open"


@pytest.mark.parametrize(("wrong", "wider"), [({"x": 200}, "rotation"), ({"rotation": 0.45}, "rotation")])
def test_a_gate_shuts_out_what_lies_beyond_it(wrong, wider):
    points = scatter(2, 400)
    a = posed(points)
    assert compare(a, posed(points, **wrong)).similarity < 0.05
    assert compare(a, posed(points, **wrong, trust=wider)).similarity > 0.5
    assert compare(a, posed(points, **wrong), parameters=Parameters(gates=0)).similarity > 0.5


def test_the_open_gate_has_no_bounds():
    points = scatter(3, 100)
    assert compare(Template.from_minutiae(points), Template.from_minutiae(points + np.array([9000, 20000, 0]))).match


def test_opposite_hands_are_skipped_only_when_both_are_sure():
    points = scatter(4, 200)
    skipped = compare(posed(points), posed(points, "right"))
    assert (skipped.score, skipped.skipped, skipped.verdict) == (0, True, "no match: opposite hands")
    assert compare(posed(points), posed(points, "right", trust="rotation")).match


def test_changed_parameters_are_marked_uncalibrated():
    a, b = pair(1, 50)
    assert compare(a, b).calibrated
    assert compare(a, b, parameters=Parameters("paper")).calibrated
    assert not compare(a, b, parameters=Parameters(n_r=30)).calibrated


def test_changed_extraction_parameters_are_marked_uncalibrated():
    assert not compare(*pair(1, 50), parameters=Parameters(gabor_along=7)).calibrated


def test_a_saved_template_remembers_that_it_was_extracted_with_changed_parameters(patch):
    plain = extract(patch, ppi=500, parameters=Parameters(n_r=30))
    changed = Template.from_bytes(extract(patch, ppi=500, parameters=Parameters(gabor_along=7)).to_bytes())
    assert compare(plain, plain).calibrated
    assert not compare(plain, changed).calibrated
    assert not compare(changed, plain).calibrated


def test_another_revision_of_the_extractor_is_scored_but_marked_uncalibrated():
    a, b = pair(1, 50)
    later = Template.assemble(b.columns, np.zeros((0, 0)), None, size=(0, 0), extractor=("thenar", 60000))
    assert compare(a, later).match
    assert not compare(a, later).calibrated


def test_the_threshold_decides_the_match():
    a, b = pair(1, 50)
    score = compare(a, b).score
    assert compare(a, b, threshold=score)
    assert not compare(a, b, threshold=score + 0.1)


def test_misuse_names_the_way_out():
    a, b = pair(1, 20)
    with pytest.raises(ThenarError, match=r"thenar\.extract"):
        compare("a.png", b)
    with pytest.raises(ThenarError, match="-1 for one a core"):
        score_matrix([a], [b], workers=0)


def test_parameters_are_checked_immutable_values():
    changed = Parameters("paper", n_r=100)
    assert pickle.loads(pickle.dumps(changed)) == changed != Parameters("paper")
    assert repr(changed) == "Parameters('paper', n_r=100)"
    with pytest.raises(AttributeError):
        changed.n_r = 5
    for name, value, message in [
        ("nR", 5, "did you mean n_r"),
        ("n_r", 1e9, "from 2 to"),
        ("n_r", 7.5, "whole"),
    ]:
        with pytest.raises(ThenarError, match=message):
            Parameters(**{name: value})


def python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)


def test_matching_loads_no_image_libraries():
    code = """if True:
        import sys, thenar, thenar.cli
        t = thenar.extract(thenar.Template.from_minutiae([(1, 2, 3)]).to_bytes())
        thenar.compare(t, t)
        print([name for name in ("cv2", "scipy", "onnxruntime", "matplotlib") if name in sys.modules])"""
    assert python(code).stdout == "[]\n"


def test_the_environment_can_force_a_kernel():
    code = "from thenar import _core; print(_core.active_kernel())"
    assert python(code, THENAR_KERNEL="scalar").stdout == "scalar\n"
    assert "no kernel named 'mmx'" in python(code, THENAR_KERNEL="mmx").stderr
