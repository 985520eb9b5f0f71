"""Fitting the calibration: for each score, the statistic that strangers reach with that chance."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from thenar.base.errors import ThenarError
from thenar.base.parallel import Progress, attempt, in_parallel, silent
from thenar.evaluation.samples import options_for, positioned
from thenar.extraction.inputs import ReadOptions
from thenar.formats.labels import Sample
from thenar.model.calibration import Calibration
from thenar.model.parameters import MATCHING, Parameters
from thenar.model.template import CURRENT_EXTRACTOR, EXAMINER, PPI, Template
from thenar.synthesis import Palm
from thenar.training.measures import CASES, UNCHECKED, Measures, measure_unscored
from thenar.training.strangers import Strangers, conditions
from thenar.training.tails import TAIL_FROM, Knots, fit_knots

MINUTIA_LEVELS = (3, 10, 15, TAIL_FROM)
RIDGE_LEVELS = (15, TAIL_FROM)  # above the gate to the ridge check
FLOOR_QUANTILE = 0.4  # of the checked pairs
# A stranger's finger fits a mark best upright, so a right orientation helps it more than the hint's points allow for.
MARGINS = {"mark": 2}  # points
LEAST_PAIRS = 6000
LEAST_IN_TABLE = 3000


def train_calibration(
    groups: Sequence[Sequence[Sample]],
    options: ReadOptions,
    palms: int,
    pairs: int,
    seed: int,
    workers: int = -1,
    progress: Progress = silent,
) -> tuple[Calibration, int, list[ThenarError]]:
    """The calibration, the number of pairs behind it, and the inputs that failed."""
    sets, failures = stranger_sets(groups, options, palms, seed, workers, progress)
    measures = measure(sets, options.parameters, pairs, workers, progress)
    prints = (template for strangers in sets for template in strangers.prints)
    return fit_calibration(measures, options.parameters, prints), len(measures), failures


def stranger_sets(
    groups: Sequence[Sequence[Sample]],
    options: ReadOptions,
    palms: int,
    seed: int,
    workers: int = -1,
    progress: Progress = silent,
) -> tuple[list[Strangers], list[ThenarError]]:
    def synthetic(index: int) -> list[Template]:
        palm = Palm(seed, index, "left")
        return [replace(options, ppi=PPI, mark=False).read(palm.impression(number).image).template for number in (1, 2)]

    samples = [(f"{number}/{sample.identity}", sample) for number, group in enumerate(groups) for sample in group]
    read = functools.partial(attempt, lambda one: positioned(one, options_for(one, options).read(one.path).template))
    results = list(progress(in_parallel(read, [sample for _, sample in samples], workers), "Extracting", len(samples)))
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

    rng = np.random.default_rng(seed)
    owners = np.unique([identity for identity, _ in given], return_inverse=True)[1]
    sets = [*conditions("given", [template for _, template in given], owners, rng)]
    sets += conditions("synthetic", made, np.arange(len(made)) // 2, rng)
    return sets, [result for result in results if isinstance(result, ThenarError)]


def measure(
    sets: Sequence[Strangers], parameters: Parameters, pairs: int, workers: int = -1, progress: Progress = silent
) -> Measures:
    """Every calibration has a table for palms. With too few of those, fingers are matched in their way too."""

    def measured(by: Parameters) -> Measures:
        rng = np.random.default_rng(0)
        return Measures.concatenate(
            [
                measure_unscored(strangers.prints, strangers.pairs(pairs, rng), by, workers)
                for strangers in progress(sets, "Comparing strangers", len(sets))
            ]
        )

    if (count := sum(len(strangers.pairs(pairs, np.random.default_rng(0))) for strangers in sets)) < LEAST_PAIRS:
        raise ThenarError(f"{count} impostor pairs are too few to calibrate on; give at least {LEAST_PAIRS}")
    measures = measured(parameters)
    if (measures.case == 0).sum() >= LEAST_IN_TABLE:
        return measures
    as_palms = measured(parameters.replace(survey_larger=0, small_print=0))
    return Measures.concatenate([measures[measures.case > 0], as_palms[as_palms.case == 0]])


def fit_calibration(measures: Measures, parameters: Parameters, prints: Iterable[Template]) -> Calibration:
    """`prints` are those that were measured; the calibration holds for their extractors.

    A case with too few pairs gets no table, and the matcher then treats its pairs as it does ordinary prints.
    """
    lines = ["thenar-calibration 3"]
    for index, case in enumerate(CASES):
        pairs = measures[measures.case == index]
        if len(pairs) < LEAST_IN_TABLE and index:
            continue
        if len(pairs) < LEAST_IN_TABLE:
            raise ThenarError(f"{len(pairs)} impostor pairs of whole prints are too few; give {LEAST_IN_TABLE}")
        by_minutiae = fit_knots(pairs.context.astype(float), pairs.statistic.astype(float), MINUTIA_LEVELS)
        margin = MARGINS.get(case, 0)
        lines += _table_lines(f"{case} minutiae", by_minutiae, margin)
        ridged = pairs[pairs.checkable]
        if len(ridged) >= LEAST_IN_TABLE and (ridged.ridge_statistic > UNCHECKED).any():
            gate = parameters.survey_ridges_from if case in ("piece", "mark") else parameters.ridges_from
            lines += _table_lines(
                f"{case} ridges", _fit_with_ridges(ridged, by_minutiae, gate and gate + margin), margin
            )
    lines += [f"parameter {name} {value:.12g}" for name, value in parameters.select(MATCHING).items()]
    lines += _extractor_lines(prints, parameters)
    return Calibration("\n".join([*lines, "end\n"]))


def _fit_with_ridges(pairs: Measures, by_minutiae: Knots, gate: float) -> Knots:
    """A pair whose minutiae score under the gate is never checked, and so ranks below all that are."""
    checked = pairs.ridge_statistic > UNCHECKED
    if gate:
        at_gate = [np.interp(gate, list(by_minutiae), weights) for weights in np.transpose(list(by_minutiae.values()))]
        checked &= pairs.statistic >= pairs.context @ at_gate
    # Where few are checked, the quantiles fall on this floor. It is high, so that they err on the safe side.
    floor = np.quantile(pairs.ridge_statistic[checked], FLOOR_QUANTILE if gate else 0)
    statistic = np.where(checked, np.maximum(pairs.ridge_statistic, floor), floor)
    return fit_knots(pairs.context.astype(float), statistic.astype(float), RIDGE_LEVELS if gate else MINUTIA_LEVELS)


def _table_lines(name: str, knots: Knots, margin: int) -> list[str]:
    rows = (
        f"knot {level - margin} {' '.join(f'{weight:.4f}' for weight in weights)}" for level, weights in knots.items()
    )
    return [f"table {name}", *rows]


def _extractor_lines(prints: Iterable[Template], parameters: Parameters) -> list[str]:
    seen = {(by, template.extraction_changes) for template in prints if (by := template.extractor) and by != EXAMINER}
    seen = seen or {(CURRENT_EXTRACTOR, parameters.extraction_changes())}
    return sorted(f"extractor {by.name} {by.revision} {changes or '-'}" for by, changes in seen)
