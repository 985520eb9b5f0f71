"""A gallery's prints, as a cluster asks for them."""

import hashlib

import numpy as np

from thenar.gallery.store import Store


class SharedPrints:
    def __init__(self, store: Store) -> None:
        self._store = store

    def snapshot(self) -> tuple[bytes, np.ndarray]:
        with self._store.reading() as db:
            return hashlib.sha256(db.salt).digest(), db.all_keys()

    def revision(self) -> int:
        with self._store.reading() as db:
            return db.revision

    def templates(self, keys: list[int]) -> dict[int, bytes]:
        """The store remembers a damaged print, and the search reports it."""
        with self._store.reading() as db:
            return db.templates(keys)

    def removed(self, keys: list[int]) -> list[int]:
        with self._store.reading() as db:
            return db.removed(keys)
