"""For each score, the statistic that strangers reach with that chance, as a linear function of their context."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

TAIL_FROM = 20  # the score past which pairs are too few to fit each level's weights afresh
TAIL_LEVELS = (25, 30, 35, 40, 45)
LEAST_EXCEEDANCES = 12  # for a level of the tail to be measured
SAFETY = 1.15  # beyond the last level, the statistic must rise this much faster than it did below it
LEAST_SPREAD = 0.85  # of the mean spread, in any context
SPREAD_RIDGE = 0.05
SOFTNESS, THINNING = 0.15, 30

Knots = dict[int, np.ndarray]


def chance_of(level: float) -> float:
    return 10 ** (-level / 10)


def fit_knots(context: np.ndarray, statistic: np.ndarray, levels: tuple[int, ...]) -> Knots:
    """Quantile regression at each of `levels`, which end at TAIL_FROM, and a tail beyond them."""
    knots: Knots = {}
    weights = np.zeros(context.shape[1])
    for level in levels:
        knots[level] = weights = quantile_weights(context, statistic, chance_of(level), weights)
    return knots | _tail(context, statistic, weights)


def _tail(context: np.ndarray, statistic: np.ndarray, start: np.ndarray) -> Knots:
    """Past its start the tail is close to exponential. Its spread depends on the context, and its shape does not.

    So the pairs of every context are pooled to measure the far levels, and a straight line carries on from the last.
    """
    excess = statistic - context @ start
    spread = _spread_weights(context[excess > 0], excess[excess > 0])
    standard = excess / (context @ spread)
    rises = {TAIL_FROM: 0.0}
    for level in TAIL_LEVELS:
        if len(standard) * chance_of(level) >= LEAST_EXCEEDANCES:
            rises[level] = float(np.quantile(standard, 1 - chance_of(level)))
    last = max(rises)
    # Few pairs stand behind the last levels, so no stretch may be flatter than an exponential tail's.
    slope = np.log(10) / 10
    rises = {level: max(rise, slope * (level - TAIL_FROM)) for level, rise in rises.items()}
    rises = dict(zip(rises, np.maximum.accumulate(list(rises.values())), strict=True))
    if last > TAIL_FROM:
        slope = rises[last] / (last - TAIL_FROM)
    rises[last + 10] = rises[last] + SAFETY * slope * 10
    return {level: start + rise * spread for level, rise in rises.items() if level > TAIL_FROM}


def _spread_weights(context: np.ndarray, excess: np.ndarray) -> np.ndarray:
    """The mean excess, by ridge regression. A spread that is too small gives false matches, so none may be."""
    mean = context.mean(0)
    centred = context - mean
    covariance = centred.T @ centred / len(excess) + SPREAD_RIDGE * np.eye(len(mean))
    weights = np.linalg.solve(covariance, centred.T @ excess / len(excess))
    least = np.quantile(centred @ weights, 0.001) + excess.mean()
    weights[0] += excess.mean() - mean @ weights + max(LEAST_SPREAD * excess.mean() - least, 0) / 2
    return weights


def quantile_weights(context: np.ndarray, statistic: np.ndarray, chance: float, start: np.ndarray) -> np.ndarray:
    """Quantile regression, slightly smoothed. Weights that the data leave free stay at zero."""
    step = max(int(len(statistic) * chance / 10000), 1)  # a common event needs few of the pairs
    context = context[::step]
    statistic = statistic[::step]
    weights = start.copy()
    weights[0] += np.quantile(statistic - context @ weights, 1 - chance)
    mean = context.mean(0) * chance
    ridge = 3e-4 * chance * (np.arange(len(weights)) > 0)

    def loss(w: np.ndarray, x: np.ndarray, y: np.ndarray, share: np.ndarray) -> tuple[float, np.ndarray]:
        excess = (y - x @ w) / SOFTNESS
        value = mean @ w + SOFTNESS * share @ np.logaddexp(0, excess) + ridge @ w**2
        slope = mean - x.T @ (share * expit(excess)) + 2 * ridge * w
        return value / chance, slope / chance

    for _ in range(2):
        # Pairs far below the quantile hardly matter, so one in THINNING of them stands for the rest.
        residual = statistic - context @ weights
        near = residual >= np.quantile(residual, max(1 - 30 * chance, 0))
        used = near | (np.arange(len(near)) % THINNING == 0)
        data = context[used], statistic[used], np.where(near, 1, THINNING)[used] / len(near)
        weights = minimize(loss, weights, data, jac=True, method="BFGS", options={"gtol": 1e-3}).x
    return weights
