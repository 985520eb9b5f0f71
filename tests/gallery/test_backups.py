"""Copies of a gallery in use, and the write-ahead log of a bulk change."""

import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from crashes import print_of
from released import old_gallery

from thenar import DamageWarning, Gallery, ThenarError

MANY = [(f"new {k}", print_of(k)) for k in range(70)]  # a bulk change
ENROLLING = """
import itertools, sys, numpy, thenar
gallery, rng = thenar.Gallery(sys.argv[1]), numpy.random.default_rng(0)
for batch in itertools.count():
    size = 70 if batch % 2 else 1
    made = [thenar.Template.from_minutiae(rng.random((20, 3)) * (700, 700, 6)) for _ in range(size)]
    gallery.enroll_many((f"batch {batch} of {size}", one) for one in made)
    print(len(gallery), flush=True)
    if batch % 2:
        gallery.remove(f"batch {batch} of {size}")
        print(len(gallery), flush=True)
"""


def test_each_backup_of_a_gallery_that_is_changing_is_sound_and_has_whole_changes(gallery, people, tmp_path):
    with subprocess.Popen([sys.executable, "-c", ENROLLING, gallery.path], stdout=subprocess.PIPE) as writer:
        try:
            for number in range(12):
                writer.stdout.readline()
                gallery.backup(tmp_path / f"copy {number}")
        finally:
            writer.kill()
    assert not list(tmp_path.glob("copy *-*"))
    sizes = set()
    for path in tmp_path.glob("copy *"):
        assert path.stat().st_mode & 0o777 == 0o600
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        copy = Gallery(path)
        assert copy.check() == []
        assert copy.search(people[3][1])[0].identity == "person 3"
        names = [row.identity for row in copy.prints() if row.identity.startswith("batch")]
        assert all(names.count(name) == int(name.split()[-1]) for name in names)
        sizes.add(len(names))
    assert len(sizes) > 1


def test_the_command_backs_up_an_older_gallery_as_it_is(run, tmp_path):
    path = old_gallery.copy_to(tmp_path)
    assert run("gallery", "backup", path, "copy.db", "--json").json["prints"] == 8
    assert Gallery("copy.db").prints() == Gallery(path).prints()
    assert path.read_bytes() == old_gallery.FILE.read_bytes()


@pytest.mark.parametrize("name", ["palms.db", "palms.db.cache", "stray.db", "gone/copy.db"])
def test_a_backup_replaces_nothing_and_leaves_nothing_if_it_fails(gallery, tmp_path, name):
    (tmp_path / "stray.db-wal").write_bytes(b"left by a crash")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ThenarError, match=name):
        gallery.backup(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_backup_names_the_damage_that_it_copied(run, gallery):
    with closing(sqlite3.connect(gallery.path)) as db:
        db.executescript("UPDATE vault SET template = substr(template, 1, 99) WHERE print = 2")
    with pytest.warns(DamageWarning, match="print 2"):
        gallery.backup("first.db")
    done = run("gallery", "backup", gallery.path, "second.db")
    assert (done.status, "print 2" in done.err) == (2, True)


def test_no_write_overlaps_another_connections_checkpoint(gallery, monkeypatch):
    """That overlap is what loses a commit, in SQLite up to 3.51.2."""
    checkpointing, go_on, written = threading.Event(), threading.Event(), threading.Event()
    automatic = []
    connect = sqlite3.connect

    class Watched(sqlite3.Connection):
        def execute(self, statement, *values):
            if "wal_checkpoint" in statement and not checkpointing.is_set():
                checkpointing.set()
                assert go_on.wait(60)
            if statement.startswith("INSERT") and checkpointing.is_set():
                written.set()
                automatic.extend(super().execute("PRAGMA wal_autocheckpoint").fetchone())
            return super().execute(statement, *values)

    monkeypatch.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, **options, factory=Watched))
    with ThreadPoolExecutor(2) as pool:
        bulk = pool.submit(gallery.enroll_many, MANY)
        assert checkpointing.wait(60)
        single = pool.submit(gallery.enroll, "late", print_of(99))
        overlapped = written.wait(0.5)
        go_on.set()
        assert (overlapped, bulk.result(), bool(single.result())) == (False, 70, True)
    assert set(automatic) == {0}
    assert (len(gallery), gallery.check()) == (81, [])
