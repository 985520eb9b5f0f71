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
