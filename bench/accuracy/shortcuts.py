"""What the default's shortcuts cost in decisions. Usage: python -m bench.accuracy.shortcuts FOLDER

FOLDER holds the templates that `bench/accuracy/rates.py synthetic` leaves.
"""

import sys
from pathlib import Path

import numpy as np

import thenar
from bench.common.sketches import turned_fragment

# The whole normalised matrix, and every seed grown and reviewed.
EXACT = thenar.Parameters(normalise=1, min_support=0, min_support_open=0, min_growth=0)

rng = np.random.default_rng(0)
firsts = sorted(Path(sys.argv[1]).glob("*_1.thenar"))
mates = [
    (thenar.Template.load(path), thenar.Template.load(path.with_stem(f"{path.stem[:-1]}{number}")))
    for path in firsts
    for number in range(2, 9)
]
for label, pairs in {"palms": mates, "fragments": [(turned_fragment(b, rng), a) for a, b in mates]}.items():
    quick, exact = (np.array([thenar.compare(*pair, parameters=p).match for pair in pairs]) for p in (None, EXACT))
    print(
        f"{len(pairs)} {label}: {exact.sum()} match exactly; {sum(exact & ~quick)} lost, {sum(quick & ~exact)} gained"
    )
