import numpy as np
import pytest
from random_minutiae import pair, scatter

from thenar import Calibration, Parameters, Template, ThenarError, compare, score_matrix
from thenar.model.minutiae import Minutiae
from thenar.model.template import FIRST_EXTRACTOR
from thenar.training.tails import fit_knots, quantile_weights


def test_quantile_regression_finds_a_known_tail():
    rng = np.random.default_rng(0)
    context = np.column_stack([np.ones(200_000), rng.uniform(-1, 1, 200_000), np.zeros(200_000)])
    weights = quantile_weights(context, 3 * context[:, 1] + rng.exponential(2, 200_000), 1e-3, np.zeros(3))
    assert weights == pytest.approx([2 * np.log(1000), 3, 0], abs=0.5)


def test_the_tail_follows_each_contexts_spread_and_errs_on_the_safe_side():
    rng = np.random.default_rng(0)
    context = np.column_stack([np.ones(400_000), rng.choice([-1, 1], 400_000)])
    knots = fit_knots(context, rng.exponential(3 + 0.4 * context[:, 1]), (10, 20))
    assert max(knots) == 55
    for side in (-1, 1):
        true = {level: (3 + 0.4 * side) * level * np.log(10) / 10 for level in knots}
        assert all(0.97 < knots[level] @ (1, side) / true[level] < 1.15 for level in knots)


def test_a_users_calibration_holds_on_strangers_kept_out_of_it(run, tmp_path):
    (tmp_path / "set").mkdir()
    for k in range(150):
        Template.from_minutiae(scatter(k, 50)).save(tmp_path / "set" / f"{k}_1.thenar")
    assert (
        run("train", "calibration", "set", "-o", "mine", "--palms", 0, "--set", "n_r=40", "--json").json["impostor"]
        > 20000
    )

    options = {"parameters": Parameters(n_r=40), "calibration": Calibration.load(tmp_path / "mine")}
    fresh = [Template.from_minutiae(scatter(1000 + k, 50)) for k in range(240)]
    scores = score_matrix(fresh[:120], fresh[120:], **options)
    assert 0.005 < (scores >= 20).mean() < 0.02
    assert 0.0003 < (scores >= 30).mean() < 0.003
    assert compare(*pair(1, 50), **options).calibrated
    assert not compare(*pair(1, 50), calibration=options["calibration"]).calibrated


def extracted(seed, parameters):
    minutiae = Minutiae(*scatter(seed, 30).T, np.ones(30), np.ones(30))
    return Template.assemble(
        minutiae, np.zeros((0, 0)), None, size=(0, 0), extractor=FIRST_EXTRACTOR, parameters=parameters
    )


def test_a_calibration_holds_for_the_extraction_parameters_that_it_was_fitted_with(run, tmp_path):
    changed = Parameters(gabor_along=7)
    for k in range(90):
        extracted(k, changed).save(tmp_path / f"{k}_1.thenar")
    assert run("train", "calibration", ".", "-o", "mine", "--palms", 0, "--set", "gabor_along=7").status == 0
    mine = Calibration.load(tmp_path / "mine")
    a, b = extracted(1, changed), extracted(2, changed)
    assert compare(a, b, calibration=mine, parameters=changed).calibrated
    assert compare(a, b, calibration=mine).calibrated
    assert not compare(a, b, calibration=mine, parameters=Parameters(gabor_along=8)).calibrated
    assert not compare(a, extracted(2, Parameters()), calibration=mine).calibrated


def test_a_calibration_that_names_no_extractor_holds_for_the_first():
    zeros = " 0" * 19
    older = Calibration(f"thenar-calibration 1 knot 0 0{zeros} knot 10 9{zeros} parameter n_r 48 end")
    assert compare(extracted(1, Parameters()), extracted(2, Parameters()), calibration=older).calibrated


def test_too_few_pairs_are_refused(run, tmp_path):
    for k in range(5):
        pair(k, 40)[0].save(tmp_path / f"{k}_1.thenar")
    assert "too few" in run("train", "calibration", ".", "--palms", 0).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello", "not a Thenar calibration"),
        ("thenar-calibration 4", "later Thenar"),
        ("thenar-calibration 1 knot 3 0", "cut short"),
    ],
)
def test_a_bad_calibration_is_refused(text, message):
    with pytest.raises(ThenarError, match=message):
        Calibration(text)
