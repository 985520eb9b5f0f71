"""Which journal a change goes through.

A gallery at rest is one file in SQLite's rollback mode. So it can be copied, or read from a read-only folder, and no
log keeps erased bytes. But that mode shuts readers out while a change is written, so a long one uses a write-ahead
log, which is gone again when it ends.

SQLite up to 3.51.2 can lose a commit if a write overlaps another connection's checkpoint. So no connection checkpoints
by itself, each writer holds a shared lock on the log's file, and a checkpoint holds an exclusive one. SQLite takes no
lock on that file, so closing it here releases none of SQLite's.
"""

import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from thenar.base.errors import naming
from thenar.base.files import make_private
from thenar.gallery.connections import busy, is_busy, patiently

JOURNAL_IS_PRIVATE = sys.platform != "win32"  # there it takes its folder's permissions, and not the store's
LEAVING = 1.0  # seconds to wait for a moment with no reader; the next writer tries again
CACHE = 256 << 10  # KB of pages; keys are random, so a batch changes pages all over each index


def begin_writing(logged: bool) -> str:
    if logged and JOURNAL_IS_PRIVATE:
        return f"PRAGMA journal_mode = WAL; PRAGMA cache_size = -{CACHE}; BEGIN IMMEDIATE"
    return "BEGIN IMMEDIATE"


def is_logged(db: sqlite3.Connection) -> bool:
    return db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@contextmanager
def ending_log(db: sqlite3.Connection, path: Path) -> Iterator[None]:
    """Empties any log after the change, one that a killed writer left included."""
    logged = is_logged(db)
    try:
        yield
    except BaseException:
        if logged:
            db.rollback()
            with suppress(sqlite3.Error):  # the first failure is the one to report
                _leave_log(db)
        raise
    if logged:
        db.rollback()
        patiently(lambda: _empty_log(db, path))
        _leave_log(db)


@contextmanager
def locking_log(db: sqlite3.Connection, path: Path, to_checkpoint: bool = False) -> Iterator[None]:
    """A writer waits, since a checkpoint soon lets go. A checkpoint is busy, since a write may be long."""
    if sys.platform == "win32" or not is_logged(db):
        yield
        return
    import fcntl

    with Path(f"{path}-wal").open("r+b") as log:
        try:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB if to_checkpoint else fcntl.LOCK_SH)
        except BlockingIOError:
            raise busy() from None
        yield


def _empty_log(db: sqlite3.Connection, path: Path) -> None:
    with locking_log(db, path, to_checkpoint=True):
        blocked, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise busy()


def _leave_log(db: sqlite3.Connection) -> None:
    deadline = time.monotonic() + LEAVING
    while time.monotonic() < deadline:
        try:
            db.execute("PRAGMA journal_mode = DELETE").fetchall()
            return
        except sqlite3.OperationalError as error:
            if not is_busy(error):
                raise
        time.sleep(0.001)


@contextmanager
def private_journal(path: Path) -> Iterator[None]:
    """For the holder of the write lock. SQLite opens the journal at the first change, and uses a file that is there."""
    if JOURNAL_IS_PRIVATE:
        yield
        return
    journal = path.with_name(f"{path.name}-journal")
    with naming(journal):
        journal.touch(0o600)
    make_private(journal)
    try:
        yield
    finally:
        with suppress(OSError):  # SQLite deletes one that it has used, and an empty one does no harm
            if not journal.stat().st_size:
                journal.unlink()
