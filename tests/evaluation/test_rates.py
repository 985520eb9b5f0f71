import numpy as np
import pytest
from pyeer.eer_stats import calculate_roc, get_eer_values

from thenar.evaluation import rates


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("decimals", [0, 6], ids=["ties", "no ties"])
def test_eer_agrees_with_pyeer(seed, decimals):
    rng = np.random.default_rng(seed)
    genuine, impostor = rng.normal(30, 10, 300).round(decimals), rng.normal(8, 6, 3000).round(decimals)
    _, fmr, fnmr = calculate_roc(genuine.tolist(), impostor.tolist())
    assert rates.equal_error_rate(*rates.det_curve(genuine, impostor)) == pytest.approx(get_eer_values(fmr, fnmr)[3])


def test_fnmr_is_read_at_the_lowest_threshold_that_keeps_the_fmr():
    genuine, impostor = np.array([2996, 2996.5, 2999, 3000]), np.arange(3000.0)
    summary = rates.summarise(genuine, np.arange(4), impostor)
    assert summary["fnmr_at_zero_fmr"] == 0.75
    assert summary["fnmr_at_fmr"] == {"1e-03": 0.25, "1e-04": None, "1e-05": None}


def test_no_errors_in_n_identities_leave_about_3_7_over_n():
    low, high = rates.share_interval(np.zeros(600, bool), np.arange(600) // 6)
    assert (low, high) == (0, pytest.approx(0.036, abs=0.001))


def test_errors_that_cluster_in_one_identity_widen_the_interval():
    groups = np.arange(600) // 6
    spread, clustered = (rates.share_interval(hits, groups) for hits in (np.arange(600) % 100 == 0, groups == 0))
    assert clustered[0] < spread[0] < 0.01 < spread[1] < clustered[1]


def test_each_rate_has_the_threshold_that_gives_it():
    genuine, impostor = np.array([2996, 2996.004, 2999, 3000]), np.arange(3000.0)
    points = rates.operating_points(genuine, impostor)
    assert points["fnmr_at_fmr_thresholds"] == {"1e-03": 2996.001, "1e-04": None, "1e-05": None}
    assert points["fnmr_at_zero_fmr_threshold"] == 2999.01


def test_the_eers_threshold_parts_the_scores_where_the_rates_cross():
    points = rates.operating_points(np.array([3.0, 7, 8, 9]), np.array([1.0, 2, 4, 7.5]))
    assert (points["eer"], points["eer_threshold"]) == (0.25, 4.01)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_threshold_parts_neighbouring_scores_at_any_precision(kind):
    for barred in map(kind, (0, 0.29, 0.3, -0.7, 41.37, 1e-30, 1e20)):
        passed = np.nextafter(barred, kind(np.inf))
        threshold = rates.threshold_at(np.array([passed]), np.array([barred]), 0)
        assert float(barred) < threshold <= float(passed)
