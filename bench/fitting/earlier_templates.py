"""The prints that the calibration is fitted and checked on. Under an earlier Thenar, saves their templates."""

import sys
from contextlib import suppress
from pathlib import Path

import thenar
from bench.common.real_data import FINGER_SETS, fingers, identity
from thenar.synthesis import Palm

GROUPS = ("minex", "live scans", "synthetic")
SYNTHETIC = {"tuning": (5000, 50), "held-out": (9200, 24)}  # a seed, and how many palms


def synthetic_pairs(seed, count):
    """Two images of each palm."""
    palms = (Palm(seed, index, "left") for index in range(count))
    return [(palm.impression(1).image, palm.impression(2).image) for palm in palms]


def group_sources(group, part):
    """Each print's owner, and its path or its image."""
    if group == "synthetic":
        return [(str(index), image) for index, pair in enumerate(synthetic_pairs(*SYNTHETIC[part])) for image in pair]
    names = ["minex"] if group == "minex" else FINGER_SETS
    return [(identity(path), path) for name in names for path in fingers(name, part)]


def load_earlier(folder, part, group, count):
    paths = [folder / f"{part}-{group}-{number}.thenar" for number in range(count)]
    return [thenar.Template.load(path) if path.exists() else None for path in paths]


def main(folder):
    folder.mkdir(exist_ok=True)
    for part in SYNTHETIC:
        for group in GROUPS:
            for number, (_, source) in enumerate(group_sources(group, part)):
                with suppress(thenar.NoRidgesError):
                    thenar.extract(source, ppi=500).save(folder / f"{part}-{group}-{number}.thenar")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
