"""A copy of a store that is in use."""

import sqlite3
from pathlib import Path

from thenar.base.errors import ThenarError
from thenar.base.files import private_draft
from thenar.gallery.compaction import PAGES_AT_ONCE
from thenar.gallery.connections import JOURNALS, connected
from thenar.gallery.store import Store


def back_up(store: Store, copy: Path) -> list[str]:
    """Writes the copy whole or not at all, and returns the damage that it shares with the store."""
    for taken in (copy, *(Path(f"{copy}{suffix}") for suffix in JOURNALS)):  # SQLite would apply a stray journal
        if taken.exists():
            raise ThenarError(f"{taken}: a backup replaces nothing, and this is there already; choose a new name")
    with private_draft(copy) as draft:
        # Holding the write lock makes writers wait at their start. At their commit they would keep readers out too.
        with store.reading(alone=store.is_writable()), connected(store.path) as source:
            _copy_pages(source, draft)
        with Store(draft.resolve()).reading() as db:
            return db.problems()


def _copy_pages(source: sqlite3.Connection, draft: Path) -> None:
    with connected(draft.resolve(), "PRAGMA journal_mode = OFF") as db:
        source.backup(db, pages=PAGES_AT_ONCE, progress=lambda *_: None)  # Ctrl-C acts between the steps
    with connected(draft.resolve(), "PRAGMA journal_mode = DELETE"):  # the store's may be a write-ahead log
        pass
