"""How many mates the screen loses. Usage: python -m bench.accuracy.search FOLDER STEP...

The steps are listed at the end. The galleries stay in FOLDER, which can be the timing suites' `--galleries` too.
"""

import sys
from pathlib import Path

import numpy as np

import thenar
from bench.common import galleries
from bench.common.galleries import finger_gallery, palm_gallery, ridged_gallery
from bench.common.real_data import generated_marks
from bench.common.templates import read_all
from thenar import _core
from thenar.matching.comparison import core_matcher


def report_loss(label, gallery, trials):
    """`trials` has each probe with its mate's identity.

    A mate would come first if it scores what one stranger in the gallery is due to, and more than any that was found.
    """
    first, identified = [], []
    for probe, mate in trials:
        score = thenar.compare(probe, gallery.template(gallery.prints(mate)[0].print)).score
        if score < 10 * np.log10(len(gallery)):
            continue
        found = gallery.search(probe)
        lost = mate not in [one.identity for one in found]
        if not lost or score > found[0].score:
            first.append(lost)
        if score >= gallery.threshold:
            identified.append(lost)
    print(
        f"{label} among {len(gallery):,}: lost {sum(first)} of {len(first)} that rank first, "
        f"and {sum(identified)} of {len(identified)} that match"
    )


def lose_palms(folder, size=100_000, count=galleries.MATES):
    report_loss("Palms", palm_gallery(folder, size), galleries.whole_palms(count))


def lose_fragments(folder, size=100_000, count=300):
    report_loss("Fragments", ridged_gallery(folder, size), galleries.fragments(count))


def lose_halves(folder, size=100_000, count=100):
    report_loss("Half palms", ridged_gallery(folder, size), galleries.half_palms(count))


def lose_sparse_palms(folder, size=100_000, count=50):
    report_loss("Sparse palms", ridged_gallery(folder, size), galleries.sparse_palms(count))


def lose_narrow_overlaps(folder, size=100_000):
    report_loss("Parts of palms that only meet", *galleries.parts_gallery(folder, size))


def lose_discs(folder, size=100_000, count=100):
    report_loss("Real discs", ridged_gallery(folder, size), galleries.discs(count))


def lose_marks(folder, size=100_000, count=100):
    report_loss("Real discs as marks", ridged_gallery(folder, size), galleries.discs(count, mark=True))


def lose_real_marks(folder, size=100_000):
    report_loss("Real marks at each turn", galleries.rolled_gallery(folder, size), galleries.real_marks())


def lose_fingers(folder, size=100_000, every=1):
    gallery, trials = finger_gallery(folder, size)
    report_loss("Real fingers", gallery, trials[::every])


def lose_finger_marks(folder, size=100_000):
    gallery, _ = finger_gallery(folder, size)
    marks, clean = zip(*generated_marks("held-out"), strict=True)
    gallery.enroll_many(zip(map(str, clean), read_all(clean), strict=True))
    trials = [(one, str(mate)) for one, mate in zip(read_all(marks, mark=True), clean, strict=True) if one]
    report_loss("Generated marks of fingers", gallery, trials)


def hardness(_):
    """The screen's scores for the galleries' models, and for strangers that are dealt from them."""
    probes = [probe for probe, _ in galleries.discs(40, mark=True)]
    for name, models in (("Palms", galleries.ridged_palms()), ("Rolled fingers", galleries.rolled_fingers())):
        dealt = list(map(galleries.grouped_dealer(models).deal, range(len(models))))
        for kind, prints in (("as extracted", models), ("dealt", dealt)):
            index = _core.Index(core_matcher())
            index.add(list(range(len(prints))), [one.core for one in prints], 0)
            scores = [index.search(probe.core, shortlist=len(prints)).compared["screen_score"] for probe in probes]
            print(f"{name}, {kind}: 10%, 1% and 0.3% score", *np.percentile(scores, [90, 99, 99.7]).round(1))


# Each may be followed by its numbers, as in lose_palms:1000000:500.
STEPS = [
    lose_palms,
    lose_fragments,
    lose_halves,
    lose_sparse_palms,
    lose_narrow_overlaps,
    lose_discs,
    lose_marks,
    lose_real_marks,
    lose_fingers,
    lose_finger_marks,
    hardness,
]

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name, *numbers in (step.split(":") for step in sys.argv[2:]):
        {step.__name__: step for step in STEPS}[name](Path(sys.argv[1]), *map(int, numbers))
