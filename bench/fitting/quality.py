"""Fits the weights of minutia quality, and prints them for src/thenar/extraction/minutiae/quality.py.

    python -m bench.fitting.quality prints|marks

The labels are the matcher's own: within the overlap of two mates, whether a minutia found a partner. For a mark
that is made from a print, the label is the quality of the print's own minutia in that place, if it has one.
"""

import itertools
import sys
from dataclasses import replace

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.optimize import minimize
from scipy.spatial import KDTree
from scipy.special import expit

import thenar
from bench.common.discs import grey
from bench.common.real_data import ALL_FINGER_SETS, fingers, identity, palm_pair
from bench.common.templates import read_kept
from bench.common.worn import tuning_grounds
from thenar.base.parallel import in_parallel
from thenar.extraction.minutiae.enhancement import enhance
from thenar.extraction.minutiae.finding import candidates_with_cues
from thenar.extraction.minutiae.quality import MARK_WEIGHTS, WEIGHTS, qualities
from thenar.extraction.ridges.analysis import analyse
from thenar.model.template import CURRENT_EXTRACTOR
from thenar.synthesis import Palm
from thenar.training.marks import wear_for_marks, worn_mark

SEED = 7000
MOST_IMPRESSIONS = 3  # of a finger
LEAST_PAIRS = 10
NEAR_PAIRS = 120  # px; farther from every pair, the overlap is not known
RIDGE = 5e-5
MARKS = 300
SAME_PLACE, SAME_WAY = 11, np.radians(35)  # px and radians


def describe(image, weights=WEIGHTS):
    ridges = analyse(image, mark=weights is MARK_WEIGHTS)
    if not ridges.mask.any():
        return None
    pattern = enhance(ridges, thenar.Parameters())
    found, values = candidates_with_cues(ridges, pattern, thenar.Parameters())
    rated = replace(found, quality=qualities(values, weights))
    template = thenar.Template.assemble(rated, ridges.mask, None, size=(0, 0), extractor=CURRENT_EXTRACTOR)
    return template, np.column_stack([values[name] for name in weights])


def labelled(images):
    """Rows of the label and the cues, for each impression against each other."""
    for (a, cue_rows), (b, _) in itertools.permutations(filter(None, map(describe, images)), 2):
        pairs = thenar.compare(a, b).pairs
        if len(pairs) < LEAST_PAIRS:
            continue
        here, there = a.minutiae[:, :2], b.minutiae[:, :2]
        moved = RBFInterpolator(here[pairs[:, 0]], there[pairs[:, 1]], smoothing=1e4)(here)
        paired = np.isin(np.arange(len(a)), pairs[:, 0])
        overlap = b.covers(moved) & (KDTree(here[paired]).query(here)[0] < NEAR_PAIRS)
        yield np.column_stack([paired, cue_rows])[overlap]


def labelled_mark(worn, clean):
    template, cue_rows = describe(worn.image, MARK_WEIGHTS) or (None, None)
    if not template or not len(template):
        return []
    linear, shift = worn.to_print[:, :2], worn.to_print[:, 2]
    x, y, direction = template.minutiae.T
    places = np.column_stack([x, y]) @ linear.T + shift
    right, down = linear @ [np.cos(direction), -np.sin(direction)]
    distances = np.linalg.norm(places[:, None] - clean.minutiae[:, :2], axis=2)
    distances[np.cos(np.arctan2(-down, right)[:, None] - clean.minutiae[:, 2]) < np.cos(SAME_WAY)] = np.inf
    nearest = distances.argmin(1)
    mutual = (distances.argmin(0)[nearest] == np.arange(len(x))) & (distances.min(1) < SAME_PLACE)
    return [np.column_stack([mutual * clean.qualities[nearest] / 100, cue_rows])]


def for_marks():
    wear = wear_for_marks(SEED, tuning_grounds())
    paths = [path for name in (*ALL_FINGER_SETS, "sd4") for path in fingers(name, "tuning")]
    made = []
    for path in wear.rng.choice(paths, MARKS, replace=False):
        if (clean := read_kept(path)) and len(clean):
            made.append((worn_mark(grey(path), np.median(clean.minutiae[:, :2], 0), wear), clean))
    print("MARK_WEIGHTS =", fit([(1, in_parallel(lambda pair: labelled_mark(*pair), made, -1))], MARK_WEIGHTS))


def for_prints():
    def real(paths):
        return list(labelled(map(grey, paths[:MOST_IMPRESSIONS])))

    def synthetic(index):
        palm = Palm(SEED, index)
        return list(labelled(palm.impression(number).image for number in (1, 2)))

    paths = [path for name in ALL_FINGER_SETS for path in fingers(name, "tuning")]
    sources = [  # each with its share of the fit
        (0.65, in_parallel(real, [list(group) for _, group in itertools.groupby(paths, identity)], -1)),
        (0.25, [real(palm_pair())]),
        (0.1, in_parallel(synthetic, range(2), -1)),
    ]
    print("WEIGHTS =", fit(sources, WEIGHTS))


def fit(sources, names):
    tables = [(share, np.vstack(list(itertools.chain(*groups)))) for share, groups in sources]
    table = np.vstack([rows for _, rows in tables])
    weight = np.concatenate([np.full(len(rows), share / len(rows)) for share, rows in tables])
    paired, cue_rows = table[:, 0], table[:, 1:]

    def loss(w):
        logit = cue_rows @ w
        value = weight @ (np.logaddexp(0, logit) - paired * logit) + RIDGE * w[1:] @ w[1:]
        return value, cue_rows.T @ (weight * (expit(logit) - paired)) + 2 * RIDGE * np.append(0, w[1:])

    fitted = minimize(loss, np.zeros(cue_rows.shape[1]), jac=True)
    return dict(zip(names, fitted.x.round(2).tolist(), strict=True))


if __name__ == "__main__":
    {"prints": for_prints, "marks": for_marks}[sys.argv[1]]()
