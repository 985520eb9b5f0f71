"""This Thenar in turns with the one under `--beside`, on the same synthetic prints, each in a process of its own."""

import json
import os
import pickle
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import thenar
from bench.common import galleries
from bench.common.galleries import palm_dealer, small_dealer, small_print
from bench.common.real_data import palm_pair
from bench.common.sketches import SEED, turned_fragment
from bench.timing.results import duration, in_turns, least, peak_of_searches, seconds_of
from thenar.synthesis import Palm
from thenar.training.forms import fragment, with_pose

PROBES, SMALL, LARGE = 4, 200, 10_000
ENROLLED = {"palm": "palms", "unposed palm": "palms", "fragment": "palms", "mark": "palms", "finger": "fingers"}
JOBS = [
    *(("compare", probes, references) for probes, references in ENROLLED.items()),  # mates
    *(("score_matrix", probes, references) for probes, references in ENROLLED.items()),  # strangers
    *(("search", probes, references, size) for probes, references in ENROLLED.items() for size in (SMALL, LARGE)),
    ("enroll", "palms", 50),
    ("enroll_many", "palms", 2000),
    ("extract",),
    ("command", "compare", "a.thenar", "b.thenar"),
]


def save(templates, path):
    path.write_bytes(pickle.dumps([template.to_bytes() for template in templates]))


@pytest.fixture(scope="module")
def other(pytestconfig):
    return pytestconfig.getoption("--beside") or pytest.skip("needs --beside")


@pytest.fixture(scope="module")
def inputs(other, shrink, tmp_path_factory):
    """The probes' mates come first among the enrolled prints. Those palms have ridges, and the strangers are lean."""
    folder, rng = tmp_path_factory.mktemp("inputs"), np.random.default_rng(SEED)
    palms = [Palm(SEED, index, "left") for index in range(PROBES)]
    firsts, seconds = ([thenar.extract(palm.impression(number).image) for palm in palms] for number in (1, 2))
    first_fingers, second_fingers = ([small_print(index, number) for index in range(PROBES)] for number in (1, 2))
    dealt = range(PROBES, LARGE // shrink)
    lists = {
        "palms": [*firsts, *map(palm_dealer().deal, dealt)],
        "fingers": [*first_fingers, *map(small_dealer().deal, dealt)],
        "palm": seconds,
        "unposed palm": [with_pose(palm, None) for palm in seconds],
        "fragment": [turned_fragment(palm, rng) for palm in seconds],
        "mark": [fragment(palm, 125, rng).as_mark() for palm in seconds],
        "finger": second_fingers,
    }
    for name, templates in lists.items():
        save(templates, folder / name)
    Image.fromarray(palms[0].impression(2).image).save(folder / "palm.png")
    firsts[0].save(folder / "a.thenar")
    seconds[0].save(folder / "b.thenar")
    return folder


@contextmanager
def running(installed, inputs, scratch):
    """A call that has the Thenar in the folder `installed` do a job."""
    command = [sys.executable, Path(__file__).with_name("jobs.py"), inputs, scratch]
    environment = os.environ | {"PYTHONPATH": str(installed.resolve())}
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert Path(process.stdout.readline()).parents[1] == installed.resolve(), f"{installed} holds no thenar"

        def do(job):
            print(json.dumps(job), file=process.stdin, flush=True)
            return [int(word) for word in process.stdout.readline().split()]

        yield do


@pytest.fixture(scope="module")
def both(other, inputs, tmp_path_factory):
    with (
        running(Path(thenar.__file__).parents[1], inputs, tmp_path_factory.mktemp("ours")) as ours,
        running(other, inputs, tmp_path_factory.mktemp("theirs")) as theirs,
    ):
        yield ours, theirs


@pytest.mark.benchmark(group="beside another")
@pytest.mark.parametrize("job", JOBS, ids=lambda job: "-".join(map(str, job)))
def test_beside(benchmark, both, job, results):
    ours, theirs = both
    (count, matches), (other_count, other_matches) = ours(job), theirs(job)
    assert count == other_count
    before = in_turns(benchmark, lambda: ours(job), lambda: theirs(job), rounds=7)
    results.add(
        ", ".join(map(str, job)),
        duration(least(benchmark) / count),
        f"{least(benchmark) / before:.2f} of the other's time; {matches} of {count} match, and there {other_matches}",
    )


def twin_of(path, theirs):
    """The same prints, in a gallery that the other Thenar has made."""
    twin = path.with_name(f"beside-{path.name}")
    theirs(("copy", str(path), str(twin)))
    return twin


def report(results, label, ours, theirs, most):
    """`most` is the share of 0.3.0's time that is aimed at."""
    share = np.median(ours) / np.median(theirs)
    measured = f"{duration(np.median(ours))}; mean {duration(np.mean(ours))}"
    relative = f"{share:.2f} of the other's {duration(np.median(theirs))}; of its mean, {sum(ours) / sum(theirs):.2f}"
    results.add(label, measured, relative, f"at most {most:.2f}", share <= most)


# The gallery, the probes and the target of each search among 100,000.
SEARCHES = {
    "A real disc as a mark": (galleries.ridged_gallery, lambda: galleries.discs(16, mark=True), 1 / 10),
    "A fragment": (galleries.ridged_gallery, lambda: galleries.fragments(16), 1 / 3),
    "Half a palm": (galleries.ridged_gallery, lambda: galleries.half_palms(8), 1 / 3),
    "A palm": (galleries.ridged_gallery, lambda: galleries.whole_palms(30), 1),
    "A real mark": (galleries.rolled_gallery, lambda: galleries.real_marks()[::3], 1 / 5),
    "A real finger": (galleries.rolled_gallery, lambda: galleries.real_fingers("held-out")[::60], 1),
}


@pytest.mark.long
@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [100_000], indirect=True)
@pytest.mark.parametrize("label", SEARCHES)
def test_large_search(both, inputs, folder, size, label, results):
    make_gallery, make_trials, most = SEARCHES[label]
    with make_gallery(folder, size) as gallery:
        paths = gallery.path, twin_of(gallery.path, both[1])
    save(probes := [probe for probe, _ in make_trials()], inputs / label)
    times = [
        [seconds_of(partial(do, ("search_in", str(path), label, number))) for do, path in zip(both, paths, strict=True)]
        for number in range(len(probes))
    ]
    report(results, f"{label} among {size:,}", *zip(*times[1:], strict=True), most)


@pytest.mark.long
@pytest.mark.parametrize("size", [100_000], indirect=True)
@pytest.mark.parametrize("verb", ["check", "list"])
def test_upkeep(both, folder, size, verb, results):
    with galleries.palm_gallery(folder, size) as gallery:
        jobs = [("command", "gallery", verb, str(path)) for path in (gallery.path, twin_of(gallery.path, both[1]))]
    times = [[seconds_of(partial(do, job)) for do, job in zip(both, jobs, strict=True)] for _ in range(2)]
    report(results, f"gallery {verb}, of {size:,}", *zip(*times[1:], strict=True), 1 / 4)


@pytest.mark.long
@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [100_000], indirect=True)
def test_memory_for_a_palm(both, other, folder, size, results, tmp_path):
    path = galleries.ridged_gallery(folder, size).path
    probes = [probe for probe, _ in galleries.whole_palms(20)]
    ours = peak_of_searches(path, probes, tmp_path)
    theirs = peak_of_searches(twin_of(path, both[1]), probes, tmp_path, installed=other)
    relative = f"{ours / theirs:.2f} of the other's"
    results.add(f"Memory for a palm among {size:,}", f"{ours / 1e6:,.0f} MB", relative, "at most 1", ours <= theirs)


@pytest.mark.usefixtures("real_data")
def test_two_real_palms(both, results):
    job = ("command", "compare", *map(str, palm_pair()))
    times = [[seconds_of(partial(do, job)) for do in both] for _ in range(6)]
    report(results, "thenar compare, on two real palms", *zip(*times[1:], strict=True), 2 / 3)
