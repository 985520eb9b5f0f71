"""Each test has a cluster of one worker process, on loopback."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from PIL import Image
from random_minutiae import pair

from thenar import Gallery, ThenarError

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

# Workers run this as they start, so that an image's name decides how its extraction goes wrong.
MISHAPS = """
import os
from dataclasses import replace
from thenar.extraction import inputs

def unlucky(self, entry, decode=inputs.ReadOptions.decode):
    if "fatal" in entry.name:
        os._exit(9)
    if "huge" in entry.name:
        entry = replace(entry, record=replace(entry.record, pixels=lambda: bytearray(2**60)))
    return decode(self, entry)

inputs.ReadOptions.decode = unlucky
"""
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}


@contextmanager
def restarting_worker():
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            preload=[MISHAPS],
            scheduler_kwargs={"allowed_failures": 0},  # each restart takes seconds
            **LOOPBACK,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def lone_worker():
    """A client and its worker, which nothing restarts."""
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as cluster, distributed.Client(cluster) as client:
        options = ["--no-nanny", "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, *options, "--preload", MISHAPS]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as worker:
            try:
                client.wait_for_workers(1, timeout=120)
                yield client, worker
            finally:
                worker.kill()


@pytest.fixture
def gallery(tmp_path):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll("a", pair(1, 60)[0])
    return gallery


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("thenar.cluster.watch.RESTART_PATIENCE", 2)
    monkeypatch.setattr("thenar.cluster.watch.PAUSE_PATIENCE", 1)


def test_a_search_ends_when_the_last_worker_dies(lone_worker, gallery, run, patch, impatient):
    client, _ = lone_worker
    Image.fromarray(patch).save("fatal.png")
    outcome = run("search", gallery.path, "fatal.png", "--scheduler", client.scheduler.address)
    assert (outcome.status, outcome.out) == (2, "")
    assert "fatal.png: the cluster has no workers" in outcome.err


def test_a_search_ends_when_a_frozen_worker_is_given_up(lone_worker, gallery, impatient):
    client, worker = lone_worker
    remote = Gallery(gallery.path, client=client)
    assert remote.search(pair(1, 60)[1])[0].match
    os.kill(worker.pid, signal.SIGSTOP)

    def give_up_soon(dask_scheduler):  # as the scheduler does once heartbeats stop
        (address,) = dask_scheduler.workers
        dask_scheduler.loop.call_later(1, dask_scheduler.remove_worker, address, stimulus_id="frozen")

    client.run_on_scheduler(give_up_soon)
    with pytest.raises(ThenarError, match="no workers"):
        remote.search(pair(1, 60)[1])


def test_an_extraction_ends_when_every_worker_stays_paused(lone_worker, run, patch, impatient):
    client, _ = lone_worker

    def fill_memory(dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = 1e-9

    client.run(fill_memory)
    while client.sync(client.scheduler.ncores_running):
        time.sleep(0.1)
    Image.fromarray(patch).save("patch.png")
    assert (
        "paused for lack of memory" in run("enroll", "g.db", "patch.png", "--scheduler", client.scheduler.address).err
    )


def test_an_image_that_exhausts_or_kills_a_worker_fails_alone(run, patch, monkeypatch):
    monkeypatch.setattr("thenar.cluster.watch.RESTART_PATIENCE", 120)  # the machine may be busy
    names = ["fatal.png", "beside.png", "huge.png", "after.png"]
    for name in names:
        Image.fromarray(patch).save(name)
    with restarting_worker() as client:
        result = run("enroll", "g.db", *names, "--json", "--scheduler", client.scheduler.address).json
    assert sorted(row.identity for row in Gallery("g.db").prints()) == ["after", "beside"]
    fatal, huge = result["failures"]
    assert fatal.startswith("fatal.png: each worker that tried it died")
    assert huge.startswith("huge.png: there is not enough memory")
