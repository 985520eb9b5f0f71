"""With real worker processes, on loopback."""

import os
import signal
import time

import pytest
from constellations import pair
from PIL import Image

from thenar import Gallery, Pose, Template, ThenarError, extract
from thenar.cluster import shards

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")


def start(workers, **options):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=50,
        **options,
    )


@pytest.fixture(scope="module")
def client():
    with start(2) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def people():
    pose = Pose("left", 0, (-400, -400))  # the first stage takes these for palms, and passes the small ones unjudged
    return [pair(seed, 240 if seed % 50 else 40, pose) for seed in range(800)]


@pytest.fixture
def local(tmp_path, people):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll_many((str(k), first) for k, (first, _) in enumerate(people[:-1]))
    return gallery


def held(client):
    def count(dask_worker):
        from thenar.cluster.shards import _SHARDS

        return sum(
            len(shard.index.ids()) for (address, _), (_, shard) in _SHARDS.items() if address == dask_worker.address
        )

    return sum(client.run(count).values())


@pytest.mark.parametrize("exhaustive", [False, True])
def test_results_equal_one_machines(client, local, people, exhaustive):
    probes = [people[k][1] for k in (0, 1, 2, 50, 799)]
    remote = Gallery(local.path, client=client).search_many(probes, 300, exhaustive=exhaustive)
    assert remote == local.search_many(probes, 300, exhaustive=exhaustive)
    assert [found[0].match for found in remote] == [True, True, True, True, False]


def test_shards_stay_on_the_workers_and_follow_changes(client, local, people, monkeypatch):
    before = held(client)
    remote = Gallery(local.path, client=client)
    remote.search(people[1][1])
    local.enroll("new", people[-1][0])
    assert remote.search(people[-1][1])[0].identity == "new"
    remote.remove("1")
    assert held(client) - before == 799
    monkeypatch.setattr(shards.Shards, "_fill", None)  # nothing more may be sent
    assert not Gallery(local.path, client=client).search(people[1][1])[0].match


def test_commands_run_on_the_cluster(client, run, patch, people, tmp_path):
    address = "--scheduler", client.scheduler.address
    Image.fromarray(patch).save(tmp_path / "patch.png")
    Image.new("L", (300, 300)).save(tmp_path / "blank.png")
    before = len(client.get_task_stream())
    assert "blank.png: no ridges" in run("extract", "patch.png", "blank.png", "-o", "out", *address).err
    assert Template.load(tmp_path / "out" / "patch.thenar") == extract(patch)
    assert run("enroll", "g.db", "patch.png", *address).status == 0
    assert run("search", "g.db", "patch.png", *address).status == 0

    (tmp_path / "set").mkdir()
    for k, prints in enumerate(people[:70]):
        for n, template in enumerate(prints):
            template.save(tmp_path / "set" / f"{k}_{n}.thenar")
    run("evaluate", "set", "--scores", "here")
    run("evaluate", "set", "--scores", "there", *address)
    for name in ("genuine.txt", "impostor.txt"):
        assert (tmp_path / "here" / name).read_text() == (tmp_path / "there" / name).read_text()
    assert len(client.get_task_stream()) > before


def test_a_lost_worker_never_gives_a_partial_answer(local, people):
    probes = [second for _, second in people[1:9]]
    expected = local.search_many(probes)
    with start(2, security=True, protocol="tls://") as cluster, distributed.Client(cluster) as client:
        remote = Gallery(local.path, client=client)
        assert remote.search_many(probes) == expected
        os.kill(next(iter(client.run(os.getpid).values())), signal.SIGKILL)
        assert remote.search_many(probes) == expected
        cluster.scale(0)
        while client.nthreads():
            time.sleep(0.1)
        with pytest.raises(ThenarError, match="no workers"):
            remote.search(probes[0])
