"""Searching, enrolling and keeping up galleries, on all cores."""

import itertools
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import thenar
from bench.common import galleries
from bench.common.galleries import palm_dealer, palm_gallery, strangers
from bench.common.sketches import Dealer, sketch
from bench.timing.results import duration, in_turns, least, median, peak_of_searches, seconds_of
from thenar.gallery.records import Enrolment

PROBES = 6  # of which the first only warms up


def long(*values):
    return pytest.param(*values, marks=pytest.mark.long)


@pytest.fixture
def time_searches(benchmark, results, tmp_path):
    def run(label, gallery, trials, exhaustive=False):
        probes = [probe for probe, _ in trials[:PROBES]]
        turns = itertools.cycle(probes)
        benchmark.pedantic(
            lambda: gallery.search(next(turns), exhaustive=exhaustive), rounds=len(probes) - 1, warmup_rounds=1
        )
        peak = peak_of_searches(gallery.path, probes, tmp_path, exhaustive)
        results.add(f"{label} among {len(gallery):,}", duration(median(benchmark)), f"peak {peak / 1e6:,.0f} MB")

    return run


@pytest.mark.parametrize("size", [10_000, long(100_000)], indirect=True)
def test_palm(time_searches, folder, size):
    time_searches("A palm", palm_gallery(folder, size), galleries.whole_palms(PROBES))


@pytest.mark.parametrize("size", [10_000], indirect=True)
def test_exhaustive(time_searches, folder, size):
    time_searches("A palm, exhaustively,", palm_gallery(folder, size), galleries.whole_palms(PROBES), exhaustive=True)


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [long(100_000)], indirect=True)
@pytest.mark.parametrize("kind", ["fragments", "half_palms", "sparse_palms"])
def test_part(time_searches, folder, size, kind):
    label = {"fragments": "A fragment", "half_palms": "Half a palm", "sparse_palms": "A sparse palm"}[kind]
    time_searches(label, galleries.ridged_gallery(folder, size), getattr(galleries, kind)(PROBES))


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [long(100_000)], indirect=True)
def test_part_among_parts(time_searches, folder, size):
    time_searches("Part of a palm, which only meets its mate,", *galleries.parts_gallery(folder, size))


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [long(100_000)], indirect=True)
@pytest.mark.parametrize("kind", ["piece", "mark"])
@pytest.mark.parametrize("mated", [True, False], ids=["sure", "no mate"])
def test_disc(time_searches, folder, size, kind, mated):
    """A search that meets no sure mate takes every round."""
    gallery = galleries.ridged_gallery(folder, size)
    mate = gallery.template(gallery.prints("real")[0].print)
    trials = galleries.discs(8 * PROBES, mark=kind == "mark")
    trials = [one for one in trials if (thenar.compare(one[0], mate).score >= gallery.threshold) == mated]
    time_searches(f"A real disc, as a {kind}, with {'a' if mated else 'no'} sure mate,", gallery, trials)


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [long(1_000_000)], indirect=True)
@pytest.mark.parametrize("kind", ["A palm", "A real disc as a mark"])
def test_million(pytestconfig, folder, size, kind, results, tmp_path):
    """The probes are those of test_beside.py."""
    if not pytestconfig.getoption("--million"):
        pytest.skip("needs --million")
    trials = galleries.whole_palms(30) if kind == "A palm" else galleries.discs(16, mark=True)
    with galleries.ridged_gallery(folder, size) as gallery:
        times = [seconds_of(partial(gallery.search, probe)) for probe, _ in trials][1:]
    peak = peak_of_searches(gallery.path, [probe for probe, _ in trials[:PROBES]], tmp_path)
    measured = f"{duration(np.median(times))}; mean {duration(np.mean(times))}; longest {duration(max(times))}"
    results.add(f"{kind} among {size:,}", measured, f"peak {peak / 1e9:.1f} GB", "at most 12 GB", peak <= 12e9)


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [long(100_000)], indirect=True)
def test_real_mark(time_searches, folder, size):
    gallery, trials = galleries.rolled_gallery(folder, size), galleries.real_marks()
    time_searches("A real mark", gallery, galleries.spread_over(trials, PROBES))


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [long(100_000)], indirect=True)
def test_finger(time_searches, folder, size):
    gallery, trials = galleries.finger_gallery(folder, size)
    time_searches("A real finger", gallery, galleries.spread_over(trials, PROBES))


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [long(5000)], indirect=True)
@pytest.mark.parametrize("way", ["Python", "the command"])
def test_enrolment(benchmark, size, way, results, tmp_path):
    gallery, folder = thenar.Gallery(tmp_path / "palms.db"), tmp_path / "templates"
    prints = strangers(galleries.grouped_dealer(galleries.ridged_palms()), range(size))
    if way == "Python":
        benchmark.pedantic(gallery.enroll_many, (prints,))
    else:
        folder.mkdir()
        for number, (_, template) in enumerate(prints):
            template.save(folder / f"{number}_1.thenar")
        words = [sys.executable, "-m", "thenar", "enroll", gallery.path, folder]
        benchmark.pedantic(subprocess.run, (words,), {"capture_output": True, "check": True})
    assert len(gallery) == size
    store, cache = (Path(f"{gallery.path}{suffix}").stat().st_size / size / 1e3 for suffix in ("", ".cache"))
    rate = size / least(benchmark)
    sizes = f"{store:.0f} KB each in the store, and {cache:.1f} in the cache"
    results.add(f"Enrolling {size:,} palms by {way}", f"{rate:,.0f} a second", sizes, "at least 500", rate >= 500)


@pytest.mark.parametrize("size", [long(100_000)], indirect=True)
@pytest.mark.parametrize("work", ["enrolment", "check", "compact"])
def test_search_during_upkeep(benchmark, copy_of_palms, size, work, results):
    """The benchmark is of the search alone, and the table says how much longer it takes beside the work."""
    gallery, probe = copy_of_palms, sketch(0, 2)
    more = strangers(palm_dealer(), range(len(gallery), len(gallery) + size // 10))
    jobs = {"enrolment": lambda: gallery.enroll_many(more), "check": gallery.check, "compact": gallery.compact}
    benchmark.pedantic(gallery.search, (probe,), rounds=5, warmup_rounds=1)
    thread, times = threading.Thread(target=jobs[work]), []
    thread.start()
    while thread.is_alive():
        times.append(seconds_of(lambda: gallery.search(probe)))
        time.sleep(4 * median(benchmark))
    waits = np.divide(times, median(benchmark)) - 1
    results.add(
        f"A search during {work}",
        f"{duration(median(benchmark))} alone",
        f"waits {np.median(waits):.1f} times that as a rule, and {waits.max():.1f} at worst",
    )


@pytest.mark.parametrize("size", [long(3000)], indirect=True)
def test_kept_images(benchmark, size, results, tmp_path):
    """The same palms are searched with no image, and with 300 KB of one each."""
    prints = [("mate", sketch(0, 1)), *strangers(palm_dealer(), range(1, size))]
    bare, imaged = thenar.Gallery(tmp_path / "bare.db"), thenar.Gallery(tmp_path / "imaged.db")
    bare.enroll_many(prints)
    image = np.random.default_rng(0).bytes(300_000)
    imaged.insert([Enrolment(*one, image=image) for one in prints])
    probes = [probe for probe, _ in galleries.whole_palms(20)]
    without = in_turns(benchmark, lambda: imaged.search_many(probes), lambda: bare.search_many(probes), rounds=5)
    results.add(
        f"A palm among {size:,} with kept images",
        duration(least(benchmark) / len(probes)),
        f"{least(benchmark) / without:.2f} of the time without",
    )


@pytest.mark.parametrize("size", [long(250), long(1000)], indirect=True)
def test_duplicates_of_one_person(benchmark, size, results, tmp_path):
    """Impressions of one palm share their hashes."""
    gallery = thenar.Gallery(tmp_path / "gallery.db")
    gallery.enroll_many(("one", sketch(0, number)) for number in range(size))
    gallery.enroll_many(strangers(palm_dealer(), range(50)))
    assert not benchmark.pedantic(gallery.duplicates)
    results.add(f"Double enrolments, with {size:,} palms of one person", f"{duration(least(benchmark) / size)} a print")


@pytest.mark.parametrize("size", [long(10_000), long(100_000)], indirect=True)
@pytest.mark.parametrize("kind", ["fingers", "palms"])
def test_duplicates(benchmark, kind, size, results, tmp_path, request):
    """The fingers are real held-out pairs that a full comparison would list, among strangers dealt from the others."""
    if kind == "palms":
        pairs, dealer = [(sketch(k, 1), sketch(k, 2)) for k in range(100, 300)], palm_dealer()
    else:
        request.getfixturevalue("real_data")
        by_finger = itertools.groupby(galleries.real_fingers("held-out"), key=lambda one: one[1])
        firsts = [[template for template, _ in own][:2] for _, own in by_finger]
        threshold = thenar._core.search_threshold(size)
        pairs = [own for own in firsts if len(own) == 2 and thenar.compare(*own).score >= threshold]
        # Lean, since two that are dealt from one finger would share its ridges, and so rightly match.
        dealer = Dealer([template.lean() for template, _ in galleries.real_fingers("tuning")], reach=48)
    gallery = thenar.Gallery(tmp_path / "gallery.db")
    gallery.enroll_many((str(k), first) for k, (first, _) in enumerate(pairs))
    gallery.enroll_many(strangers(dealer, range(size - 2 * len(pairs))))
    gallery.enroll_many((f"{k} again", second) for k, (_, second) in enumerate(pairs))
    found = {(one.first.identity, one.second.identity) for one in benchmark.pedantic(gallery.duplicates)}
    truth = {(str(k), f"{k} again") for k in range(len(pairs))}
    results.add(
        f"Double enrolments among {len(gallery):,} {kind}",
        duration(least(benchmark)),
        f"{len(found & truth)} of {len(truth)} found, and {len(found - truth)} others",
    )
