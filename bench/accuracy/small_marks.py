"""How often a coin-sized piece is identified. Usage: python -m bench.accuracy.small_marks [tuning]."""

import sys

import numpy as np

import thenar
from bench.common.discs import grey, middle_disc, palm_discs
from bench.common.real_data import fingers, generated_marks, palm_pair
from bench.common.templates import read_kept, score

DISCS = 150  # of each size
MATCH = 60


def palms(part):
    """Tuning cuts the first impression, and the report cuts the second. It is the same skin."""
    pair = [grey(path) for path in palm_pair()]
    source, seed = (0, 1) if part == "tuning" else (1, 3)
    whole = read_kept(pair[1 - source])
    for diameter in (250, 300, 400):
        discs = [image for image, _ in palm_discs(pair, source, diameter, DISCS, seed)]
        shares = [np.mean([score(read_kept(disc, mark), whole) >= MATCH for disc in discs]) for mark in (False, True)]
        print(f"real palm discs of {diameter} px: {shares[0]:.0%} reach {MATCH}; {shares[1]:.0%} as marks", flush=True)


def finger_discs(part):
    rng = np.random.default_rng(3)
    paths = fingers("minex", part)
    mates = [(path, path.with_stem(path.stem[:-1] + {"a": "b", "b": "a"}[path.stem[-1]])) for path in paths]
    scores = [
        score(read_kept(middle_disc(grey(path), 250, rng)), read_kept(mate)) for path, mate in mates if mate.exists()
    ]
    print(f"real 250 px discs of {len(scores)} MINEX fingers: {np.mean(np.array(scores) >= MATCH):.0%} reach {MATCH}")


def generated(part):
    """Each among all the clean prints."""
    clean = [mate for _, mate in generated_marks()]
    gallery = [read_kept(path) for path in clean]
    first, matched = [], []
    for path, mate in generated_marks(part):
        mark = read_kept(path, True)
        scores = thenar.score_matrix([mark], gallery)[0] if mark else np.zeros(len(gallery))
        own = scores[clean.index(mate)]
        first.append((scores >= own).sum() == 1)
        matched.append(own >= MATCH)
    print(
        f"{len(first)} generated marks among {len(gallery)}: rank-1 {np.mean(first):.0%}; {np.mean(matched):.0%} match"
    )


if __name__ == "__main__":
    for measure in (palms, finger_discs, generated):
        measure(sys.argv[1] if sys.argv[1:] else "held-out")
