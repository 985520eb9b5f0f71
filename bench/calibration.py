"""The shipped calibrations. `fit` rewrites them in csrc; rebuild, and `check` tests them on prints kept out."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from real_data import FINGER_SETS, fingers, identity, palm_pair

import thenar
from thenar.cli.output import columns
from thenar.extraction.inputs import Reader
from thenar.formats.labels import Sample
from thenar.training.calibration import SCORE, fit_calibration, measure, stranger_sets
from thenar.training.strangers import fragment

LEVELS = (20, 30, 40, 50, 60)


def sets_of(part, palms, seed):
    samples = [Sample(path, identity(path)) for name in FINGER_SETS for path in fingers(name, part)]
    return stranger_sets([samples], Reader(), palms, seed)[0]


def fit():
    sets = sets_of("tuning", 80, 5000)
    for preset, pairs in (("default", 45_000), ("paper", 6_000)):
        parameters = thenar.Parameters(preset)
        text = fit_calibration(measure(sets, parameters, pairs), parameters).text
        (Path(__file__).parents[1] / "csrc" / "match" / "calibrations" / f"{preset}.inc").write_text(f'R"({text})"\n')


def check():
    sets, rng = sets_of("held-out", 70, 9200), np.random.default_rng(0)
    real = [thenar.extract(path) for path in palm_pair()]
    pieces = [fragment(real[k % 2], rng) for k in range(200)]
    cut = next(strangers for strangers in sets if strangers.name == "synthetic: fragment against palm")
    sets.append(
        replace(
            cut,
            name="real palm's fragments against synthetic palms",
            left=pieces,
            left_owners=np.full(200, -1),
        )
    )
    rows, totals = (
        [("Strangers", "Pairs", *(f"over {level} (due)" for level in LEVELS))],
        np.zeros(1 + len(LEVELS), int),
    )
    for part in measure(sets, thenar.Parameters(), 30_000):
        counts = [len(part.rows), *((part.rows[:, SCORE] >= level).sum() for level in LEVELS)]
        rows.append(row(part.name.replace("given", "real fingers"), counts))
        totals += counts
    print("\n".join(columns([*rows, row("all", totals)])))


def row(name, counts):
    cells = (
        f"{count} ({counts[0] * 10 ** (-level / 10):.3g})" for level, count in zip(LEVELS, counts[1:], strict=True)
    )
    return name, f"{counts[0]:,}", *cells


if __name__ == "__main__":
    {"fit": fit, "check": check}[sys.argv[1]]()
