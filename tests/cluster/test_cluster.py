"""With real worker processes, on loopback."""

import itertools
import os
import shutil
import signal
import sqlite3
import threading
import time
from contextlib import closing

import numpy as np
import pytest
from PIL import Image
from random_minutiae import pair

from thenar import Gallery, Parameters, Pose, Template, ThenarError, extract
from thenar.cluster.tasks import run_on
from thenar.extraction.registration.registrar import REFERENCE_FILE, SHIPPED
from thenar.extraction.ridges.network import SHIPPED as SHIPPED_READER
from thenar.gallery.sharing import SharedPrints
from thenar.gallery.transaction import Transaction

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
        from thenar.cluster.holding import SHARDS

        return sum(len(shard.held()) for (address, _), shard in SHARDS.items() if address == dask_worker.address)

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
    monkeypatch.setattr(SharedPrints, "revision", None)  # nothing more may be sent
    assert not Gallery(local.path, client=client).search(people[1][1])[0].match


def test_a_client_lists_no_keys_while_prints_are_only_added(client, local, people, monkeypatch):
    Gallery(local.path, client=client).search(people[1][1])
    monkeypatch.setattr(Transaction, "all_keys", lambda _: pytest.fail("every key was read"))
    remote = Gallery(local.path, client=client)
    assert remote.search(people[1][1])[0].identity == "1"
    for name in ("new", "newer"):
        local.enroll(name, people[-1][0])
        assert name in [one.identity for one in remote.search(people[-1][1]) if one.match]


def test_a_print_that_one_client_sent_leaves_at_the_next_search_by_another(client, local, people):
    before = held(client)
    first, second = (Gallery(local.path, client=client, parameters=Parameters(n_r=n_r)) for n_r in (40, 50))
    first.search(people[1][1])
    local.enroll("new", people[-1][0])
    second.search(people[1][1])
    local.remove("new")
    first.search(people[1][1])
    assert held(client) - before == 799


def test_a_print_whose_key_is_corrupted_is_still_found(client, local, people):
    remote = Gallery(local.path, client=client)
    remote.search(people[1][1])
    with closing(sqlite3.connect(local.path)) as db, db:
        db.execute("UPDATE prints SET key = key + 1 WHERE print = 2")
    (found,) = remote.searches([people[1][1]])
    assert (found.candidates[0].identity, found.decision, len(found.damage)) == ("1", "match", 1)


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


def test_searches_carry_on_under_steady_enrolment_and_removal(client, local, people, monkeypatch):
    """Between any two steps of one search, the gallery changes and another client searches it."""
    remote, other = (Gallery(local.path, client=client) for _ in range(2))
    call, changes = remote._shards._call, itertools.count(100)
    turn = threading.Lock()

    def interrupted(*arguments):
        with turn:
            number = next(changes)
            local.enroll_many((f"new {number} {k}", people[200 + k][1]) for k in range(8))
            local.remove(str(number))
            assert other.search(people[2][1])[0].identity == "2"
        return call(*arguments)

    monkeypatch.setattr(remote._shards, "_call", interrupted)
    assert remote.search(people[1][1], 1) == local.search(people[1][1], 1)


def test_prints_enrolled_during_a_search_push_none_off_its_shortlist(client, local, people, monkeypatch):
    remote, probe = Gallery(local.path, client=client), people[1][1]
    expected, earlier = local.search(probe, 300), remote._shards._plan(listed=True)
    local.enroll_many((f"copy {k}", people[1][0]) for k in range(700))
    remote.search(probe)
    monkeypatch.setattr(remote._shards, "_plan", lambda listed=False: earlier)
    assert remote.search(probe, 300) == expected


def test_clients_with_other_settings_share_the_workers_and_removal_reaches_both(client, local, people, monkeypatch):
    before = held(client)
    remotes = [Gallery(local.path, client=client, parameters=Parameters(n_r=n_r)) for n_r in (40, 50)]
    found = [remote.search(people[1][1]) for remote in remotes]
    assert found[0] != found[1]
    with monkeypatch.context() as patched:
        patched.setattr(SharedPrints, "revision", None)  # nothing more may be sent
        assert [remote.search(people[1][1]) for remote in remotes] == found
    remotes[0].remove("1")
    assert held(client) - before == 798


def test_a_damaged_print_is_reported_and_the_rest_are_searched(client, local, run, people):
    with closing(sqlite3.connect(local.path)) as db, db:
        db.execute("UPDATE vault SET template = x'00' WHERE print = 5")
    people[1][1].save("probe.thenar")
    outcome = run("search", local.path, "probe.thenar", "--scheduler", client.scheduler.address)
    assert (outcome.status, "match: 1 " in outcome.out, "print 5" in outcome.err) == (2, True, True)


def test_workers_need_not_see_the_registration_folder(client, run, impressions):
    """The path is relative to a folder that the workers are not in."""
    shutil.copytree(SHIPPED, "mine")
    np.save(f"mine/{REFERENCE_FILE}", np.roll(np.load(SHIPPED / REFERENCE_FILE), 1, 0))
    Image.fromarray(impressions[0].image).save("palm.bmp", dpi=(500, 500))
    address = "--scheduler", client.scheduler.address
    assert run("extract", "palm.bmp", "-o", "out", "--registration", "mine", *address).err == ""
    assert Template.load("out/palm.thenar") == extract("palm.bmp", registration="mine") != extract("palm.bmp")


def test_workers_need_not_see_the_mask_or_the_ridge_reader(client, run, patch):
    shutil.copy(SHIPPED_READER, "mine.onnx")
    Image.fromarray(patch).save("a.png")
    Image.fromarray(np.tri(512, dtype=bool)).save("mask.png")
    options = "--mark", "--lean", "--region", "mask.png", "--reader", "mine.onnx"
    assert run("extract", "a.png", "-o", "out", *options, "--scheduler", client.scheduler.address).err == ""
    assert Template.load("out/a.thenar") == extract(
        "a.png", mark=True, lean=True, region="mask.png", reader="mine.onnx"
    )


def test_workers_hold_the_ridges_and_know_a_mark(client, tmp_path, templates, patch):
    probes = [extract(patch[150:350, 150:350]), extract(patch[150:350, 350:150:-1], mark=True)]
    local = Gallery(tmp_path / "g.db")
    local.enroll_many([("palm", templates[1]), ("lean", templates[1].lean()), ("mark", probes[1])])
    assert Gallery(local.path, client=client).search_many(probes) == local.search_many(probes)


def test_a_failure_that_dask_cannot_send_still_arrives(client):
    def endless():
        return endless()

    with pytest.raises(ThenarError, match="RecursionError"):
        run_on(client, endless)
