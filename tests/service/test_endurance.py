"""No upload, lock or slow client stops the searches, or keeps the service from stopping."""

import os
import platform
import re
import signal
import sqlite3
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from packing import blank_pages, pdf_of_strokes
from random_minutiae import pair
from servers import serving, uploading, wait_until, wait_until_queued

from thenar import Gallery, LimitError, list_prints
from thenar.formats.images import encode_png

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and signals")

SHORT_WAITS = """
from thenar.service import bodies, running
bodies.LEEWAY = running.GRACE = 1
"""
SMALL_MEMORY = "import thenar._core; thenar._core.available_memory = lambda: 1200 << 20"
GAPS_OF_300_MB = """
from thenar.service import running
running.TRIM_EVERY = 0.1
kept = [b"x" * (50_000 + number) for number in range(6000)][::-50]
"""


def finds_ann(client, probe):
    return client.post("/v1/search", files={"probe": probe}).json()["candidates"][0]["identity"] == "ann"


@contextmanager
def locked(folder):
    with closing(sqlite3.connect(folder / "g.db", isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


def at_work(server):
    """The workers that hold a large image."""
    with suppress(OSError):  # one has just ended
        return [worker for worker in server.workers() if int((worker / "statm").read_text().split()[1]) > 60_000]


def test_files_that_ask_too_much_are_refused_by_the_service_the_library_and_the_command(client, probe, run, tmp_path):
    for content, limit in ((pdf_of_strokes(4_000_000), "1,000,000 operators"), (blank_pages(5), "400 megapixels")):
        answer = client.post("/v1/search?one_person=1", files={"probe": content})
        assert (answer.status_code, limit in answer.json()["error"]["message"]) == (413, True)
        with pytest.raises(LimitError, match=limit):
            list_prints(content)
    assert client.post("/v1/search", files=[("probe", blank_pages(1))] * 5).status_code == 413
    assert finds_ann(client, probe)

    Gallery(tmp_path / "g.db").create()
    for number in range(5):
        (tmp_path / f"{number}.tif").write_bytes(blank_pages(1))
    assert "400 megapixels" in run("search", tmp_path / "g.db", *tmp_path.glob("*.tif"), "--one-person").err


def test_work_stops_with_its_client_and_searches_go_on_meanwhile(server, client, probe, patch):
    with ExitStack() as clients:
        for _ in range(3):
            clients.enter_context(uploading(server, "/v1/search?one_person=1", {"probe": blank_pages(4)}, held_back=0))
        wait_until_queued(client, 3)
        busy = wait_until(lambda: at_work(server))
        assert finds_ann(client, probe)
        assert client.post("/v1/search", files={"probe": encode_png(patch)}).status_code == 200
        wait_until_queued(client, 3)
    wait_until_queued(client, 0)
    assert not any(worker.exists() for worker in busy)
    assert [line["status"] for line in server.audit_log() if line["action"] == "search"][-3:] == [408] * 3


def test_a_worker_that_dies_costs_only_its_request(server, client, patch):
    with uploading(server, "/v1/extract", {"print": blank_pages(1)}, held_back=0) as finish:
        for worker in wait_until(lambda: at_work(server)):
            os.kill(int(worker.name), signal.SIGABRT)
        assert finish().startswith("HTTP/1.1 413")
    assert client.post("/v1/extract", files={"print": encode_png(patch)}).status_code == 200


def test_a_worker_has_a_limit_on_its_time(tmp_path):
    with serving(tmp_path, "--time-limit", 1) as server, server.client() as client:
        answer = client.post("/v1/search?one_person=1", files={"probe": blank_pages(4)})
        assert (answer.status_code, "limit of 1 seconds" in answer.json()["error"]["message"]) == (413, True)
        assert server.workers() == []


def test_the_machines_memory_bounds_a_workers_and_an_uploads(tmp_path, patch):
    with serving(tmp_path, first=SMALL_MEMORY) as server, server.client() as client:
        error = client.post("/v1/extract?ppi=500", files={"print": blank_pages(1)}).json()["error"]
        assert error["kind"] in ("out_of_memory", "over_limit")
        assert client.post("/v1/extract", files={"print": encode_png(patch)}).status_code == 200
        with uploading(server, "/v1/extract", {"print": b""}, length=200 << 20) as finish:
            assert finish().startswith("HTTP/1.1 413")


def test_searches_go_on_while_enrolments_wait_for_a_lock(tmp_path, probe, patch):
    Gallery(tmp_path / "g.db").enroll("ann", pair(0, 80)[0])
    with serving(tmp_path, "--queue", 3) as server, server.client() as client, ExitStack() as clients:
        with locked(tmp_path):
            enrolments = [
                clients.enter_context(uploading(server, f"/v1/identities/{k}/prints", {"print": content}, held_back=0))
                for k, content in enumerate(pair(seed, 80)[0].to_bytes() for seed in (1, 2, 3))
            ]
            wait_until_queued(client, 3)
            assert finds_ann(client, probe)
            assert client.post("/v1/search", files={"probe": encode_png(patch)}).status_code == 200
            refused = client.post("/v1/identities/eve/prints", files={"print": probe})
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            enrolments.pop().connection.close()
            wait_until_queued(client, 2)
        assert [finish() for finish in enrolments] == ["HTTP/1.1 200 OK"] * 2
    assert [row.identity for row in sorted(Gallery(tmp_path / "g.db").prints(), key=lambda row: row.identity)] == [
        "0",
        "1",
        "ann",
    ]


def test_slow_uploads_hold_no_place_and_meet_a_deadline(tmp_path, probe):
    Gallery(tmp_path / "g.db").enroll("ann", pair(0, 80)[0])
    with serving(tmp_path, first=SHORT_WAITS) as server, server.client() as client, ExitStack() as clients:
        slow = [clients.enter_context(uploading(server, "/v1/search", {"probe": probe}, 10**6)) for _ in range(32)]
        assert finds_ann(client, probe)

        def trickle():
            for finish in slow:
                with suppress(OSError):
                    finish.connection.send(b" ")
            return sum(line["status"] == 408 for line in server.audit_log()) == len(slow)

        wait_until(trickle)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc's allocator needs it")
def test_memory_that_was_freed_goes_back_to_the_system(tmp_path):
    with serving(tmp_path, first=GAPS_OF_300_MB) as server:
        status = Path(f"/proc/{server.process.pid}/status")
        wait_until(lambda: int(re.search(r"RssAnon:\s*(\d+) kB", status.read_text())[1]) < 200_000)


def test_sigterm_finishes_what_is_running_and_waits_for_nothing_for_ever(tmp_path, probe):
    with serving(tmp_path) as server, server.client() as client:
        with uploading(server, "/v1/identities/ann/prints", {"print": probe}) as finish:
            client.get("/healthz")
            server.process.send_signal(signal.SIGTERM)
            with pytest.raises(httpx.TransportError):
                while True:
                    client.get("/healthz")
            assert finish() == "HTTP/1.1 200 OK"
        assert server.process.wait(60) == 0

    with (
        serving(tmp_path, first=SHORT_WAITS) as server,
        server.client() as client,
        locked(tmp_path),
        uploading(server, "/v1/identities/bob/prints", {"print": probe}, held_back=0),
        uploading(server, "/v1/search?one_person=1", {"probe": blank_pages(4)}, held_back=0),
    ):
        wait_until_queued(client, 2)
        workers = wait_until(lambda: at_work(server))
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(60) == 0
        assert not any(worker.exists() for worker in workers)
        assert "Traceback" not in server.errors
    assert [row.identity for row in Gallery(tmp_path / "g.db").prints()] == ["ann"]
