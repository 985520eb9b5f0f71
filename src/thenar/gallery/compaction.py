"""The two copies by which a store gives back the space of erased prints."""

import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from thenar.base.errors import BusyError
from thenar.gallery.change import PERSONAL
from thenar.gallery.connections import PATIENCE, connected
from thenar.gallery.journals import is_logged, locking_log
from thenar.gallery.records import CASE_TEXTS

PAGES_AT_ONCE = 1024  # between chances to interrupt it
LIVE = {table: f"WHERE EXISTS (SELECT 1 FROM prints WHERE prints.print = {table}.print)" for table in PERSONAL} | {
    CASE_TEXTS: "WHERE entry IN (SELECT entry FROM case_entries)"
}


class _Overtaken(Exception):
    pass


def copy_live_rows(db: sqlite3.Connection, copy: sqlite3.Connection) -> None:
    copy.execute("BEGIN")
    for pragma in ("application_id", "user_version"):
        (value,) = db.execute(f"PRAGMA {pragma}").fetchone()
        copy.execute(f"PRAGMA {pragma} = {value}")
    parts = db.execute("SELECT type, name, sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' ORDER BY rowid")
    tables = []
    for kind, name, definition in parts.fetchall():
        copy.execute(definition)
        tables += [name] if kind == "table" else []
    for table in ("sqlite_sequence", *tables):  # the first keeps print numbers from being used again
        live = LIVE.get(table, "")
        rows = db.execute(f'SELECT * FROM "{table}" NOT INDEXED {live}')  # in order, so that each is appended
        places = ", ".join("?" for _ in rows.description)
        copy.executemany(f'INSERT INTO "{table}" VALUES ({places})', (row for row in rows))  # Ctrl-C acts between rows
    copy.execute("COMMIT")


def copy_back(copy: sqlite3.Connection, db: sqlite3.Connection, path: Path) -> bool:
    """`db` holds the write lock, and must let go of it first. False, with nothing changed, if a writer took it then."""
    if not is_logged(db):
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the lock after all, but shuts readers out
        _back_up(copy, db, path, lambda: False)
        return True
    with connected(path, "") as watcher:
        before = _commits_seen(watcher)
        try:
            _back_up(copy, db, path, lambda: _commits_seen(watcher) != before)
        except _Overtaken:
            return False
    return True


def _commits_seen(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA data_version").fetchone()[0]


def _back_up(copy: sqlite3.Connection, db: sqlite3.Connection, path: Path, overtaken: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE

    def between_steps(status: int, *_: int) -> None:
        if status == sqlite3.SQLITE_BUSY and time.monotonic() > deadline:
            raise BusyError(f"{path}: database is locked; let the program that holds it finish")
        if status != sqlite3.SQLITE_DONE and overtaken():
            raise _Overtaken

    (pages,) = copy.execute("PRAGMA page_count").fetchone()
    db.execute("ROLLBACK")
    # The first step takes the lock again. It must not be the last, which commits.
    with locking_log(db, path):
        copy.backup(db, pages=min(PAGES_AT_ONCE, pages - 1), progress=between_steps, sleep=0.001)
