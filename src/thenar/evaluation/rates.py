"""Error rates from genuine and impostor scores. A pair matches when its score reaches the threshold."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.stats import beta

FAILED = -1.0  # the score of a pair with an input that failed: below any real score
FMR_TARGETS = (1e-3, 1e-4, 1e-5)
LEAST_ERRORS = 3  # the rule of three: n trials cannot show a rate under 3/n

Rates = dict[str, float | None]  # a figure for each target, such as "1e-03"


def det_curve(genuine: np.ndarray, impostor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """FMR and FNMR at each score that occurs, and above them all."""
    thresholds = np.append(np.union1d(genuine, impostor), np.inf)
    fmr = 1 - np.searchsorted(np.sort(impostor), thresholds) / len(impostor)
    return fmr, np.searchsorted(np.sort(genuine), thresholds) / len(genuine)


def equal_error_rate(fmr: np.ndarray, fnmr: np.ndarray) -> float:
    """As FVC2000 defines it: the mean of the two rates on the better side of their crossing."""
    point = _crossing(fmr, fnmr)
    return float(fmr[point] + fnmr[point]) / 2


def _crossing(fmr: np.ndarray, fnmr: np.ndarray) -> int:
    after = int(np.argmax(fmr <= fnmr))
    before = after if fmr[after] == fnmr[after] else max(after - 1, 0)
    return min(after, before, key=lambda point: fmr[point] + fnmr[point])


def threshold_at(genuine: np.ndarray, impostor: np.ndarray, fmr: float) -> float:
    """The lowest threshold whose FMR is at most `fmr`."""
    rank = len(impostor) - 1 - int(fmr * len(impostor) + 1e-9)
    return _just_above(np.partition(impostor, rank)[rank], genuine, impostor)


def _just_above(barred: np.floating, genuine: np.ndarray, impostor: np.ndarray) -> float:
    """To two decimals, or as many as keep it from the next score, so that the printed figure gives the same errors."""
    passed = min(float(scores.min(where=scores > barred, initial=np.inf)) for scores in (genuine, impostor))
    above = Fraction(float(np.nextafter(barred, barred.dtype.type(np.inf))))
    roundings = (math.ceil(above * 10**decimals) / 10**decimals for decimals in range(2, 17))
    return next((threshold for threshold in roundings if threshold <= passed), passed)


def supports(trials: int, rate: float) -> bool:
    return trials * rate >= LEAST_ERRORS - 1e-9


def share_interval(hits: np.ndarray, groups: np.ndarray) -> list[float]:
    """The 95% interval of a share whose trials are related within groups, as one palm's pairs are.

    It is Clopper and Pearson's, with the trials reduced by the design effect (Korn and Graubard).
    """
    share, trials = float(hits.mean()), float(len(hits))
    if 0 < share < 1:
        clustered = (np.bincount(groups, hits - share) ** 2).sum() / trials**2
        trials = min(trials, share * (1 - share) / max(clustered, 1e-18))
    else:  # nothing shows how related the trials are, so each group counts once
        trials = len(np.unique(groups))
    low = beta.ppf(0.025, share * trials, (1 - share) * trials + 1) if share > 0 else 0
    high = beta.ppf(0.975, share * trials + 1, (1 - share) * trials) if share < 1 else 1
    return [float(low), float(high)]


def operating_points(genuine: np.ndarray, impostor: np.ndarray) -> dict[str, Any]:
    """Each rate with its threshold. Both are None where the pairs cannot support the rate."""
    fmr, fnmr = det_curve(genuine, impostor)
    thresholds = thresholds_at(genuine, impostor, FMR_TARGETS)
    clear = threshold_at(genuine, impostor, 0)
    return {
        "eer": equal_error_rate(fmr, fnmr),
        "eer_threshold": _threshold_of_point(genuine, impostor, _crossing(fmr, fnmr)),
        "fnmr_at_zero_fmr": float((genuine < clear).mean()),
        "fnmr_at_zero_fmr_threshold": clear,
        "fnmr_at_fmr": misses_at(genuine, thresholds),
        "fnmr_at_fmr_thresholds": thresholds,
        "genuine": len(genuine),
        "impostor": len(impostor),
    }


def thresholds_at(genuine: np.ndarray, impostor: np.ndarray, targets: tuple[float, ...]) -> Rates:
    return {
        f"{rate:.0e}": threshold_at(genuine, impostor, rate) if supports(len(impostor), rate) else None
        for rate in targets
    }


def misses_at(genuine: np.ndarray, thresholds: Rates) -> Rates:
    return {key: None if at is None else float((genuine < at).mean()) for key, at in thresholds.items()}


def intervals_at(genuine: np.ndarray, owners: np.ndarray, thresholds: Rates) -> dict[str, list[float]]:
    return {key: share_interval(genuine < at, owners) for key, at in thresholds.items() if at is not None}


def summarise(genuine: np.ndarray, owners: np.ndarray, impostor: np.ndarray) -> dict[str, Any]:
    """The operating points with their intervals. `owners` numbers the identity of each genuine pair."""
    points = operating_points(genuine, impostor)
    eer = points["eer"]
    # The EER lies between FNMR and FMR at any threshold, and the few genuine pairs limit what is known of it.
    low, high = share_interval(genuine < threshold_at(genuine, impostor, min(eer, 0.999)), owners)
    return points | {
        "eer_interval": [min(low, eer), max(high, eer)],
        "fnmr_at_zero_fmr_interval": share_interval(genuine < points["fnmr_at_zero_fmr_threshold"], owners),
        "fnmr_at_fmr_intervals": intervals_at(genuine, owners, points["fnmr_at_fmr_thresholds"]),
    }


def _threshold_of_point(genuine: np.ndarray, impostor: np.ndarray, point: int) -> float:
    """A threshold that gives this point of `det_curve`."""
    scores = np.union1d(genuine, impostor)
    return _just_above(scores[point - 1], genuine, impostor) if point else float(scores[0])
