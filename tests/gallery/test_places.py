"""Compaction, and galleries in read-only folders, behind links and on other systems."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from random_minutiae import pair
from released import old_gallery
from summaries import SLOTS, packed_minutiae_of

from thenar import Gallery, Template, ThenarError

# Root may write anywhere, so it becomes another user once Thenar is loaded.
READ_ONLY = """
import os, sys, thenar, thenar.gallery.gallery
from thenar.gallery import cache
probe, parse, parsed = thenar.Template.load(sys.argv[2]), cache._parse, []
cache._parse = lambda contents: parsed.extend(contents) or parse(contents)
if not os.getuid():
    os.setuid(65534)
gallery = thenar.Gallery(sys.argv[1])
best = gallery.search(probe)[0]
print(best.identity, best.match, len(parsed), len(gallery.prints()), gallery.check(), sep=",")
"""


def search_read_only(files, probe):
    """The best identity, whether it matches, how many templates were packed, the prints and the problems."""
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders keep other users out
        folder = Path(name)
        probe.save(folder / "probe")
        for file in files:
            shutil.copy(file, folder)
        for file in folder.iterdir():
            file.chmod(0o444)
        folder.chmod(0o555)
        command = [sys.executable, "-c", READ_ONLY, folder / files[0].name, folder / "probe"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert not done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(("cache", "packed"), [("sound", 0), ("behind", 1), ("damaged", 8)])
def test_a_read_only_folder_packs_only_what_its_cache_lacks(gallery, people, tmp_path, cache, packed):
    file = tmp_path / "palms.db.cache"
    before = file.read_bytes()
    gallery.remove("person 0")
    gallery.enroll("new", people[10][0])
    if cache == "behind":
        file.write_bytes(before)
    elif cache == "damaged":
        file.write_bytes(file.read_bytes()[: SLOTS + 200] + b"damage" + file.read_bytes()[SLOTS + 206 :])
    assert search_read_only([gallery.path, file], people[10][1]) == f"new,True,{packed},10,[]"


def test_an_older_gallery_opens_whole_from_a_read_only_folder():
    assert search_read_only([old_gallery.FILE], old_gallery.PRINTS["case-1000"][1]) == "case-1000,True,8,8,[]"


def test_a_compaction_that_fails_keeps_the_cache(gallery, people, tmp_path):
    resource = pytest.importorskip("resource")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))  # as a full disk
    try:
        with pytest.raises(ThenarError, match="too large"):
            gallery.compact()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_damaged_gallery_is_not_compacted(gallery, tmp_path):
    with closing(sqlite3.connect(gallery.path)) as db:
        db.executescript("UPDATE vault SET template = substr(template, 1, 99) WHERE print = 2")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ThenarError, match="print 2"):
        gallery.compact()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_compaction_uses_no_temporary_folder(gallery, tmp_path):
    gallery.enroll("large", pair(99, 50)[0], "x" * 6_000_000)  # more than SQLite keeps in memory
    (shared := tmp_path / "shared").mkdir()
    os.utime(shared, ns=(0, 0))
    environment = os.environ | dict.fromkeys(["SQLITE_TMPDIR", "TMPDIR"], str(shared))
    program = "import sys, thenar; thenar.Gallery(sys.argv[1]).compact()"
    subprocess.run([sys.executable, "-c", program, gallery.path], env=environment, check=True, timeout=120)
    assert shared.stat().st_mtime_ns == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["palms.db", "palms.db.cache", "shared"]
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("palms.*")} == {0o600}


def test_removal_deletes_the_drafts_of_a_killed_compaction(gallery, tmp_path):
    for name in ("palms.db", "palms.db.cache"):
        shutil.copy(tmp_path / name, tmp_path / f".{name}.draft")
    gallery.remove("person 3")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["palms.db", "palms.db.cache"]


def test_a_linked_cache_stays_where_it_was_put(gallery, people, tmp_path):
    link, target = tmp_path / "palms.db.cache", tmp_path / "fast" / "cache"
    target.parent.mkdir()
    link.rename(target)
    link.symlink_to(target)
    gallery = Gallery(gallery.path)
    gallery.enroll("new", people[10][0])
    packed = packed_minutiae_of(people[3][0])
    assert packed in target.read_bytes()
    gallery.remove("person 3")
    assert packed not in target.read_bytes()
    gallery.compact()
    target.unlink()
    assert gallery.search(people[10][1])[0].identity == "new"
    assert link.is_symlink()
    assert target.exists()


def test_a_link_to_some_other_file_does_not_destroy_it(gallery, people, tmp_path):
    (tmp_path / "notes").write_text("notes " * 100)
    (tmp_path / "palms.db.cache").unlink()
    (tmp_path / "palms.db.cache").symlink_to("notes")
    gallery = Gallery(gallery.path)
    for action in (gallery.compact, lambda: gallery.search(people[0][1]), lambda: gallery.enroll("a", people[0][1])):
        with pytest.raises(ThenarError, match="which is no cache"):
            action()
    assert (tmp_path / "notes").read_text() == "notes " * 100


def test_a_unc_path_puts_no_host_in_the_uri(gallery):
    from thenar.gallery.connections import uri_of

    assert uri_of(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db?mode=rw"
    assert uri_of(PureWindowsPath(r"C:\prints\a#.db")) == "file:///C:/prints/a%23.db?mode=rw"
    with closing(sqlite3.connect(uri_of(PurePosixPath(f"/{gallery.path}")), uri=True)) as db:  # the same form
        assert db.execute("SELECT count(*) FROM prints").fetchone() == (10,)


def test_changes_are_flushed_as_macos_needs_and_in_the_sql_of_rhel_8(gallery, monkeypatch):
    statements, flushed, connect = [], [], sqlite3.connect

    class Watched(sqlite3.Connection):
        def close(self):
            if self.total_changes:
                flushed.append(self.execute("SELECT * FROM pragma_fullfsync, pragma_synchronous").fetchone())
            super().close()

    def watch(*arguments, **options):
        db = connect(*arguments, **options, factory=Watched)
        db.set_trace_callback(statements.append)
        return db

    monkeypatch.setattr(sqlite3, "connect", watch)
    gallery.enroll("new", Template.from_minutiae([(1, 2, 3)]))
    gallery.remove("new")
    assert flushed == [(1, 3)] * 2  # 3 is EXTRA, which also flushes the folder once the journal is deleted
    gallery.compact()
    newer = ("RETURNING", "VACUUM INTO", "sqlite_schema", "DROP COLUMN", "STRICT")  # than SQLite 3.26
    assert [statement for statement in statements if any(word in statement for word in newer)] == []


def test_a_gallery_that_another_program_held_in_write_ahead_mode_opens_from_a_read_only_folder(gallery, people):
    with closing(sqlite3.connect(gallery.path)) as idle:
        idle.execute("PRAGMA journal_mode = WAL")  # as it finds the file if it first reads during a bulk change
        idle.execute("SELECT count(*) FROM prints").fetchall()
        gallery.enroll_many((f"new {k}", pair(100 + k, 20)[0]) for k in range(70))
    files = [gallery.path, Path(f"{gallery.path}.cache")]
    assert search_read_only(files, people[3][1]) == "person 3,True,0,80,[]"


def test_a_search_with_a_full_disk_and_no_cache_summarises_in_memory(gallery, people, tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "palms.db.cache").unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        found = [handle.search(people[3][1])[0] for handle in (gallery, gallery, Gallery(gallery.path))]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(one.identity, one.match) for one in found] == [("person 3", True)] * 3
    gallery.enroll("new", people[10][0])
    assert [gallery.search(people[k][1])[0].match for k in (3, 10)] == [True, True]
