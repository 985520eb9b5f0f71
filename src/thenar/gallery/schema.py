"""The store's tables, as the steps that lead from an empty file to the present format."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from thenar.base.errors import DamagedStoreError, ThenarError
from thenar.gallery.records import Digests, checksum_all, tag_all

APPLICATION_ID = 0x54484E52  # "THNR"


@dataclass(frozen=True)
class Step:
    """A step adds tables and alters none, so that an older gallery can be read with empty ones in their place."""

    release: str  # the first that reads the format
    tables: tuple[str, ...]
    statements: tuple[str, ...] = ()
    fill: Callable[[sqlite3.Connection, Digests], None] | None = None  # runs once every step's tables are there


# A format's version is the number of steps taken. Add steps at the end, and never change one that was released.
STEPS = (
    # SQLite leaves stale copies of rows that it moves between pages, even with secure_delete. So whatever is
    # personal goes in `vault`, whose rows are only ever appended, and are erased by zeroing them where they lie.
    Step(
        "0.1.0",
        tables=(
            "vault (print INTEGER PRIMARY KEY AUTOINCREMENT, identity BLOB, name BLOB, template BLOB)",
            "prints (key INTEGER PRIMARY KEY, print INTEGER UNIQUE, owner BLOB, content BLOB UNIQUE, source BLOB)",
            "about (revision INTEGER, salt BLOB, release TEXT)",
        ),
        statements=(
            "CREATE INDEX owners ON prints (owner)",
            "CREATE INDEX sources ON prints (source)",
            "INSERT INTO about VALUES (random(), randomblob(16), NULL)",
            f"PRAGMA application_id = {APPLICATION_ID}",
        ),
    ),
    Step(
        "0.3.0",
        tables=("seals (key INTEGER PRIMARY KEY, likeness BLOB, essence BLOB, recipe BLOB, seal BLOB)",),
        statements=("CREATE INDEX likenesses ON seals (likeness)", "CREATE INDEX essences ON seals (essence)"),
        fill=checksum_all,
    ),
    # `dossiers` is personal, and is treated as `vault` is. It lies apart, so that a search reads no image.
    Step(
        "0.3.0",
        tables=(
            "dossiers (print INTEGER PRIMARY KEY, facts BLOB, image BLOB)",
            "tags (tag INTEGER, key INTEGER, PRIMARY KEY (key, tag)) WITHOUT ROWID",
        ),
        statements=("CREATE INDEX tagged ON tags (tag)",),
        fill=tag_all,
    ),
    # `case_texts` is personal too. `unsought` has the prints that are yet to be searched among the unsolved marks.
    # `successors` has the number that each print took when it was renamed or replaced, so that an audit log can follow.
    Step(
        "0.4.0",
        tables=(
            "case_texts (entry INTEGER PRIMARY KEY AUTOINCREMENT, content BLOB)",
            "case_entries (entry INTEGER PRIMARY KEY, mark INTEGER, print INTEGER, checksum BLOB)",
            "unsought (print INTEGER PRIMARY KEY)",
            "successors (print INTEGER PRIMARY KEY, successor INTEGER)",
            "users (name TEXT, role TEXT, token_digest BLOB UNIQUE)",
        ),
        statements=(
            "CREATE INDEX entries_by_mark ON case_entries (mark, print)",
            "CREATE INDEX entries_by_print ON case_entries (print)",
        ),
    ),
)
FIRST_CHECKSUMMED, FIRST_TAGGED = 2, 3  # versions
FIRST_LOGGED = 3  # the first version whose release allows for a write-ahead log that a crash left
ADDITION_BITS = 36  # of the revision, which an enrolment draws anew; only an erasure changes those above them


def version_of(db: sqlite3.Connection) -> int:
    """0 for an empty file. Anything else that this release cannot read is an error."""
    query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    application, version, tables = db.execute(query).fetchone()
    if not application and not tables:
        return 0
    if application != APPLICATION_ID:
        raise DamagedStoreError("this is another program's database, not a gallery; check the path")
    if not 1 <= version <= len(STEPS):
        (release,) = db.execute("SELECT max(release) FROM about").fetchone()
        raise ThenarError(f"the gallery has format version {version}, which needs Thenar {release} or later")
    return version


def about(db: sqlite3.Connection) -> tuple[int, bytes]:
    """The revision, which changes with every print added or erased, and the salt."""
    revision = "coalesce(CAST(revision AS INTEGER), 0)"
    found = db.execute(
        f"SELECT {revision}, salt FROM about WHERE typeof(salt) = 'blob' AND length(salt) = 16"
    ).fetchone()
    if not found:
        raise sqlite3.DatabaseError("its salt is missing")
    return found


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Take the remaining steps. They are part of the caller's transaction, so all are taken or none."""
    steps = STEPS[version:]
    if not steps:
        return
    for step in steps:
        for statement in (*(f"CREATE TABLE {table}" for table in step.tables), *step.statements):
            db.execute(statement)
    _, salt = about(db)
    for step in steps:
        if step.fill:
            step.fill(db, Digests(salt))
    db.execute("UPDATE about SET release = ?", (steps[-1].release,))
    db.execute(f"PRAGMA user_version = {len(STEPS)}")


def stand_in(db: sqlite3.Connection, version: int) -> None:
    """Give this connection, in memory, the tables that the file lacks. Reading then never needs to write."""
    for step in STEPS[version:]:
        for table in step.tables:
            db.execute(f"CREATE TEMP TABLE {table}")
