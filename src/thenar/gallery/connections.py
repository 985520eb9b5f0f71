"""Connections to SQLite that can be interrupted while they wait, and that no fork inherits."""

import os
import sqlite3
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePath
from typing import TypeVar
from urllib.parse import quote

from thenar.base.errors import BusyError, DamagedStoreError, ThenarError
from thenar.base.parallel import stop_if_abandoned

PATIENCE = 900  # seconds to wait for another process, which may be rebuilding the cache
TURN = 0.1  # seconds that SQLite waits at a time, during which it is deaf to Ctrl-C
JOURNALS = ("-wal", "-journal")  # after the name of the file

SETTINGS = """
PRAGMA synchronous = EXTRA;
PRAGMA fullfsync = ON;  -- a plain fsync on macOS leaves the data in the drive's cache
PRAGMA secure_delete = ON;
PRAGMA wal_autocheckpoint = 0;  -- journals.py says why
PRAGMA temp_store = MEMORY;  -- nothing goes through the shared temporary folder
"""

Result = TypeVar("Result")


class ForkGate:
    """Makes a fork wait for other threads' connections to close.

    SQLite notes in memory which locks its process holds. A child would inherit the note, and wait on it for ever.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._changed = threading.Condition()
        self._inside = Counter[int]()  # connections by thread
        self._forking = set[int]()

    @contextmanager
    def entered(self) -> Iterator[None]:
        thread = threading.get_ident()
        with self._changed:
            self._changed.wait_for(lambda: self._inside[thread] or not self._forking)
            self._inside[thread] += 1
        try:
            yield
        finally:
            with self._changed:
                self._inside -= Counter([thread])
                self._changed.notify_all()

    def shut(self) -> None:
        with self._changed:
            self._forking.add(threading.get_ident())
            self._changed.wait_for(lambda: self._inside.keys() <= self._forking)

    def open(self) -> None:
        with self._changed:
            self._forking.discard(threading.get_ident())
            self._changed.notify_all()


# Hooks run last first, so this one waits before that of concurrent.futures stops threads from starting jobs.
_GATE = ForkGate()
if sys.platform != "win32":
    os.register_at_fork(before=_GATE.shut, after_in_parent=_GATE.open, after_in_child=_GATE.reset)


def uri_of(path: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a UNC path goes in its path, after two more slashes."""
    text = path.as_posix()
    root = "" if text.startswith("/") else "/"  # before a drive's letter
    return f"file://{root}{quote(os.fsencode(text), safe='/:')}?mode=rw"


def patiently(action: Callable[[], Result]) -> Result:
    """Try again for as long as another connection holds the lock."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return action()
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
        stop_if_abandoned()
        time.sleep(0.001)  # SQLite does not wait at all where it fears a deadlock


def busy() -> sqlite3.OperationalError:
    error = sqlite3.OperationalError("database is locked")
    error.sqlite_errorcode = sqlite3.SQLITE_BUSY
    return error


def is_busy(error: sqlite3.Error) -> bool:
    return _has_code(error, sqlite3.SQLITE_BUSY)


def is_damage(error: sqlite3.Error) -> bool:
    return _has_code(error, sqlite3.SQLITE_CORRUPT)


@contextmanager
def connected(path: Path, begin: str = "BEGIN") -> Iterator[sqlite3.Connection]:
    """A connection within a transaction that has its lock. Leaving without a commit rolls back."""

    def connect(uri: str) -> tuple[ExitStack, sqlite3.Connection]:
        with ExitStack() as stack:  # between tries nothing is held, so a fork need not wait
            stack.enter_context(_GATE.entered())
            db = stack.enter_context(closing(sqlite3.connect(uri, TURN, isolation_level=None, uri=True)))
            db.executescript(f"{SETTINGS} {begin}; PRAGMA schema_version")  # BEGIN alone takes no lock until a read
            return stack.pop_all(), db

    try:
        try:
            held, db = patiently(lambda: connect(uri_of(path)))
        except sqlite3.OperationalError as error:
            if not _lacks_only_a_log(error, path):
                raise
            held, db = connect(f"{uri_of(path)}&immutable=1")
        with held:
            yield db
    except sqlite3.OperationalError as error:
        if is_busy(error):
            raise BusyError(f"{path}: {error}; let the program that holds it finish") from None
        raise ThenarError(f"{path}: {error}; check the path, its permissions and the free space") from None
    except sqlite3.DatabaseError as error:
        raise DamagedStoreError(
            f"{path}: this is no gallery, or a damaged one ({error}); check the path or restore it"
        ) from None


def _lacks_only_a_log(error: sqlite3.Error, path: Path) -> bool:
    """A file that was left in write-ahead mode is whole without its log, but a read-only folder cannot give it one."""
    refused = _has_code(error, sqlite3.SQLITE_READONLY) or _has_code(error, sqlite3.SQLITE_CANTOPEN)
    has_journal = any(Path(f"{path}{suffix}").exists() for suffix in JOURNALS)
    return refused and not has_journal and not os.access(path.parent, os.W_OK)


def _has_code(error: sqlite3.Error, primary: int) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == primary
