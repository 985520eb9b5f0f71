"""A search goes on beside other work. Each test stops that work half way, and searches meanwhile."""

import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from crashes import print_of

from thenar import Gallery
from thenar.gallery import compaction
from thenar.gallery.cache import Cache
from thenar.gallery.cache_file import CacheFile
from thenar.gallery.transaction import Transaction

WAIT = 60  # seconds; only a failing test waits so long
MANY = [(f"new {k}", print_of(k), "x" * 100_000) for k in range(70)]  # more than SQLite keeps in memory


@contextmanager
def stopped_after(monkeypatch, owner, name, work):
    """Runs `work` in a thread, which stays just after its first call of `owner.name` until the block ends."""
    inside, go_on, original = threading.Event(), threading.Event(), getattr(owner, name)

    def stopping(*arguments):
        result = original(*arguments)
        if not inside.is_set():
            inside.set()
            assert go_on.wait(WAIT)
        return result

    monkeypatch.setattr(owner, name, stopping)
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(work)
        assert inside.wait(WAIT)
        try:
            yield
        finally:
            go_on.set()
        done.result()


def journal_mode(gallery):
    with closing(sqlite3.connect(gallery.path)) as db:
        return db.execute("PRAGMA journal_mode").fetchone()[0]


@pytest.mark.parametrize("work", ["search", "enrol", "check", "compact"])
def test_a_search_does_not_wait_for(gallery, people, monkeypatch, tmp_path, work):
    stops = {
        "search": (Transaction, "unchecked_template", lambda: gallery.search(people[1][1])),
        "enrol": (CacheFile, "add", lambda: gallery.enroll_many(MANY)),
        "check": (CacheFile, "erase_all_but", gallery.check),
        "compact": (CacheFile, "add", gallery.compact),
    }
    with stopped_after(monkeypatch, *stops[work]):
        for handle in (gallery, Gallery(gallery.path)):
            assert handle.search(people[3][1])[0].identity == "person 3"
            assert not handle.search(print_of(5))[0].match
    assert gallery.search(print_of(5))[0].match == (work == "enrol")
    assert journal_mode(gallery) == "delete"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["palms.db", "palms.db.cache"]


def test_a_search_goes_on_while_a_compaction_copies_back(gallery, people, monkeypatch):
    gallery.enroll_many(MANY)
    calls, seen = [], compaction._commits_seen

    def searching(db):
        calls.append(Gallery(gallery.path).search(people[3][1])[0].identity)
        return seen(db)

    monkeypatch.setattr(compaction, "_commits_seen", searching)
    gallery.compact()
    assert len(calls) > 1
    assert set(calls) == {"person 3"}


def test_an_enrolment_between_the_two_copies_of_a_compaction_is_kept(gallery, monkeypatch):
    back_up = compaction._back_up

    def overtaken(copy, db, *rest):
        if len(gallery) == 10:
            db.execute("ROLLBACK")
            monkeypatch.setattr("thenar.gallery.journals.LEAVING", 0.01)
            gallery.enroll("between", print_of(1))
            db.execute("BEGIN IMMEDIATE")
        back_up(copy, db, *rest)

    monkeypatch.setattr(compaction, "_back_up", overtaken)
    gallery.compact()
    assert (len(gallery.prints("between")), gallery.check(), journal_mode(gallery)) == (1, [], "delete")


def test_after_an_enrolment_a_search_reads_only_the_new_keys(gallery, people, monkeypatch):
    gallery.search(people[0][1])
    Gallery(gallery.path).enroll("new", people[10][0])
    monkeypatch.setattr(Transaction, "all_keys", lambda _: pytest.fail("every key was read"))
    assert gallery.search(people[10][1])[0].identity == "new"


def test_a_removal_and_an_enrolment_that_leave_the_count_alike_are_both_seen(gallery, people):
    gallery.search(people[0][1])
    other = Gallery(gallery.path)
    other.remove("person 2")
    other.enroll("new", people[10][0])
    assert [gallery.search(people[k][1])[0].match for k in (2, 10)] == [False, True]


def test_a_restored_print_is_found_although_the_count_and_the_last_print_are_alike(gallery, people, tmp_path):
    gallery.backup(tmp_path / "copy.db")
    Gallery(gallery.path).remove("person 0")
    gallery.search(people[0][1])
    shutil.copy(tmp_path / "copy.db", gallery.path)
    Gallery(gallery.path).remove("person 1")
    assert [gallery.search(people[k][1])[0].match for k in (0, 1)] == [True, False]


def test_a_print_that_is_renamed_during_a_search_is_found(gallery, people, monkeypatch):
    found = []
    with stopped_after(monkeypatch, Cache, "_fetch_unchecked", lambda: found.extend(gallery.search(people[1][1]))):
        Gallery(gallery.path).rename("person 1", "renamed")
    assert (found[0].identity, found[0].match) == ("renamed", True)


def test_an_interrupted_search_leaves_no_gap_for_one_that_is_under_way(gallery, people, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    found = []
    probes = [people[0][1], people[1][1]]
    with stopped_after(monkeypatch, Cache, "_fetch_unchecked", lambda: found.extend(gallery.search_many(probes))):
        gallery._cache.file.path.unlink()
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(Cache, "_state_at", interrupt)
            gallery.search(people[2][1])
    assert [candidates[0].match for candidates in found] == [True, True]


KILLED = """
import os, sys, numpy, thenar, thenar.gallery.cache_file as file
add = file.CacheFile.add
file.CacheFile.add = lambda *arguments: (add(*arguments), os._exit(9))
rng = numpy.random.default_rng(0)
prints = [thenar.Template.from_minutiae(rng.random((99, 3)) * (700, 700, 6)) for _ in range(70)]
thenar.Gallery(sys.argv[1]).enroll_many((f"uncommitted {k}", one, "x" * 100_000) for k, one in enumerate(prints))
"""


def test_a_killed_bulk_enrolment_leaves_none_of_its_prints_and_the_next_change_ends_its_log(gallery, people, tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, gallery.path], timeout=120).returncode == 9
    assert gallery.search(people[3][1])[0].identity == "person 3"
    gallery.enroll("later", people[10][0])
    assert gallery.search(people[10][1])[0].identity == "later"
    gallery.remove("person 3")
    assert (len(gallery), gallery.check(), journal_mode(gallery)) == (10, [], "delete")
    assert not any(b"uncommitted" in path.read_bytes() for path in tmp_path.iterdir())
