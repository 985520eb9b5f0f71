"""How many mates the screen loses. Usage: python -m bench.accuracy.search FOLDER STEP...

The steps are listed at the end. The galleries stay in FOLDER, which can be the timing suites' `--galleries` too.
"""

import sys
from pathlib import Path

import thenar
from bench.common.galleries import MATES, discs, finger_gallery, fragments, palm_gallery, whole_palms, with_real_palms
from bench.common.real_data import generated_marks
from bench.common.templates import read_all


def report_loss(label, gallery, trials):
    """`trials` has each probe with its mate's identity. One is lost if it would have been first, and is not listed."""
    first, identified = [], []
    threshold = gallery.threshold
    for probe, mate in trials:
        score = thenar.compare(probe, gallery.template(gallery.prints(mate)[0].print)).score
        found = [one for one in gallery.search(probe, 2) if one.identity == mate or not one.identity.startswith("real")]
        lost = mate not in [one.identity for one in found]
        if not lost or score > found[0].score:
            first.append(lost)
        if score >= threshold:
            identified.append(lost)
    print(
        f"{label} among {len(gallery):,}: lost {sum(first)} of {len(first)} that rank first, "
        f"and {sum(identified)} of {len(identified)} that match"
    )


def matching(trials, gallery):
    """Only those that a full comparison identifies, which spares most of the slow searches."""
    threshold = gallery.threshold
    mates = [gallery.template(gallery.prints(mate)[0].print) for _, mate in trials]
    return [one for one, mate in zip(trials, mates, strict=True) if thenar.compare(one[0], mate).score >= threshold]


def lose_palms(folder, size=100_000, count=MATES):
    report_loss("Palms", palm_gallery(folder, size), whole_palms(count))


def lose_fragments(folder, size=100_000, count=300):
    report_loss("Fragments", palm_gallery(folder, size), fragments(count))


def lose_discs(folder, size=100_000, count=200):
    gallery = with_real_palms(palm_gallery(folder, size))
    report_loss("Real discs", gallery, matching(discs(count), gallery))


def lose_marks(folder, size=100_000, count=60):
    gallery = with_real_palms(palm_gallery(folder, size))
    report_loss("Real discs as marks", gallery, matching(discs(count, mark=True), gallery))


def lose_fingers(folder, size=100_000, every=1):
    gallery, trials = finger_gallery(folder, size)
    report_loss("Real fingers", gallery, trials[::every])


def lose_finger_marks(folder, size=100_000):
    gallery, _ = finger_gallery(folder, size)
    marks, clean = zip(*generated_marks("held-out"), strict=True)
    gallery.enroll_many(zip(map(str, clean), read_all(clean), strict=True))
    trials = [(one, str(mate)) for one, mate in zip(read_all(marks, mark=True), clean, strict=True) if one]
    report_loss("Generated marks of fingers", gallery, matching(trials, gallery))


# Each may be followed by its numbers, as in lose_palms:1000000:500.
STEPS = [lose_palms, lose_fragments, lose_discs, lose_marks, lose_fingers, lose_finger_marks]

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name, *numbers in (step.split(":") for step in sys.argv[2:]):
        {step.__name__: step for step in STEPS}[name](Path(sys.argv[1]), *map(int, numbers))
