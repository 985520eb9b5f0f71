"""Fitting the calibration: for each score, the statistic that strangers reach with that chance."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from thenar.base.errors import ThenarError
from thenar.base.parallel import Progress, attempt, in_parallel, silent, threads
from thenar.extraction.inputs import Reader
from thenar.formats.labels import Sample
from thenar.matching.comparison import core_matcher
from thenar.model.calibration import Calibration
from thenar.model.parameters import MATCHING, Parameters
from thenar.model.template import FIRST_EXTRACTOR, PPI, Template
from thenar.synthesis import Palm
from thenar.training.strangers import Strangers, conditions

LEVELS = (3, 10, 15, 20, 25, 30, 35, 40)
LEAST_EXCEEDANCES = 60  # over all the pairs, for a level to be fitted
LEAST_PAIRS = 6000
SAFETY = 1.1  # beyond the last level, the statistic must rise this much faster than it did below it
SOFTNESS, THINNING = 0.15, 30
SMALLER_IS_PALM, LARGER_IS_PALM = 4, 5  # terms of the context
SCORE, STATISTIC, CONTEXT = 0, 2, slice(4, None)


@dataclass(frozen=True)
class Measured:
    name: str
    rows: np.ndarray  # one for each impostor pair, as the core's `measure` gives it


def train_calibration(
    groups: Sequence[Sequence[Sample]],
    reader: Reader,
    palms: int,
    pairs: int,
    seed: int,
    workers: int = -1,
    progress: Progress = silent,
) -> tuple[Calibration, int, list[ThenarError]]:
    """The calibration, the number of pairs behind it, and the inputs that failed."""
    sets, failures = stranger_sets(groups, reader, palms, seed, workers, progress)
    measured = measure(sets, reader.parameters, pairs, None, workers, progress)
    prints = (template for strangers in sets for template in (*strangers.left, *strangers.right))
    calibration = fit_calibration(measured, reader.parameters, prints)
    return calibration, sum(len(part.rows) for part in measured), failures


def stranger_sets(
    groups: Sequence[Sequence[Sample]],
    reader: Reader,
    palms: int,
    seed: int,
    workers: int = -1,
    progress: Progress = silent,
) -> tuple[list[Strangers], list[ThenarError]]:
    def synthetic(index: int) -> list[Template]:
        palm = Palm(seed, index, "left")
        return [Reader(PPI, reader.parameters).read(palm.impression(number).image).template for number in (1, 2)]

    samples = [(f"{number}/{sample.identity}", sample.path) for number, group in enumerate(groups) for sample in group]
    read = functools.partial(attempt, lambda sample: reader.read(sample[1]).template)
    results = list(progress(in_parallel(read, samples, workers), "Extracting", len(samples)))
    given = [
        (identity, result)
        for (identity, _), result in zip(samples, results, strict=True)
        if isinstance(result, Template)
    ]
    made = [
        template
        for pair in progress(in_parallel(synthetic, range(palms), workers), "Making palms", palms)
        for template in pair
    ]

    rng, owners = (
        np.random.default_rng(seed),
        np.unique([identity for identity, _ in given], return_inverse=True)[1],
    )
    sets = [*conditions("given", [template for _, template in given], owners, rng)]
    sets += conditions("synthetic", made, np.arange(len(made)) // 2, rng)
    return sets, [result for result in results if isinstance(result, ThenarError)]


def measure(
    sets: Iterable[Strangers],
    parameters: Parameters,
    pairs: int,
    calibration: Calibration | None = None,
    workers: int = -1,
    progress: Progress = silent,
) -> list[Measured]:
    matcher, rng, measured = core_matcher(parameters, calibration), np.random.default_rng(0), []
    for strangers in progress(sets := list(sets), "Comparing strangers", len(sets)):
        cores = [template.core for template in (*strangers.left, *strangers.right)]
        rows = matcher.measure(cores, strangers.pairs(pairs, rng), threads(workers))
        measured += [Measured(strangers.name, rows)] if len(rows) else []
    return measured


def fit_calibration(
    measured: Sequence[Measured], parameters: Parameters, prints: Iterable[Template] = ()
) -> Calibration:
    """`prints` are those that were measured; the calibration holds for their extractors."""
    count = sum(len(part.rows) for part in measured)
    if count < LEAST_PAIRS:
        raise ThenarError(f"{count} impostor pairs are too few to calibrate on; give at least {LEAST_PAIRS}")
    rows = np.concatenate([part.rows for part in measured]).astype(float)
    levels = [level for level in LEVELS if count * 10 ** (-level / 10) >= LEAST_EXCEEDANCES]
    knots: dict[int, np.ndarray] = {}
    for below, level in zip([0, *levels], levels, strict=False):
        knots[level] = _quantile(rows[:, CONTEXT], rows[:, STATISTIC], 10 ** (-level / 10), knots.get(below))
    knots[levels[-1] + 10] = _extrapolate(knots, measured)
    lines = [f"knot {level} {' '.join(f'{weight:.4f}' for weight in weights)}" for level, weights in knots.items()]
    lines += [f"parameter {name} {value:.12g}" for name, value in parameters.select(MATCHING).items()]
    lines += _extractor_lines(prints, parameters)
    return Calibration("\n".join(["thenar-calibration 1", *lines, "end\n"]))


def _extractor_lines(prints: Iterable[Template], parameters: Parameters) -> list[str]:
    seen = {(extractor, template.extraction_changes) for template in prints if (extractor := template.extractor)}
    seen = seen or {(FIRST_EXTRACTOR, parameters.extraction_changes())}
    return [f"extractor {name} {revision} {changes or '-'}" for (name, revision), changes in sorted(seen)]


def _extrapolate(knots: dict[int, np.ndarray], measured: Sequence[Measured]) -> np.ndarray:
    """The weights ten points beyond the last knot. The tail is close to exponential, so the line goes straight on.

    One context's own slope is too noisy to carry so far. Pairs of small prints, of a small print and a palm, and of
    palms each take the steepest of their kind.
    """
    *_, earlier, _, _, last = [min(knots)] * 2 + sorted(knots)
    contexts = np.array([part.rows[:, CONTEXT].mean(0) for part in measured])
    rises = SAFETY * contexts @ (knots[last] - knots[earlier]) * 10 / (last - earlier)
    kinds = (contexts[:, [LARGER_IS_PALM, SMALLER_IS_PALM]] > 0.6).sum(1)
    small, mixed, palms = np.maximum.accumulate(
        [rises[kinds == kind].max() if kind in kinds else rises.max() for kind in range(3)]
    )
    beyond = knots[last].copy()
    beyond[[0, LARGER_IS_PALM, SMALLER_IS_PALM]] += small, mixed - small, palms - mixed
    return beyond


def _quantile(context: np.ndarray, statistic: np.ndarray, chance: float, start: np.ndarray | None = None) -> np.ndarray:
    """Quantile regression, slightly smoothed. Weights that the data leave free stay at zero."""
    step = max(int(len(statistic) * chance / 10000), 1)  # a common event needs few of the pairs
    context, statistic = context[::step], statistic[::step]
    weights = np.zeros(context.shape[1]) if start is None else start.copy()
    weights[0] += np.quantile(statistic - context @ weights, 1 - chance)
    mean, ridge = context.mean(0) * chance, 3e-4 * chance * (np.arange(len(weights)) > 0)

    def loss(w: np.ndarray, x: np.ndarray, y: np.ndarray, share: np.ndarray) -> tuple[float, np.ndarray]:
        excess = (y - x @ w) / SOFTNESS
        value = mean @ w + SOFTNESS * share @ np.logaddexp(0, excess) + ridge @ w**2
        slope = mean - x.T @ (share * (0.5 + 0.5 * np.tanh(excess / 2))) + 2 * ridge * w
        return value / chance, slope / chance

    for _ in range(2):
        # Pairs far below the quantile hardly matter, so one in THINNING of them stands for the rest.
        residual = statistic - context @ weights
        near = residual >= np.quantile(residual, max(1 - 30 * chance, 0))
        used = near | (np.arange(len(near)) % THINNING == 0)
        data = context[used], statistic[used], np.where(near, 1, THINNING)[used] / len(near)
        weights = minimize(loss, weights, data, jac=True, method="BFGS", options={"gtol": 1e-3}).x
    return weights
