"""Ten minutes of searches, beside every kind of request that could crash or stall the service. All is on loopback.

Run it under a cap on memory, as with `systemd-run --user --scope -p MemoryMax=4G pytest ...`.
"""

import itertools
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np
import pytest
from packing import blank_pages, pdf_of_strokes

from bench.common.galleries import MATES, palm_dealer, whole_palms
from bench.timing.results import duration, seconds_of
from thenar import _core

servers = pytest.importorskip("servers", reason="needs httpx")

CAP = 4 << 30  # bytes
SECONDS = 600
MOST_SLOWED = 5  # times a search's quiet median, at the 99th percentile


def megabytes(processes):
    """Less the mapped cache, which grows with the gallery."""
    sizes = [re.search(r"RssAnon:\s*(\d+)", (process / "status").read_text()) for process in processes]
    return sum(int(size[1]) for size in sizes if size) / 1e3


class Troubles:
    def __init__(self, server, client, path):
        self.server, self.client, self.path = server, client, path
        self.strokes = pdf_of_strokes(4_000_000), pdf_of_strokes(20_000_000)
        self.pages = blank_pages(10), blank_pages(4)  # over the limit, and just within it
        self.palms = [palm_dealer().deal(10**7 + number).to_bytes() for number in range(3)]

    def one_round(self):
        """It takes about half a minute, for which the slow uploads last."""
        with ExitStack() as slow:
            uploads = [self.upload(slow, "/v1/search", {"probe": b""}, length=10**6) for _ in range(32)]
            for trouble in (self.heavy_files, self.abandoned_pages, self.locked_enrolments, self.no_token):
                trouble()
                for upload in uploads:
                    with suppress(OSError):
                        upload.connection.send(b" ")
        servers.wait_until(lambda: not re.search(r"queued_requests [2-9]", self.client.get("/metrics").text))

    def upload(self, stack, path, files, **options):
        return stack.enter_context(servers.uploading(self.server, path, files, **options))

    def heavy_files(self):
        for content in self.strokes:
            assert self.client.post("/v1/inspect", files={"print": content}).status_code == 413

    def abandoned_pages(self):
        with ExitStack() as clients:
            for content in self.pages * 3:
                self.upload(clients, "/v1/search?one_person=1", {"probe": content}, held_back=0)
            time.sleep(15)

    def locked_enrolments(self):
        with ExitStack() as clients:
            with closing(sqlite3.connect(self.path, 60, isolation_level=None)) as db:
                db.execute("BEGIN IMMEDIATE")
                waiting = [
                    self.upload(clients, f"/v1/identities/late-{number}/prints", {"print": palm}, held_back=0)
                    for number, palm in enumerate(self.palms)
                ]
                time.sleep(8)
            assert [finish() for finish in waiting] == ["HTTP/1.1 200 OK"] * len(waiting)

    def no_token(self):
        with self.server.client(None) as stranger:
            for _ in range(500):
                assert stranger.get("/v1/identities/" + "é" * 1000).status_code == 401


@pytest.mark.long
@pytest.mark.parametrize("size", [10_000], indirect=True)
def test_endurance(copy_of_palms, size, shrink, results):
    if _core.available_memory() > CAP:
        pytest.skip("needs a cap of 4 GiB on its memory")
    path = copy_of_palms.path
    probes = itertools.cycle([(probe.to_bytes(), mate) for probe, mate in whole_palms(MATES - 1)])

    def search():
        probe, mate = next(probes)
        assert client.post("/v1/search", files={"probe": probe}).json()["verdict"] == f"match: {mate}"

    def make_trouble():
        memory, end = [], time.monotonic() + SECONDS / shrink
        while time.monotonic() < end:
            troubles.one_round()
            memory.append(megabytes([Path(f"/proc/{server.process.pid}"), *server.workers()]))
        return memory

    with (
        servers.serving(path.parent, command=("serve", path.name)) as server,
        server.client() as client,
        server.client() as other,
        ThreadPoolExecutor(1) as pool,
    ):
        troubles = Troubles(server, other, path)
        quiet = np.median([seconds_of(search) for _ in range(MATES)])
        troubling, times = pool.submit(make_trouble), []
        while not troubling.done():
            times.append(seconds_of(search))
        memory = troubling.result()
        assert (server.process.poll(), server.errors) == (None, "")
    slowed = np.percentile(times, 99) / quiet
    fifths = ", ".join(f"{some.max():.0f}" for some in np.array_split(memory, min(len(memory), 5)))
    results.add(
        f"{len(times):,} searches among {size:,} palms, beside trouble",
        f"{duration(quiet)} when quiet",
        f"{slowed:.1f} times that at the 99th percentile, and {max(times) / quiet:.0f} at worst; "
        f"at most {fifths} MB, fifth by fifth",
        f"at most {MOST_SLOWED}",
        slowed <= MOST_SLOWED,
    )
