"""Error rates from genuine and impostor scores. A pair matches when its score reaches the threshold."""

import numpy as np
from scipy.stats import beta

FAILED = -1.0  # the score of a pair with an input that failed: below any real score
FMR_TARGETS = (1e-3, 1e-4, 1e-5)
LEAST_ERRORS = 3  # the rule of three: n trials cannot show a rate under 3/n


def det_curve(genuine: np.ndarray, impostor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """FMR and FNMR at each score that occurs, and above them all."""
    thresholds = np.append(np.unique(np.concatenate([genuine, impostor])), np.inf)
    fmr = 1 - np.searchsorted(np.sort(impostor), thresholds) / len(impostor)
    return fmr, np.searchsorted(np.sort(genuine), thresholds) / len(genuine)


def equal_error_rate(fmr: np.ndarray, fnmr: np.ndarray) -> float:
    """As FVC2000 defines it: the mean of the two rates on the better side of their crossing."""
    after = int(np.argmax(fmr <= fnmr))
    before = after if fmr[after] == fnmr[after] else max(after - 1, 0)
    return float(min(fmr[before] + fnmr[before], fmr[after] + fnmr[after]) / 2)


def misses_at(genuine: np.ndarray, impostor: np.ndarray, fmr: float) -> np.ndarray:
    """Which genuine pairs fail at the lowest threshold whose FMR is at most `fmr`."""
    rank = len(impostor) - 1 - int(fmr * len(impostor) + 1e-9)
    return genuine <= max(np.partition(impostor, rank)[rank], FAILED)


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


def summarise(genuine: np.ndarray, owners: np.ndarray, impostor: np.ndarray) -> dict[str, object]:
    """`owners` numbers the identity of each genuine pair. A rate that the pairs cannot support is None."""
    eer = equal_error_rate(*det_curve(genuine, impostor))
    misses = {
        fmr: misses_at(genuine, impostor, fmr) for fmr in (0, *FMR_TARGETS) if not fmr or supports(len(impostor), fmr)
    }
    # The EER lies between FNMR and FMR at any threshold, and the few genuine pairs limit what is known of it.
    low, high = share_interval(misses_at(genuine, impostor, min(eer, 0.999)), owners)
    return {
        "eer": eer,
        "eer_interval": [min(low, eer), max(high, eer)],
        "fnmr_at_zero_fmr": float(misses[0].mean()),
        "fnmr_at_zero_fmr_interval": share_interval(misses[0], owners),
        "fnmr_at_fmr": {f"{fmr:.0e}": float(misses[fmr].mean()) if fmr in misses else None for fmr in FMR_TARGETS},
        "fnmr_at_fmr_intervals": {
            f"{fmr:.0e}": share_interval(misses[fmr], owners) for fmr in FMR_TARGETS if fmr in misses
        },
        "genuine": len(genuine),
        "impostor": len(impostor),
    }
