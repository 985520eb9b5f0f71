"""Fits the weights of minutia quality, and prints them for src/thenar/extraction/minutiae/quality.py.

The labels are the matcher's own: within the overlap of two mates, whether a minutia found a partner.
"""

import itertools

import numpy as np
from PIL import Image
from real_data import FINGER_SETS, fingers, identity, palm_pair
from scipy.interpolate import RBFInterpolator
from scipy.optimize import minimize
from scipy.spatial import KDTree

import thenar
from thenar.base.parallel import in_parallel
from thenar.extraction.minutiae.finding import find_candidates
from thenar.extraction.minutiae.quality import qualities
from thenar.extraction.ridges.analysis import analyse
from thenar.model.minutiae import Minutiae
from thenar.synthesis import Palm

SEED = 7000


def describe(image):
    ridges = analyse(image)
    rows, cues = find_candidates(ridges, thenar.Parameters())
    return thenar.Template.assemble(Minutiae(*rows.T, qualities(cues)), ridges.mask, None, size=(0, 0)), cues


def labelled(mates):
    for (a, cues), (b, _) in itertools.permutations(mates, 2):
        pairs = thenar.compare(a, b).pairs
        if len(pairs) < 10:
            continue
        here, there = a.minutiae[:, :2], b.minutiae[:, :2]
        moved = RBFInterpolator(here[pairs[:, 0]], there[pairs[:, 1]], smoothing=1e4)(here)
        paired = np.isin(np.arange(len(a)), pairs[:, 0])
        overlap = b.covers(moved) & (KDTree(here[paired]).query(here)[0] < 120)
        yield np.column_stack([paired, cues])[overlap]


def main():
    def read(paths):
        return [describe(np.asarray(Image.open(path).convert("L"))) for path in paths]

    def synthetic(index):
        palm = Palm(SEED, index)
        return [describe(palm.impression(number).image) for number in (1, 2)]

    paths = [path for name in FINGER_SETS for path in fingers(name, "tuning")]
    sources = [  # each with its share of the fit
        (0.6, in_parallel(read, [list(group) for _, group in itertools.groupby(paths, identity)], -1)),
        (0.25, [read(palm_pair())]),
        (0.15, in_parallel(synthetic, range(6), -1)),
    ]
    tables = [(share, np.vstack([rows for mates in groups for rows in labelled(mates)])) for share, groups in sources]
    table = np.vstack([rows for _, rows in tables])
    weight = np.concatenate([np.full(len(rows), share / len(rows)) for share, rows in tables])
    paired, cues = table[:, 0], table[:, 1:]

    def loss(w):
        logit = cues @ w
        value = weight @ (np.logaddexp(0, logit) - paired * logit) + 5e-5 * w[1:] @ w[1:]
        return value, cues.T @ (weight * (1 / (1 + np.exp(-logit)) - paired)) + 1e-4 * np.append(0, w[1:])

    fitted = minimize(loss, np.zeros(cues.shape[1]), jac=True)
    print(f"WEIGHTS = np.array({fitted.x.round(2).tolist()})")


if __name__ == "__main__":
    main()
