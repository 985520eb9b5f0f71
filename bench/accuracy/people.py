"""Fused searches and double enrolments.

Usage: python -m bench.accuracy.people STEP...; the steps are listed at the end.
"""

import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import numpy as np

import thenar
from bench.accuracy.search import palm_dealer
from bench.common.real_data import ALL_FINGER_SETS, fingers, identity, person
from bench.common.sketches import Dealer, sketch
from bench.common.templates import read_all
from thenar.gallery.records import Enrolment

PLANTED = 10


def minex():
    """Each person's first and second impressions, by finger. Only fingers that have both count."""
    paths = fingers("minex")
    read = {path.stem: template for path, template in zip(paths, read_all(paths), strict=True) if template}
    people = {}
    for path in paths:
        name = path.stem[:-1]
        if f"{name}a" in read and f"{name}b" in read:
            people.setdefault(str(person(path)), {})[int(name.split("_")[1])] = read[f"{name}a"], read[f"{name}b"]
    return people


def fusion(folder):
    """Real. Each person is enrolled with two fingers, and sought with one and with both, for every pair of fingers."""
    people = minex()
    missed, trials, false, best_stranger = np.zeros(2, int), np.zeros(2, int), np.zeros(2, int), np.zeros(2)
    for chosen in combinations(sorted({finger for own in people.values() for finger in own}), 2):
        present = {name: [own[k] for k in chosen] for name, own in people.items() if set(chosen) <= set(own)}
        gallery = thenar.Gallery(folder / f"{chosen}.db")
        gallery.enroll_many((name, first) for name, pairs in present.items() for first, _ in pairs)
        for name, pairs in present.items():
            probes = [second for _, second in pairs]
            for fused, found in [*((0, gallery.search(one)) for one in probes), (1, gallery.search_person(probes))]:
                trials[fused] += 1
                missed[fused] += not any(one.match and one.identity == name for one in found)
                false[fused] += sum(one.match and one.identity != name for one in found)
                best_stranger[fused] = max(best_stranger[fused], *(one.score for one in found if one.identity != name))
    for k, label in enumerate(("One finger", "Two fused")):
        print(
            f"{label}: {missed[k]} of {trials[k]} missed ({missed[k] / trials[k]:.1%}), {false[k]} false matches; "
            f"the best stranger scores {best_stranger[k]:.0f}"
        )


def planted(folder):
    """Real. Everybody is enrolled once, and ten again by their second impressions: all fingers, or one."""
    people = minex()
    again = list(people)[-PLANTED:]
    for label, count in (("eight fingers", 8), ("two fingers", 2), ("one finger", 1)):
        gallery = thenar.Gallery(folder / f"{label}.db")
        gallery.enroll_many((name, first) for name, own in people.items() for first, _ in list(own.values())[:count])
        gallery.enroll_many((f"{name} again", two[1]) for name in again for two in list(people[name].values())[:count])
        report(f"People with {label}", gallery, {(name, f"{name} again") for name in again})


def report(label, gallery, truth):
    start = time.perf_counter()
    found = {(one.first.identity, one.second.identity) for one in gallery.duplicates()}
    seconds = time.perf_counter() - start
    print(
        f"{label}, {len(gallery):,} prints: {len(found & truth)} of {len(truth)} found, and {len(found - truth)} "
        f"others, in {seconds:.1f} s ({seconds / len(gallery) * 1e3:.1f} ms a print)"
    )


def among_strangers(label, path, pairs, dealer, size):
    gallery = thenar.Gallery(path)
    gallery.enroll_many((str(k), first) for k, (first, _) in enumerate(pairs))
    gallery.enroll_many((f"stranger {k}", dealer.deal(k)) for k in range(size - 2 * len(pairs)))
    gallery.enroll_many((f"{k} again", second) for k, (_, second) in enumerate(pairs))
    report(label, gallery, {(str(k), f"{k} again") for k in range(len(pairs))})


def many_fingers(folder, size=10_000):
    """Real held-out pairs that a full comparison would list, among strangers dealt from the tuning fingers."""
    paths = [path for name in ALL_FINGER_SETS for path in fingers(name, "held-out")]
    by_finger = {}
    for path, template in zip(paths, read_all(paths), strict=True):
        by_finger.setdefault(identity(path), []).extend([template] * bool(template))
    least = thenar._core.search_threshold(size)
    pairs = [own[:2] for own in by_finger.values() if len(own) > 1 and thenar.compare(*own[:2]).score >= least]
    models = read_all([path for name in ALL_FINGER_SETS for path in fingers(name, "tuning")])
    dealer = Dealer([model.lean() for model in models if model], reach=48)
    among_strangers("Fingers", folder / f"fingers-{size}.db", pairs, dealer, size)


def many_palms(folder, size=10_000):
    """Synthetic."""
    pairs = [(sketch(k, 1), sketch(k, 2)) for k in range(100, 300)]
    among_strangers("Palms", folder / f"palms-{size}.db", pairs, palm_dealer(), size)


def kept_images(folder, size=3000):
    """Synthetic. The same palms are searched with no image, and with 300 KB of one each."""
    prints = [(str(k), palm_dealer().deal(k) if k >= 20 else sketch(k, 1)) for k in range(size)]
    seconds = {}
    for image in (b"", np.random.default_rng(0).bytes(300_000)):
        gallery = thenar.Gallery(folder / f"{len(image)}.db")
        gallery.insert([Enrolment(*one, image=image) for one in prints])
        seconds[gallery] = []
    for probe in (sketch(k % 20, 2 + k // 20) for k in range(100)):
        for gallery, times in seconds.items():
            start = time.perf_counter()
            gallery.search(probe)
            times.append(time.perf_counter() - start)
    without, with_images = map(np.median, seconds.values())
    print(f"With kept images, a search of {without:.3f} s takes {with_images / without:.2f} times as long")


# The last three may be followed by a size, as in many_palms:2500.
STEPS = [fusion, planted, many_fingers, many_palms, kept_images]

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    for step, *numbers in (word.split(":") for word in sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            {one.__name__: one for one in STEPS}[step](Path(scratch), *map(int, numbers))
