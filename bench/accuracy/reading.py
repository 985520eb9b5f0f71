"""How well skin, and only skin, is read. Usage: python -m bench.accuracy.reading [--only MEASURE] [--mark]"""

import argparse
import time

import numpy as np

import thenar
from bench.common import printed_matter
from bench.common.real_data import data_folder, palm_pair
from bench.common.templates import read, score

THENAR_CORNERS = ((1300, 1250), (1900, 1850))  # x and y in the second palm
# Fingers of two people, both from the kept-out half of CrossMatch.
STRANGERS = ("012_4", "047_6")


def palms():
    first, second = (read(path, ppi=500) for path in palm_pair())
    result = thenar.compare(first, second)
    places = second.source_minutiae[result.pairs[:, 1], :2]
    low, high = THENAR_CORNERS
    in_thenar = np.all((places >= low) & (places < high), axis=1).sum()
    print(f"real palm pair: score {result.score:.0f}, {len(places)} paired minutiae, {in_thenar} in the thenar")


def count(template):
    return 0 if template is None else len(template.minutiae)


def measure_page(kind, variant, mates, mark):
    """Minutiae on the blank page, the strangers' score, and each one's score against its mate."""
    blank = read(printed_matter.page(kind, variant), mark, ppi=500)
    fingers = [
        read(printed_matter.inked(printed_matter.page(kind, variant, scan), impression(name, 1)), mark, ppi=500)
        for scan, name in enumerate(STRANGERS, 1)
    ]
    return count(blank), score(*fingers), *map(score, fingers, mates)


def impression(name, number):
    return data_folder() / "fingers" / "crossmatch" / f"{name}_{number}.png"


def pages(variants, mark):
    mates = [read(impression(name, 2), ppi=500) for name in STRANGERS]
    clean = [score(read(impression(name, 1), ppi=500), mate) for name, mate in zip(STRANGERS, mates, strict=True)]
    print(f"real fingers on synthetic pages, read as {'marks' if mark else 'prints'}; a figure for each variant")
    print(f"with no page, the fingers score {clean[0]:.0f} and {clean[1]:.0f} against their mates")
    width = 5 * variants + 6
    print(" " * 12, *(title.rjust(width) for title in ("on blank", "strangers", "first mate", "second mate")))
    for kind in printed_matter.KINDS:
        columns = zip(*(measure_page(kind, variant, mates, mark) for variant in range(variants)), strict=True)
        cells = ("".join(f"{figure:5.0f}" for figure in column).rjust(width) for column in columns)
        print(kind.ljust(12), *cells, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["palms", "pages"])
    parser.add_argument("--mark", action="store_true", help="read the pages as marks")
    parser.add_argument("--variants", type=int, default=len(printed_matter.PERIODS), help="of each kind of page")
    options = parser.parse_args()
    parts = {
        "palms": palms,
        "pages": lambda: pages(options.variants, options.mark),
    }
    for name, measure in parts.items():
        if options.only in (None, name):
            started = time.process_time()
            measure()
            print(f"  {time.process_time() - started:.1f} CPU seconds")


if __name__ == "__main__":
    main()
