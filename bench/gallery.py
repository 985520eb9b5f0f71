"""Search at scale, on minutiae-only synthetic palms. Usage: python bench/gallery.py FOLDER [SIZE] [STRANGERS]"""

import multiprocessing
import os
import sys
import time
from pathlib import Path

import numpy as np
from accuracy import real_fragments
from PIL import Image
from real_data import palm_pair
from test_matching import turned_fragment
from yardsticks import best_time

import thenar
from thenar.parallel import chunks
from thenar.synthesis.sketch import Sketch

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from crashes import kill_enrolments

SEED, MATES = 9400, 400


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


def measure(label, gallery, probes, indices):
    gallery.search(probes[0])
    start = time.perf_counter()
    found = gallery.search_many(probes, 1)
    quick = (time.perf_counter() - start) / len(probes)
    misses = [
        (probe, str(k)) for probe, k, best in zip(probes, indices, found, strict=True) if best[0].identity != str(k)
    ]
    lost = sum(gallery.search(probe, 1, exhaustive=True)[0].identity == identity for probe, identity in misses)
    exhaustive = best_time(lambda: gallery.search_many(probes[:2], 1, exhaustive=True), 1) / 2
    print(
        f"  {label}: {quick:.3f} s, exhaustive {exhaustive:.2f} s; lost {lost} of {len(probes) - len(misses) + lost}",
        flush=True,
    )


def survey(path, size, registered, mates):
    start = time.perf_counter()
    gallery = thenar.Gallery(path)
    gallery.search(templates([0], 2)[0])
    megabytes = [file.stat().st_size / 1e6 for file in (path, Path(f"{path}.cache"))]
    print(
        f"{size} palms, {'with' if registered else 'without'} poses: "
        f"open and first search {time.perf_counter() - start:.2f} s"
    )
    print("  store {:.0f} MB, cache {:.0f} MB".format(*megabytes))
    rng = np.random.default_rng(SEED)
    indices = rng.choice(size, mates, replace=False).tolist()
    probes = templates(indices, 2, registered)
    measure("palms", gallery, probes, indices)
    if registered:
        measure(
            "fragments", gallery, [turned_fragment(probe, rng) for probe in probes[: mates // 6]], indices[: mates // 6]
        )
    return gallery


def real(gallery):
    first, second = palm_pair()
    probes = [thenar.extract(first), *real_fragments(Image.open(first).convert("L"))]
    template, start = thenar.extract(second), time.perf_counter()
    gallery.enroll("real", template)
    print(f"  adding one palm {time.perf_counter() - start:.3f} s")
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
    survey(path, size, False, MATES // 4)
    matched = sum(best.match for (best,) in gallery.search_many(templates(range(size, size + strangers), 1), 1))
    print(f"  {matched} of {strangers} unenrolled probes get a match", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
