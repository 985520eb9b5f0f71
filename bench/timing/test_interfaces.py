"""Each kind of search through each interface, against the core's time, which is that of the C interface."""

import ctypes
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import thenar
from bench.common import galleries
from bench.timing.results import duration, seconds_of
from bench.timing.yardsticks import build, pointer
from thenar.matching.search import Request

serving = pytest.importorskip("servers", reason="needs httpx").serving

PROBES = 24  # of each kind
WARMING = 4  # the first so many are not timed, since they map the cache
MOST_ADDED = 0.2  # of the core's time, among 100,000
PACKAGE = Path(thenar.__file__).parent


def timed(search, probes):
    """The mean time of the timed probes, and their best scores."""
    for probe in probes[:WARMING]:
        search(probe)
    start = time.perf_counter()
    scores = [np.float32(search(probe)) for probe in probes[WARMING:]]
    return (time.perf_counter() - start) / len(scores), scores


def address(content):
    return ctypes.cast(content, ctypes.c_void_p).value


@contextmanager
def in_c(gallery, probes):
    link = [f"-I{PACKAGE / 'include'}", f"-L{PACKAGE / 'lib'}", f"-Wl,--no-as-needed,-rpath,{PACKAGE / 'lib'}"]
    library = build("search.c", [*link, "-lthenar"])
    library.open_index.restype, library.search.restype = ctypes.c_void_p, ctypes.c_float
    cache, contents = thenar.Gallery(gallery.path)._cache, {}

    def fetch(keys):
        contents.update(zip(keys, cache.fetch(keys), strict=True))
        return [contents[key] for key in keys]

    def note_the_shortlists(state):
        for probe in probes:
            Request(10).run(state.core, probe, len(gallery), 0, fetch)
        return np.sort(state.core.ids())

    keys = cache.with_index(note_the_shortlists, 1)
    stored = np.array([(key, address(content), len(content)) for key, content in sorted(contents.items())], np.uint64)
    index = ctypes.c_void_p(library.open_index(os.fsencode(cache.file.path), pointer(keys), ctypes.c_size_t(len(keys))))

    def search(probe):
        content = probe.to_bytes()
        return library.search(
            index, content, ctypes.c_size_t(len(content)), pointer(stored), ctypes.c_size_t(len(stored))
        )

    yield search
    library.thenar_index_free(index)


def in_python(gallery):
    return lambda probe: gallery.search(thenar.Template.from_bytes(probe.to_bytes()))[0].score


def over_http(http):
    return lambda probe: http.post("/v1/search", files={"probe": probe.to_bytes()}).json()["candidates"][0]["score"]


def by_command(path, probes, folder):
    """Its start-up is taken off, as the time of a run with the warming probes alone."""
    files = [folder / f"{number}.thenar" for number in range(len(probes))]
    for probe, file in zip(probes, files, strict=True):
        probe.save(file)
    outputs = []

    def run(some):
        words = [sys.executable, "-m", "thenar", "search", path, *some, "--json"]
        return seconds_of(lambda: outputs.append(subprocess.run(words, capture_output=True).stdout))

    alone, together = min(run(files[:WARMING]) for _ in range(2)), run(files)
    searches = json.loads(outputs[-1])["searches"][WARMING:]
    scores = [np.float32(search["candidates"][0]["score"]) for search in searches]
    return (together - alone) / len(scores), scores


def palms_and_probes(folder, size):
    trials = {
        "A palm": galleries.whole_palms(PROBES),
        "Half a palm": galleries.half_palms(PROBES),
        "A fragment": galleries.fragments(PROBES),
        "A real disc as a mark": galleries.discs(2 * PROBES, mark=True)[:PROBES],
    }
    return galleries.ridged_gallery(folder, size), trials


def fingers_and_probes(folder, size):
    gallery, marks = galleries.rolled_gallery(folder, size), galleries.real_marks()
    fingers = galleries.real_fingers("held-out")
    trials = {"A real mark": marks, "A real finger": fingers}
    return gallery, {kind: galleries.spread_over(some, PROBES) for kind, some in trials.items()}


@pytest.mark.long
@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize("size", [1000, 100_000], indirect=True)
@pytest.mark.parametrize("make", [palms_and_probes, fingers_and_probes])
def test_interfaces(make, size, folder, client, tmp_path, results):
    gallery, trials = make(folder, size)
    kinds = {label: [probe for probe, _ in some] for label, some in trials.items()}
    clustered = thenar.Gallery(gallery.path, client=client)
    with (
        serving(tmp_path, "--audit-log", "audit", command=("serve", gallery.path)) as server,
        server.client() as http,
        in_c(gallery, [probe for probes in kinds.values() for probe in probes]) as core,
    ):
        searches = {"Python": in_python(gallery), "HTTP": over_http(http), "Dask": in_python(clustered)}
        for label, probes in kinds.items():
            own, expected = timed(core, probes)
            others = {name: timed(search, probes) for name, search in searches.items()}
            others["the command"] = by_command(gallery.path, probes, tmp_path)
            assert all(scores == expected for _, scores in others.values())
            ratios = {name: seconds / own for name, (seconds, _) in others.items()}
            results.add(
                f"{label} among {size:,}, in C",
                duration(own),
                "; ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items()),
                f"at most {1 + MOST_ADDED}" if size > 1000 else "",
                max(ratios.values()) <= 1 + MOST_ADDED,
            )
