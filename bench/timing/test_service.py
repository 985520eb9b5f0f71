"""The service under load, in turns with the library. Its clients are on loopback, and share its cores."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import thenar
from bench.common.galleries import MATES, palm_dealer, whole_palms
from bench.timing.results import in_turns, least
from thenar.base.parallel import threads

serving = pytest.importorskip("servers", reason="needs httpx").serving

CLIENTS, ENROLS_EVERY = 16, 5
REQUESTS = 400  # in a turn


def megabytes(pid):
    """Less the mapped cache, which grows with the gallery."""
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1e3


@pytest.mark.long
@pytest.mark.parametrize("size", [10_000, 100_000], indirect=True)
def test_load(benchmark, copy_of_palms, size, shrink, results):
    gallery, count = copy_of_palms, REQUESTS // shrink
    probes = [probe.to_bytes() for probe, _ in whole_palms(MATES - 1)]  # a few would have their shortlists in memory
    numbers, dealer, memory = itertools.count(len(gallery)), palm_dealer(), []

    def request(number):
        """The identity to enrol, or None, and the template's bytes."""
        if number % ENROLS_EVERY:
            return None, probes[number % len(probes)]
        return f"new {number}", dealer.deal(number).to_bytes()

    def by_library(identity, content):
        template = thenar.Template.from_bytes(content)
        if identity:
            gallery.enroll(identity, template)
        else:
            assert len(gallery.search(template, workers=1)[0].points)  # which the service's answer has too

    def by_service(identity, content):
        path, field = (f"/v1/identities/{identity}/prints", "print") if identity else ("/v1/search", "probe")
        client.post(path, files={field: content}).raise_for_status()

    def turn(answer, at_once):
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(lambda number: answer(*request(number)), itertools.islice(numbers, count)))
        memory.append(megabytes(server.process.pid))

    with serving(gallery.path.parent, command=("serve", gallery.path.name)) as server, server.client() as client:
        library = in_turns(
            benchmark, lambda: turn(by_service, CLIENTS), lambda: turn(by_library, threads(-1) + 1), rounds=4
        )
    results.add(
        f"The service, with {size:,} palms",
        f"{count / least(benchmark):.1f} requests a second",
        f"{library / least(benchmark):.0%} of the library's rate; {memory[2]:.0f} to {memory[-1]:.0f} MB once warm",
        "at least 85%",
        library / least(benchmark) >= 0.85,
    )
