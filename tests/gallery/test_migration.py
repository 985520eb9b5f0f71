"""A gallery that Thenar 0.2.0 wrote."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from released import answers, old_gallery

from thenar import Gallery
from thenar.gallery import schema

HELD = {identity: prints for identity, prints in old_gallery.PRINTS.items() if identity != "erased"}

KILLED = """
import os, sqlite3, sys, thenar
connect, left = sqlite3.connect, [int(sys.argv[2])]
def count(statement):
    left[0] -= statement.startswith(("CREATE", "INSERT", "UPDATE", "PRAGMA user_version =", "COMMIT"))
    if not left[0]:
        os._exit(9)
def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.execute("PRAGMA cache_size = 1")  # so that changes reach the file before the commit
    db.set_trace_callback(count)
    return db
sqlite3.connect = traced
thenar.Gallery(sys.argv[1]).upgrade()
"""


@pytest.fixture
def old(tmp_path):
    return Gallery(old_gallery.copy_to(tmp_path))


def version(gallery):
    with closing(sqlite3.connect(gallery.path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def assert_whole(gallery):
    rows = gallery.prints()
    assert [(row.identity, row.name) for row in rows] == [
        *((identity, f"{k}.png") for k, identity in enumerate(HELD)),
        ("scan", "scan.csv"),
    ]
    for row, (first, second) in zip(rows, HELD.values(), strict=False):
        assert (gallery.template(row.print).minutiae == first.minutiae).all()
        best = gallery.search(second)[0]
        assert (best.identity, best.print, best.match) == (row.identity, row.print, True)
    assert gallery.check() == []


def test_reading_leaves_it_as_it_is(old):
    assert_whole(old)
    assert old.path.read_bytes() == old_gallery.FILE.read_bytes()


def test_the_first_enrolment_migrates_it_and_makes_no_duplicate(old, run, tmp_path):
    assert old.enroll_many((identity, first) for identity, (first, _) in HELD.items()) == 0
    old_gallery.write_scan(tmp_path / "scan.csv")
    assert run("enroll", "old.db", "scan.csv", "--ppi", 1000, "--json").json["present"] == 1
    assert version(old) == len(schema.STEPS)
    assert_whole(old)


def test_a_new_print_joins_the_older_spelling(old, people):
    old.enroll("Zo\u00eb", people[0][0])
    assert [row.identity for row in old.prints("Zo\u00eb")] == ["Zoe\u0308 "] * 2


def test_compaction_keeps_it_whole_and_reuses_no_number(old, people):
    old.compact()
    assert_whole(old)
    old.remove("scan")
    old.compact()
    old.enroll("new", people[0][0])
    assert old.prints("new")[0].print == 10


@pytest.mark.parametrize("statements", [2, 8, 14])
def test_a_kill_during_the_migration_leaves_the_old_format(old, statements):
    assert subprocess.run([sys.executable, "-c", KILLED, old.path, str(statements)], timeout=120).returncode == 9
    assert old.path.with_name("old.db-journal").exists()
    assert_whole(old)
    assert version(old) == 1
    old.upgrade()
    assert version(old) == len(schema.STEPS)
    assert_whole(old)


def test_damage_from_before_the_migration_still_shows_after_it(old):
    old.path.write_bytes(old.path.read_bytes().replace(b"case-1000", b"case-1001"))
    before = old.check()
    old.upgrade()
    assert old.check() == before
    assert [problem.partition(";")[0] for problem in before] == ["print 1: its identity is damaged"]


def test_templates_by_an_earlier_extractor_are_counted_and_refresh_is_named(run, people):
    gallery = Gallery("g.db")
    gallery.enroll_many(
        [("imported", people[0][0]), *((name, answers.template(name)) for name in ("palm", "stranger"))]
    )
    mate = answers.FOLDER / "mate.thenar"
    for command in (["search", "g.db", mate], ["gallery", "check", "g.db"], ["gallery", "list", "g.db"]):
        done = run(*command, "--json")
        assert (done.status, done.json["outdated"]) == (0, 2)
        assert "2 old templates" in done.err
        assert "thenar gallery refresh" in done.err
    gallery.remove("stranger")
    with pytest.warns(UserWarning, match="1 old template,"):
        gallery.search(people[0][1])
    gallery.remove("palm")
    assert run("search", "g.db", mate).err == ""
