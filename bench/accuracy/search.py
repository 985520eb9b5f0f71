"""Search at scale. Usage: python -m bench.accuracy.search FOLDER STEP...; the steps are listed at the end.

The galleries stay in FOLDER, so that later steps can use them.
"""

import functools
import multiprocessing
import re
import sys
import threading
import time
from pathlib import Path

import numpy as np

import thenar
from bench.common.discs import grey, palm_discs
from bench.common.real_data import ALL_FINGER_SETS, fingers, generated_marks, identity, palm_pair
from bench.common.sketches import SEED, Dealer, sketch, turned_fragment
from bench.common.templates import read_all

MATES, MODELS = 600, 500  # sketches that are enrolled, and others from which the strangers are dealt
BATCH = 20_000
TIMED = 5  # searches


@functools.cache
def palm_dealer():
    return Dealer([sketch(MATES + index, 1) for index in range(MODELS)], reach=48)


def fill(path, size, dealer, mates):
    """Brings the gallery up to `size`, starting with the identities and templates that `mates` gives."""
    gallery = thenar.Gallery(path)
    if not len(gallery):
        gallery.enroll_many(mates())
    seconds, count = 0, size - len(gallery)
    for first in range(len(gallery), size, BATCH):
        strangers = [(f"stranger {k}", dealer().deal(k)) for k in range(first, min(first + BATCH, size))]
        start = time.perf_counter()
        gallery.enroll_many(strangers)
        seconds += time.perf_counter() - start
    if count > 0:
        disk = sum(file.stat().st_size for file in path.parent.glob(f"{path.name}*")) / size
        print(f"{path.name}: enrolled {count / seconds:,.0f} a second; all files take {disk:,.0f} bytes a print")
    return gallery


def palm_gallery(folder, size):
    def mates():
        real = zip(("real 0", "real 1"), read_all(palm_pair()), strict=True)
        return [*((str(index), sketch(index, 1)) for index in range(MATES)), *real]

    return fill(folder / f"palms-{size}.db", size, palm_dealer, mates)


def resident():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3  # MB


def time_alone(path, probes, exhaustive):
    """For a new process: the first search, the median of the rest, and the peak memory."""
    gallery, seconds = thenar.Gallery(path), []
    for probe in probes:
        start = time.perf_counter()
        gallery.search(probe, exhaustive=exhaustive)
        seconds.append(time.perf_counter() - start)
    return seconds[0], np.median(seconds[1:]), resident()


def report_time(label, gallery, probes, exhaustive=False):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        first, later, megabytes = pool.apply(time_alone, (gallery.path, probes[: 1 + TIMED], exhaustive))
    print(f"{label} among {len(gallery):,}: {later:.3f} s; at first {first:.2f} s; {megabytes:,.0f} MB resident")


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


def whole_palms(count):
    return [(sketch(index, 2), str(index)) for index in range(count)]


def fragments(count):
    rng = np.random.default_rng(SEED)
    return [(turned_fragment(probe, rng), mate) for probe, mate in whole_palms(count)]


def discs(count, mark=False):
    """From each real impression, for the other. The seed is not the one that the screen was tuned with."""
    pair = [grey(path) for path in palm_pair()]
    cut = [(image, f"real {1 - side}") for side in (0, 1) for image, _ in palm_discs(pair, side, 250, count // 2, 2)]
    probes = read_all([image for image, _ in cut], mark)
    return [(probe, mate) for probe, (_, mate) in zip(probes, cut, strict=True) if probe]


def matching(trials, gallery):
    """Only those that a full comparison identifies, which spares most of the slow searches."""
    threshold = gallery.threshold
    mates = [gallery.template(gallery.prints(mate)[0].print) for _, mate in trials]
    return [one for one, mate in zip(trials, mates, strict=True) if thenar.compare(one[0], mate).score >= threshold]


def finger_gallery(folder, size):
    """Real held-out fingers, among the real tuning fingers, each repeated with its minutiae moved by a pixel or two."""

    def read(part):
        paths = [path for name in ALL_FINGER_SETS for path in fingers(name, part)]
        return [(one, identity(path)) for one, path in zip(read_all(paths), paths, strict=True) if one]

    @functools.cache
    def dealer():
        return Dealer([one.lean() for one, _ in read("tuning")], reach=2)

    held_out = read("held-out")
    enrolled = {name: one for one, name in reversed(held_out)}
    gallery = fill(folder / f"fingers-{size}.db", size, dealer, enrolled.items)
    return gallery, [(one, name) for one, name in held_out if one is not enrolled[name]]


def probes_of(trials):
    return [probe for probe, _ in trials]


def time_palms(folder, size=100_000):
    report_time("A palm", palm_gallery(folder, size), probes_of(whole_palms(1 + TIMED)))


def time_pieces(folder, size=100_000):
    gallery = palm_gallery(folder, size)
    report_time("A fragment of 100 minutiae", gallery, probes_of(fragments(1 + TIMED)))
    report_time("A real disc", gallery, probes_of(discs(200))[:4])


def time_marks(folder, size=100_000):
    report_time("A real disc, as a mark", palm_gallery(folder, size), probes_of(discs(60, mark=True))[:3])


def time_exhaustive(folder, size=10_000):
    report_time("A palm, exhaustively", palm_gallery(folder, size), probes_of(whole_palms(1 + TIMED)), exhaustive=True)


def time_fingers(folder, size=100_000):
    gallery, trials = finger_gallery(folder, size)
    report_time("A real finger", gallery, probes_of(trials[:: len(trials) // (1 + TIMED)]))


def lose_palms(folder, size=100_000, count=MATES):
    report_loss("Palms", palm_gallery(folder, size), whole_palms(count))


def lose_fragments(folder, size=100_000, count=300):
    report_loss("Fragments", palm_gallery(folder, size), fragments(count))


def lose_discs(folder, size=100_000, count=200, mark=False):
    gallery = palm_gallery(folder, size)
    report_loss("Real discs" + " as marks" * mark, gallery, matching(discs(count, bool(mark)), gallery))


def lose_fingers(folder, size=100_000, every=1):
    gallery, trials = finger_gallery(folder, size)
    report_loss("Real fingers", gallery, trials[::every])


def lose_finger_marks(folder, size=100_000):
    gallery, _ = finger_gallery(folder, size)
    marks, clean = zip(*generated_marks("held-out"), strict=True)
    gallery.enroll_many(zip(map(str, clean), read_all(clean), strict=True))
    trials = [(one, str(mate)) for one, mate in zip(read_all(marks, mark=True), clean, strict=True) if one]
    report_loss("Generated marks of fingers", gallery, matching(trials, gallery))


def beside_upkeep(folder, size=100_000):
    """How much longer a search takes while another thread changes or checks the same gallery."""
    gallery, probe = palm_gallery(folder, size), sketch(0, 2)
    more = [(f"stranger {k}", palm_dealer().deal(k)) for k in range(len(gallery), len(gallery) + BATCH // 2)]

    def seconds():
        start = time.perf_counter()
        gallery.search(probe)
        return time.perf_counter() - start

    alone = np.median([seconds() for _ in range(1 + TIMED)])
    for label, work in [
        ("enrolment", lambda: gallery.enroll_many(more)),
        ("check", gallery.check),
        ("compact", gallery.compact),
    ]:
        thread, times = threading.Thread(target=work), []
        thread.start()
        while thread.is_alive():
            times.append(seconds())
            time.sleep(4 * alone)
        held = np.divide(times, alone) - 1
        print(f"Beside {label}, {len(times)} searches of {alone:.3f} s were held up by these times their own:")
        print(f"  {np.median(held):.1f} as a rule, and at most {held.max():.1f}")


def kills(folder, count=100):
    sys.path.append(str(Path(__file__).parents[2] / "tests"))
    from crashes import kill_enrolments

    print("{} kills: {} enrolments acknowledged, {} lost".format(count, *kill_enrolments(folder / "killed.db", count)))


# Each may be followed by its numbers, as in time_palms:1000000.
STEPS = [
    *(time_palms, time_pieces, time_marks, time_exhaustive, time_fingers),
    *(lose_palms, lose_fragments, lose_discs, lose_fingers, lose_finger_marks),
    *(beside_upkeep, kills),
]

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name, *numbers in (step.split(":") for step in sys.argv[2:]):
        {step.__name__: step for step in STEPS}[name](Path(sys.argv[1]), *map(int, numbers))
