"""The SQLite file that holds a gallery's templates."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from thenar.base.errors import BusyError, UnreadableError, naming
from thenar.base.files import is_writable, make_private
from thenar.gallery import schema
from thenar.gallery.connections import PATIENCE, connected, patiently
from thenar.gallery.transaction import Transaction

PAGES_AT_ONCE = 1024  # in a compaction, between chances to interrupt it
JOURNAL_IS_PRIVATE = sys.platform != "win32"  # there it takes its folder's permissions, and not the store's


def draft_of(path: Path) -> Path:
    """Where a file's successor is built. The name is fixed, so that a removal can delete what a crash left."""
    return path.with_name(f".{path.name}.draft")


class Store:
    """Each transaction has a connection of its own, which makes a store safe across threads and fork."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._suspects = set[int]()

    def exists(self) -> bool:
        """False for no file or an empty one. Anything else that is not a gallery is an error."""
        return bool(self._version())

    def is_outdated(self) -> bool:
        return 0 < self._version() < len(schema.STEPS)

    def is_writable(self) -> bool:
        return is_writable(self.path)

    @contextmanager
    def reading(self, alone: bool = False) -> Iterator[Transaction]:
        """Never changes the file, whatever its format. `alone` takes the write lock, in order to change the cache."""
        with self._opened("BEGIN IMMEDIATE" if alone else "BEGIN") as (db, version):
            schema.stand_in(db, version)
            yield Transaction(db, version, self._suspects)

    @contextmanager
    def writing(self, create: bool = False) -> Iterator[Transaction]:
        """Holds the gallery's one write lock, which also guards its cache. An older format is brought up to date."""
        if create and not self.path.exists():
            with naming(self.path), suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        with self._opened("BEGIN IMMEDIATE", create) as (db, version):
            with naming(self.path):
                draft_of(self.path).unlink(missing_ok=True)
            if not version:
                make_private(self.path)
            with _private_journal(self.path):
                schema.migrate(db, version)
                yield Transaction(db, len(schema.STEPS), self._suspects)
            patiently(lambda: db.execute("COMMIT"))

    def compact(self) -> None:
        """Copy what is live to a private file beside the store, and copy that back in one transaction.

        VACUUM does the same through the shared temporary folder, and VACUUM INTO needs SQLite 3.27.
        """
        draft = draft_of(self.path)
        with self._opened("BEGIN IMMEDIATE") as (db, _):
            db.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the write lock from one copy to the next
            try:
                with naming(draft):
                    draft.unlink(missing_ok=True)
                    draft.touch(0o600, exist_ok=False)
                make_private(draft)
                with connected(draft, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF") as copy:
                    _copy_live_rows(db, copy)
                    db.execute("ROLLBACK")
                    with _private_journal(self.path):
                        _copy_back(copy, db, self.path)
            finally:
                draft.unlink(missing_ok=True)

    def _version(self) -> int:
        if not self.path.exists():
            return 0
        with connected(self.path) as db, naming(self.path):
            return schema.version_of(db)

    @contextmanager
    def _opened(self, begin: str, create: bool = False) -> Iterator[tuple[sqlite3.Connection, int]]:
        missing = UnreadableError(f"{self.path}: there is no gallery here; make one with `Gallery.enroll`")
        if not self.path.exists():
            raise missing
        with connected(self.path, begin) as db:
            with naming(self.path):
                version = schema.version_of(db)
            if not version and not create:
                raise missing
            yield db, version


@contextmanager
def _private_journal(path: Path) -> Iterator[None]:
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


def _copy_live_rows(db: sqlite3.Connection, copy: sqlite3.Connection) -> None:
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
        live = "WHERE EXISTS (SELECT 1 FROM prints WHERE prints.print = vault.print)" if table == "vault" else ""
        rows = db.execute(f'SELECT * FROM "{table}" {live} ORDER BY rowid')
        places = ", ".join("?" for _ in rows.description)
        copy.executemany(f'INSERT INTO "{table}" VALUES ({places})', (row for row in rows))  # Ctrl-C acts between rows
    copy.execute("COMMIT")


def _copy_back(copy: sqlite3.Connection, db: sqlite3.Connection, path: Path) -> None:
    deadline = time.monotonic() + PATIENCE

    def between_steps(status: int, *_: int) -> None:
        if status == sqlite3.SQLITE_BUSY and time.monotonic() > deadline:
            raise BusyError(f"{path}: database is locked; let the program that holds it finish")

    copy.backup(db, pages=PAGES_AT_ONCE, progress=between_steps, sleep=0.001)
