"""What the default's shortcuts cost in decisions. Usage: python -m bench.accuracy.shortcuts FOLDER

FOLDER holds the templates that `python -m bench.accuracy.rates synthetic` leaves.
"""

import sys
from pathlib import Path

import numpy as np

import thenar
from bench.common.sketches import turned_fragment

# The whole normalised matrix, and every seed grown and refined.
EXACT = thenar.Parameters(normalise=1, min_support=0, min_support_open=0, min_growth=0)


def main(folder):
    rng = np.random.default_rng(0)
    mates = [
        (thenar.Template.load(path), thenar.Template.load(path.with_stem(f"{path.stem[:-1]}{number}")))
        for path in sorted(folder.glob("*_1.thenar"))
        for number in range(2, 9)
    ]
    for label, pairs in {"palms": mates, "fragments": [(turned_fragment(b, rng), a) for a, b in mates]}.items():
        quick, exact = (np.array([thenar.compare(*two, parameters=p).match for two in pairs]) for p in (None, EXACT))
        lost, gained = sum(exact & ~quick), sum(quick & ~exact)
        print(f"{len(pairs)} {label}: {exact.sum()} match exactly; {lost} lost, {gained} gained")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
