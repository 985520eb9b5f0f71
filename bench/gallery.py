"""Search at scale, on minutiae-only synthetic palms. Usage: python bench/gallery.py FOLDER [SIZE] [STRANGERS]"""

import multiprocessing
import os
import re
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from accuracy import real_fragments
from PIL import Image
from real_data import palm_pair
from test_matching import turned_fragment
from yardsticks import best_time

import thenar
from thenar.base.parallel import chunks
from thenar.synthesis.sketch import Sketch

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from crashes import kill_enrolments

SEED, MATES = 9400, 600


def sketch(job):
    index, number, registered = job
    return Sketch(SEED, index).template(number, registered=registered).to_bytes()


def templates(indices, number, registered=True):
    return [thenar.Template.from_bytes(sketch((index, number, registered))) for index in indices]


def fill(path, indices, registered):
    with multiprocessing.Pool() as pool:
        for some in chunks(indices, 2000):
            contents = pool.map(sketch, [(index, 1, registered) for index in some], 100)
            thenar.Gallery(path).enroll_many(
                zip(map(str, some), map(thenar.Template.from_bytes, contents), strict=True)
            )


def measure(label, gallery, probes, indices, timed):
    """Exhaustive search takes turns with the quick one on the first few probes, and also runs on the misses."""
    gallery.search(probes[0])
    quick, exhaustive = np.mean(
        [
            [best_time(partial(gallery.search, probe, 1, exhaustive=flag), 1) for flag in (False, True)]
            for probe in probes[:timed]
        ],
        axis=0,
    )
    found = gallery.search_many(probes, 1)
    misses = [
        (probe, str(k)) for probe, k, best in zip(probes, indices, found, strict=True) if best[0].identity != str(k)
    ]
    lost = sum(gallery.search(probe, 1, exhaustive=True)[0].identity == identity for probe, identity in misses)
    print(
        f"  {label}: {quick:.3f} s, exhaustive {exhaustive:.2f} s, {exhaustive / quick:.1f} times; "
        f"lost {lost} of {len(probes) - len(misses) + lost}",
        flush=True,
    )


def open_and_search(path, probe):
    """For a new process. Seconds to open and to search first, and megabytes held then and after a full search."""

    def held():
        return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3

    before, start = held(), time.perf_counter()
    gallery = thenar.Gallery(path)
    gallery.search_many([])  # maps the cache, and tests it against the store
    opened = time.perf_counter()
    gallery.search(probe)
    searched, megabytes = time.perf_counter(), held() - before
    gallery.search(probe, exhaustive=True)
    return opened - start, searched - opened, megabytes, held() - before


def survey(path, size, registered, mates):
    rng = np.random.default_rng(SEED)
    indices = rng.choice(size, mates, replace=False).tolist()
    probes = templates(indices, 2, registered)
    megabytes = [file.stat().st_size / 1e6 for file in (path, Path(f"{path}.cache"))]
    print(f"{size} palms, {'with' if registered else 'without'} poses")
    print("  store {:.0f} MB, cache {:.0f} MB".format(*megabytes))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        figures = pool.apply(open_and_search, (path, probes[0]))
    print(
        "  open {:.2f} s, first search {:.2f} s; resident {:.0f} MB, after an exhaustive one {:.0f} MB".format(*figures)
    )
    gallery = thenar.Gallery(path)
    measure("palms", gallery, probes, indices, 20 if registered else 4)
    measure(
        "fragments", gallery, [turned_fragment(probe, rng) for probe in probes[: mates // 2]], indices[: mates // 2], 20
    )
    return gallery


def real(gallery):
    first, second = palm_pair()
    probes = [thenar.extract(first), *real_fragments(Image.open(first).convert("L"))]
    template, start = thenar.extract(second), time.perf_counter()
    cache = Path(f"{gallery.path}.cache")
    before = cache.stat()
    gallery.enroll("real", template)
    seconds, after = time.perf_counter() - start, cache.stat()
    grown = f"grew by {after.st_size - before.st_size} bytes" if after.st_ino == before.st_ino else "was rewritten"
    print(f"  adding one palm {seconds:.3f} s; the cache {grown}")
    found = [best.identity == "real" and best.match for (best,) in gallery.search_many(probes, 1)]
    print(f"  the real palm is matched: {found[0]}; so are {sum(found[1:])} of its 16 fragments", flush=True)


def main(folder, size=100_000, strangers=5000):
    folder.mkdir(parents=True)
    fill(path := folder / "posed.db", range(size // 10), True)
    survey(path, size // 10, True, MATES // 4)
    fill(path, range(size // 10, size), True)
    gallery = survey(path, size, True, MATES)
    if "THENAR_DATA" in os.environ:
        real(gallery)
    print(
        "100 kills: {} enrolments acknowledged, {} lost".format(*kill_enrolments(folder / "killed.db", 100)), flush=True
    )
    fill(path := folder / "unposed.db", range(size), False)
    survey(path, size, False, MATES // 2)
    found = [best for (best,) in gallery.search_many(templates(range(size, size + strangers), 1), 1)]
    matched, highest = sum(best.match for best in found), max(best.score for best in found)
    print(
        f"With poses, {matched} of {strangers} unenrolled probes get a match; the best scores {highest:.0f}", flush=True
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
