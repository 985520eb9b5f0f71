"""The SQLite file that holds a gallery's templates."""

import hashlib
import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from thenar.errors import ThenarError, naming
from thenar.files import make_private

APPLICATION_ID = 0x54484E52  # "THNR"
FORMAT_VERSION = 1
FIRST_RELEASE = "0.1.0"  # that reads this version
PATIENCE = 900  # seconds to wait for another process, which may be rebuilding the cache

# SQLite leaves stale copies of rows that it moves between pages, even with secure_delete. So whatever is
# personal goes in `vault`, whose rows are only ever appended, and are erased by zeroing them where they lie.
SCHEMA = (
    "CREATE TABLE vault (print INTEGER PRIMARY KEY AUTOINCREMENT, identity BLOB, name BLOB, template BLOB)",
    "CREATE TABLE prints (key INTEGER PRIMARY KEY, print INTEGER UNIQUE, owner BLOB, content BLOB UNIQUE, source BLOB)",
    "CREATE INDEX owners ON prints (owner)",
    "CREATE INDEX sources ON prints (source)",
    "CREATE TABLE about (revision INTEGER, salt BLOB, release TEXT)",
    f"INSERT INTO about VALUES (random(), randomblob(16), '{FIRST_RELEASE}')",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


@dataclass(frozen=True)
class Row:
    print: int  # its number, which is never reused
    identity: str
    name: str


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")  # file names need not be UTF-8


class Transaction:
    """A print's key is random, so that a cache can never be mistaken for that of another gallery or a backup."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.revision, self.salt = db.execute("SELECT revision, salt FROM about").fetchone()

    def keys(self) -> np.ndarray:
        return np.fromiter((key for (key,) in self._db.execute("SELECT key FROM prints")), np.uint64)

    def count(self) -> int:
        return self._db.execute("SELECT count(*) FROM prints").fetchone()[0]

    def row(self, key: int) -> Row | None:
        return next(self._rows("WHERE key = ?", key), None)

    def rows(self, identity: str | None = None) -> list[Row]:
        rows = self._rows("") if identity is None else self._rows("WHERE owner = ?", self._digest(identity))
        return sorted(rows, key=lambda row: row.print)

    def template(self, column: str, value: int) -> bytes | None:
        """By "key" or by "print"."""
        query = f"SELECT template FROM prints JOIN vault USING (print) WHERE {column} = ?"
        return next((content for (content,) in self._db.execute(query, (value,))), None)

    def has_source(self, identity: str, source: bytes) -> bool:
        return bool(
            self._db.execute("SELECT 1 FROM prints WHERE source = ?", (self._digest(identity, source),)).fetchone()
        )

    def insert(self, identity: str, name: str, template: bytes, source: bytes) -> int | None:
        """The new key, or None if the identity has this print already."""
        digests = self._digest(identity, template), self._digest(identity, source) if source else None
        if self._db.execute("SELECT 1 FROM prints WHERE content = ? OR source = ?", digests).fetchone():
            return None
        number = self._db.execute(
            "INSERT INTO vault VALUES (NULL, ?, ?, ?)", (encode(identity), encode(name), template)
        ).lastrowid
        key = secrets.randbits(63)
        self._db.execute("INSERT INTO prints VALUES (?, ?, ?, ?, ?)", (key, number, self._digest(identity), *digests))
        self._db.execute("UPDATE about SET revision = random()")
        return key

    def erase(self, identity: str) -> int:
        numbers = self._db.execute(
            "DELETE FROM prints WHERE owner = ? RETURNING print", (self._digest(identity),)
        ).fetchall()
        for (number,) in numbers:
            for column in ("identity", "name", "template"):
                with self._db.blobopen("vault", column, number) as blob:
                    blob.write(bytes(len(blob)))
        self._db.execute("UPDATE about SET revision = random()")
        return len(numbers)

    def problems(self) -> list[str]:
        return [line for (line,) in self._db.execute("PRAGMA integrity_check") if line != "ok"]

    def _digest(self, identity: str, content: bytes = b"") -> bytes:
        return hashlib.blake2b(encode(identity) + b"\0" + content, digest_size=16, key=self.salt).digest()

    def _rows(self, condition: str, *values: object) -> Iterator[Row]:
        query = f"SELECT print, identity, name FROM prints JOIN vault USING (print) {condition}"
        for number, *texts in self._db.execute(query, values).fetchall():
            yield Row(number, *(text.decode(errors="surrogateescape") for text in texts))


class Store:
    """Each transaction has a connection of its own, which makes a store safe across threads and fork."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def exists(self) -> bool:
        """False for no file or an empty one. Anything else that is not a gallery is an error."""
        if not self.path.exists():
            return False
        with self._connection() as db:
            return self._recognise(db)

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with self._transaction("BEGIN", create=False) as transaction:
            yield transaction

    @contextmanager
    def writing(self, create: bool = False) -> Iterator[Transaction]:
        """Holds the gallery's one write lock, which also guards its cache."""
        if create and not self.path.exists():
            with naming(self.path):
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        with self._transaction("BEGIN IMMEDIATE", create) as transaction:
            yield transaction

    def compact(self) -> None:
        with self._connection() as db:
            # Deleting moves the rows that stay, and VACUUM then leaves no copy of them behind.
            db.executescript("DELETE FROM vault WHERE print NOT IN (SELECT print FROM prints); VACUUM")

    @contextmanager
    def _transaction(self, begin: str, create: bool) -> Iterator[Transaction]:
        missing = ThenarError(f"{self.path}: there is no gallery here; make one with `thenar enroll`")
        if not self.path.exists():
            raise missing
        with self._connection() as db:
            db.execute(begin)
            if not self._recognise(db):
                if not create:
                    raise missing
                make_private(self.path)
                for statement in SCHEMA:
                    db.execute(statement)
            yield Transaction(db)
            db.execute("COMMIT")  # closing without it rolls back

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            uri = f"{self.path.as_uri()}?mode=rw"
            with closing(sqlite3.connect(uri, PATIENCE, isolation_level=None, uri=True)) as db:
                # The rollback journal is deleted at each commit, whereas a write-ahead log would keep erased bytes.
                db.executescript("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON")
                yield db
        except sqlite3.OperationalError as error:
            raise ThenarError(f"{self.path}: {error}; check the path, its permissions and the free space") from None
        except sqlite3.DatabaseError as error:
            raise ThenarError(
                f"{self.path}: this is no gallery, or a damaged one ({error}); check the path or restore it"
            ) from None

    def _recognise(self, db: sqlite3.Connection) -> bool:
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        application, version, tables = db.execute(query).fetchone()
        if not application and not tables:
            return False
        if application != APPLICATION_ID:
            raise ThenarError(f"{self.path}: this is another program's database, not a gallery; check the path")
        if version != FORMAT_VERSION:
            (release,) = db.execute("SELECT release FROM about").fetchone()
            raise ThenarError(
                f"{self.path}: the gallery has format version {version}, which needs Thenar {release} or later"
            )
        return True
