"""Fits the weights of the ridge cues on the tuning prints, and writes them into csrc. Rebuild, and then calibrate.

Logistic regression tells doubtful mates from strangers. The cues are those of the placing that today's weights like
best, so a second run fits against harder strangers.
"""

import itertools
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import thenar
from bench.accuracy import marks
from bench.common.discs import grey, middle_disc, palm_discs
from bench.common.real_data import fingers, generated_marks, identity, palm_pair
from bench.common.templates import read_all
from thenar.synthesis import Palm
from thenar.training.measures import UNCHECKED, measure_unscored

OUTPUT = Path(__file__).parents[2] / "csrc" / "match" / "calibrations" / "ridge_weights.inc"
SEED = 1
DOUBTFUL = 55  # nats; mates with more than this from their minutiae need no help
MISPLACED = 0.03  # the share of mates whose placing is wrong, which must not pull the fit
STRANGER_WEIGHT = 300  # against the mates; it is the strangers' far tail that matters
RIDGE = 4e-4
# For each clarity and span: slipped, bent alike, and only one bent. Disagreement may never count in favour.
MAY_FAVOUR = np.array([False, True, False] * 6)


def labelled(paths, images=None, mark=False):
    templates = read_all(images or paths, mark)
    return [(identity(path), template) for path, template in zip(paths, templates, strict=True) if template]


def mates_and_strangers(pairs, most, rng):
    pairs = list(pairs)
    mates = [(a, b) for (one, a), (other, b) in pairs if one == other]
    strangers = [(a, b) for (one, a), (other, b) in pairs if one != other]
    return mates, [strangers[i] for i in np.sort(rng.permutation(len(strangers))[:most])]


def tasks(rng):
    """Mates and strangers, for each kind of comparison."""
    fvc = [path for name in ("fvc2002-db1", "fvc2002-db3", "fvc2004-db1") for path in fingers(name, "tuning")]
    yield mates_and_strangers(itertools.combinations(labelled(fvc), 2), 16_000, rng)

    cards = fingers("minex", "tuning")
    first, second = ([path for path in cards if path.stem.endswith(side)] for side in "ab")
    yield mates_and_strangers(itertools.combinations(labelled(cards), 2), 25_000, rng)
    finger_discs = labelled(first, [middle_disc(grey(path), 250, rng) for path in first])
    yield mates_and_strangers(itertools.product(finger_discs, labelled(second)), 16_000, rng)

    generated, clean = zip(*generated_marks("tuning"), strict=True)
    yield mates_and_strangers(itertools.product(labelled(generated, mark=True), labelled(clean)), 3000, rng)
    sources, mates = zip(*marks.impressions("tuning"), strict=True)
    degraded = labelled(sources, [marks.mark_of(path)[0] for path in sources], mark=True)
    yield mates_and_strangers(itertools.product(degraded, labelled(mates)), 6000, rng)

    pair = [grey(path) for path in palm_pair()]
    found = [
        found for size, count in ((250, 240), (300, 80), (400, 40)) for found in palm_discs(pair, 0, size, count, SEED)
    ]
    discs = [
        (centre, disc) for (_, centre), disc in zip(found, read_all([image for image, _ in found]), strict=True) if disc
    ]
    mate, *others = read_all(
        [pair[1], *(image[:, ::-1] for image in pair), *(Palm(6100, k).impression(1).image for k in range(4))]
    )
    elsewhere = [
        (a, b) for (here, a), (there, b) in itertools.combinations(discs, 2) if np.hypot(*(here - there)) > 420
    ]
    in_palms = itertools.product([disc for _, disc in discs + finger_discs], others)
    yield [(disc, mate) for _, disc in discs], [*in_palms, *elsewhere[::8]]


def measured(pairs):
    prints = list({id(template): template for pair in pairs for template in pair}.values())
    places = {id(template): place for place, template in enumerate(prints)}
    found = measure_unscored(prints, np.array([[places[id(a)], places[id(b)]] for a, b in pairs]), thenar.Parameters())
    return found.ridge_cues[found.ridge_statistic > UNCHECKED].astype(float)


def fit(groups):
    """Each group of mates and strangers has its own intercept, which the calibration later takes over."""
    parts = []
    for number, (mates, strangers) in enumerate(groups):
        mates = mates[mates[:, 0] < DOUBTFUL]
        for rows, label, total in ((mates, 1, 1), (strangers, 0, STRANGER_WEIGHT)):
            weight = total / max(len(rows), 100)
            parts.append(
                np.column_stack([np.tile([label, weight, *np.eye(len(groups))[number]], (len(rows), 1)), rows])
            )
    table = np.vstack(parts)
    is_mate, weight, cues = table[:, 0] > 0, table[:, 1], table[:, 2:]
    unit = np.sqrt((cues**2).mean(0))
    cues = cues / unit
    ridge = RIDGE * (np.arange(len(unit)) > len(groups)) / unit**2

    def loss(w):
        logit = cues @ w
        chance = expit(logit)
        explained = MISPLACED + (1 - MISPLACED) * chance
        values = np.where(is_mate, -np.log(explained), np.logaddexp(0, logit))
        slopes = np.where(is_mate, -(1 - MISPLACED) * chance * (1 - chance) / explained, chance)
        return weight @ values + ridge @ w**2, cues.T @ (weight * slopes) + 2 * ridge * w

    start = np.concatenate([np.full(len(groups), -12), [0.4], np.zeros(len(MAY_FAVOUR))]) * unit
    bounds = [(None, None)] * (len(groups) + 1) + [(None, None if free else 0) for free in MAY_FAVOUR]
    fitted = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"maxiter": 600, "maxcor": 40})
    of_minutiae, *of_cues = (fitted.x / unit)[len(groups) :]
    return np.divide(of_cues, of_minutiae)


def main():
    weights = fit([tuple(map(measured, task)) for task in tasks(np.random.default_rng(SEED))])
    lines = (" ".join(f"{weight + 0:.2f}f," for weight in row) for row in weights.reshape(2, -1))
    OUTPUT.write_text(
        "// Written by bench/fitting/ridges.py, for the poor and then the clear ridges.\n" + "\n".join(lines) + "\n"
    )
    print(OUTPUT.read_text())


if __name__ == "__main__":
    main()
