"""Waiting for a lock, and forking while one is held."""

import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
from crashes import print_of

from thenar import Gallery
from thenar.base.files import exclusive
from thenar.gallery import cache

START = """
import os, pathlib, signal, sys, threading, time, numpy, thenar, thenar.base.files, thenar.base.parallel
signal.signal(signal.SIGINT, signal.default_int_handler)
path = pathlib.Path(sys.argv[1])
gallery = thenar.Gallery(path)
template = thenar.Template.from_minutiae(numpy.random.default_rng(0).random((200, 3)) * (700, 700, 6))
"""

WAITS = {
    "to write": ("BEGIN IMMEDIATE", "gallery.enroll('new', template)"),
    "to read": ("BEGIN EXCLUSIVE", "gallery.search(template)"),
    "to commit": ("BEGIN; SELECT * FROM about", "gallery.enroll('new', template)"),
    "to compact": ("BEGIN; SELECT * FROM about", "gallery.compact()"),
    "in a job": ("BEGIN EXCLUSIVE", "list(thenar.base.parallel.in_parallel(len, [gallery] * 9, 2))"),
    "for a file": ("", "with thenar.base.files.exclusive(path): pass"),
}

# The thread stops with its locks held, for long enough that the fork comes meanwhile.
FORK = """
inside, parse, pack = threading.Event(), thenar.Template.from_bytes, thenar.Template.to_bytes
def slowly(work):
    def slow(*arguments):
        if not inside.is_set():
            inside.set()
            time.sleep(0.3)
        return work(*arguments)
    return slow
thenar.Template.from_bytes, thenar.Template.to_bytes = slowly(parse), slowly(pack)
def hold():
    with thenar.base.files.exclusive(path):
        eval(sys.argv[2])
os.unlink(f"{path}.cache")
thread = threading.Thread(target=hold)
thread.start()
inside.wait()
if not os.fork():
    signal.alarm(20)
    with thenar.base.files.exclusive(path):
        gallery.enroll("child", template)
    os._exit(not gallery.search(template)[0].match)
thread.join()
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.parametrize("wait", WAITS)
def test_ctrl_c_ends_a_wait(gallery, wait):
    statements, action = WAITS[wait]
    program = f"{START}print(flush=True); input(); print(flush=True)\n{action}"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with (
        subprocess.Popen([sys.executable, "-c", program, gallery.path], text=True, **pipes) as process,
        closing(sqlite3.connect(gallery.path, isolation_level=None)) as db,
        exclusive(gallery.path),
    ):
        try:
            process.stdout.readline()
            for statement in statements.split(";"):
                db.execute(statement).fetchall()
            print(file=process.stdin, flush=True)
            process.stdout.readline()
            time.sleep(0.4)
            process.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert (len(gallery), gallery.check()) == (10, [])


@pytest.mark.parametrize("action", ["gallery.enroll('parent', template)", "gallery.search(template)"])
def test_a_child_forked_in_the_middle_can_use_the_gallery(gallery, action):
    assert subprocess.run([sys.executable, "-c", START + FORK, gallery.path, action], timeout=120).returncode == 0
    assert len(gallery.prints("child")) == 1
    assert gallery.check() == []


def test_nothing_enrolled_during_compactions_is_lost(gallery):
    other = Gallery(gallery.path)
    thread = threading.Thread(target=lambda: [other.enroll(str(k), print_of(k)) for k in range(30)])
    thread.start()
    while thread.is_alive():
        gallery.compact()
    assert (len(gallery), gallery.check()) == (40, [])


def test_summaries_are_built_in_turns_that_let_others_in_and_an_interruption_loses_none(tmp_path, people, monkeypatch):
    gallery = Gallery(tmp_path / "g.db")
    gallery.enroll_many((str(k), first) for k, (first, _) in enumerate(people[:10]))
    gallery._cache.file.path.unlink()
    monkeypatch.setattr(cache, "BATCH", 2)
    monkeypatch.setattr(cache, "TURN", 0)
    monkeypatch.setattr(cache.time, "sleep", lambda _: Gallery(gallery.path).enroll("late", people[11][0]))
    totals = []

    def stopping(batches, _, total):
        totals.append(total)
        for done, batch in enumerate(batches):
            assert Gallery(gallery.path).verify("9", people[9][1])
            if (len(totals), done) == (1, 1):
                raise KeyboardInterrupt
            yield batch

    with pytest.raises(KeyboardInterrupt):
        Gallery(gallery.path, progress=stopping).search(people[9][1])
    assert len(gallery) == 11
    assert Gallery(gallery.path, progress=stopping).search(people[9][1])[0].identity == "9"
    assert totals == [5, 3]
