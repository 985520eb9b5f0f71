"""The SQLite file that holds a gallery's templates."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from thenar.base.errors import UnreadableError, naming
from thenar.base.files import is_writable, make_private
from thenar.base.messages import api
from thenar.gallery import schema
from thenar.gallery.change import Change
from thenar.gallery.compaction import copy_back, copy_live_rows
from thenar.gallery.connections import connected, patiently
from thenar.gallery.journals import begin_writing, ending_log, locking_log, private_journal
from thenar.gallery.transaction import Transaction


def draft_of(path: Path) -> Path:
    """Where a file's successor is built. The name is fixed, so that a removal can delete what a crash left."""
    return path.with_name(f".{path.name}.draft")


class Store:
    """Each transaction has a connection of its own, which makes a store safe across threads and fork."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._damaged_keys = set[int]()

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
            yield Transaction(db, version, self._damaged_keys)

    @contextmanager
    def writing(self, create: bool = False, bulk: bool = False) -> Iterator[Change]:
        """Holds the gallery's one write lock, which also guards its cache. An older format is brought up to date.

        A `bulk` change is slower to start, but lets readers in throughout.
        """
        if create and not self.path.exists():
            with naming(self.path), suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        logged = bulk and self._version() >= schema.FIRST_LOGGED
        with self._opened(begin_writing(logged), create) as (db, version), ending_log(db, self.path):
            with naming(self.path):
                draft_of(self.path).unlink(missing_ok=True)
            if not version:
                make_private(self.path)
            with locking_log(db, self.path):
                with private_journal(self.path):
                    schema.migrate(db, version)
                    yield (change := Change(db, self._damaged_keys))
                    change.finish()
                patiently(lambda: db.execute("COMMIT"))

    def compact(self) -> None:
        """Copy what is live to a private file beside the store, and copy that back in one transaction.

        VACUUM does the same through the shared temporary folder, and VACUUM INTO needs SQLite 3.27.
        """
        while not self._try_to_compact():
            pass

    def _try_to_compact(self) -> bool:
        """False if another writer got in between the two copies."""
        draft = draft_of(self.path)
        with self._opened(begin_writing(logged=True)) as (db, _), ending_log(db, self.path):
            try:
                with naming(draft):
                    draft.unlink(missing_ok=True)
                    draft.touch(0o600, exist_ok=False)
                make_private(draft)
                with connected(draft, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF") as copy:
                    copy_live_rows(db, copy)
                    with private_journal(self.path):
                        return copy_back(copy, db, self.path)
            finally:
                draft.unlink(missing_ok=True)

    def _version(self) -> int:
        if not self.path.exists():
            return 0
        with connected(self.path) as db, naming(self.path):
            return schema.version_of(db)

    @contextmanager
    def _opened(self, begin: str, create: bool = False) -> Iterator[tuple[sqlite3.Connection, int]]:
        missing = UnreadableError(f"{self.path}: there is no gallery here; make one with " + api("Gallery.enroll"))
        if not self.path.exists():
            raise missing
        with connected(self.path, begin) as db:
            with naming(self.path):
                version = schema.version_of(db)
            if not version and not create:
                raise missing
            yield db, version
