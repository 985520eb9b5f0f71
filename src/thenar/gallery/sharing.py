"""A gallery's prints, as a cluster asks for them."""

import hashlib

import numpy as np

from thenar.gallery.store import Store
from thenar.matching.search import Generation


class SharedPrints:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._generation: Generation | None = None

    def snapshot(self, listed: bool) -> tuple[bytes, Generation, np.ndarray | None]:
        with self._store.reading() as db:
            generation = self._generation = db.generation(self._generation)
            return hashlib.sha256(db.salt).digest(), generation, db.all_keys() if listed else None

    def keys_since(self, earlier: Generation, now: Generation) -> np.ndarray | None:
        with self._store.reading() as db:
            return db.keys_since(earlier, now) if db.revision == now.revision else None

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
