"""Real prints rescaled with no tag: each should match its mate or be refused.

Usage: python -m bench.accuracy.resolution PART

PART is "tuning" or "held-out". Each finger's first impression is rescaled, and compared with its next three and with
those of every other finger in its set.
"""

import itertools
import sys

import numpy as np
from PIL import Image

import thenar
from bench.common.real_data import FINGER_SETS, fingers, identity, palm_pair

SCALES = (0.9, 1.12, 1.5, 2)
MATES = 3
REFUSALS = (thenar.ResolutionError, thenar.NoRidgesError)


def read(path, scale=1):
    """None if it is refused."""
    image = Image.open(path).convert("L")
    image = image.resize((round(image.width * scale), round(image.height * scale)), Image.LANCZOS)
    try:
        return thenar.extract(np.asarray(image))
    except REFUSALS:
        return None


def palm():
    first, second = palm_pair()
    mate = read(second)
    for scale in (1, *SCALES):
        probe = read(first, scale)
        print(f"palm x {scale}: {thenar.compare(probe, mate) if probe else 'refused'}")


def finger_set(paths, counts):
    """Counts, by scale: mates that match, are refused and are missed; strangers, and those that match."""
    templates = {path: read(path) for path in paths}
    groups = [list(group) for _, group in itertools.groupby(paths, identity)]
    references = [path for group in groups for path in group[1 : 1 + MATES] if templates[path]]
    for first, *_ in groups:
        if not templates[first]:
            continue
        own = np.array([identity(path) == identity(first) for path in references])
        for scale in (1, *SCALES):
            probe = read(first, scale)
            matches = np.array([bool(probe and thenar.compare(probe, templates[path])) for path in references])
            if scale == 1:
                mates = own & matches
            found, refused = (matches & mates).sum(), 0 if probe else mates.sum()
            strangers = (~own).sum() if probe else 0
            counts[scale] += found, refused, mates.sum() - found - refused, strangers, (matches & ~own).sum()
    return sum(template is None for template in templates.values())


def main(part):
    palm()
    counts = {scale: np.zeros(5, int) for scale in (1, *SCALES)}
    sets = [paths for name in FINGER_SETS if (paths := fingers(name, part))]
    refused = sum(finger_set(paths, counts) for paths in sets)
    print(f"{refused} of {sum(map(len, sets))} fingers are refused at their own scale")
    for scale, (found, refused, missed, strangers, false) in counts.items():
        share = (found + refused) / (found + refused + missed)
        print(
            f"fingers x {scale}: {found} match, {refused} refused, {missed} missed ({share:.1%} right); "
            f"{false} of {strangers} strangers match"
        )


if __name__ == "__main__":
    main(sys.argv[1])
