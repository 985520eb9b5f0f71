"""Keeps the core's index in step with the store, as a memory-mapped file beside it."""

import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from thenar import _core
from thenar.errors import StaleIndexError, naming
from thenar.gallery.store import Store, Transaction
from thenar.parallel import Progress, chunks, in_parallel, silent
from thenar.template import Template

BATCH = 256


def load_templates(db: Transaction, keys: list[int], threads: int) -> list[Template]:
    parts = chunks([db.template("key", key) or b"" for key in keys], 32)
    with naming("a stored print is unreadable (`thenar gallery check` names it)"):
        return [
            template
            for part in in_parallel(lambda part: list(map(Template.from_bytes, part)), parts, threads)
            for template in part
        ]


class Cache:
    """The file changes only under the store's write lock, and before the commit.

    So a writer that is killed leaves at worst a cache that disagrees with the store, and the next search mends it.
    """

    def __init__(self, store: Store, matcher: _core.Matcher, on_disk: bool, progress: Progress = silent) -> None:
        self.path = Path(f"{store.path}.cache")
        self._store, self._on_disk, self._progress = store, on_disk, progress
        self._name = os.fsencode(self.path)
        self._matcher, self._index = matcher, _core.Index(matcher)
        self._packer = _core.Index(_core.Matcher({}, None))  # the file is always for the default cylinders
        self._seen: object = None
        self._count = 0
        self._lock = threading.Lock()

    def add(self, keys: list[int], templates: Sequence[Template], threads: int) -> None:
        cores = [template.core for template in templates]
        try:
            self._packer.append_to_file(self._name, keys, cores, threads)
        except StaleIndexError:
            self.discard()
            self._packer.append_to_file(self._name, keys, cores, threads)

    def erase_all_but(self, keys: np.ndarray) -> None:
        if self.path.exists():
            try:
                self._packer.erase_from_file(self._name, np.setdiff1d(self._keys_in_file(), keys).tolist())
            except StaleIndexError:
                self.discard()

    def discard(self) -> None:
        with naming(self.path):
            self.path.unlink(missing_ok=True)

    def search(
        self, probes: Sequence[Template], top: int, exhaustive: bool, threads: int
    ) -> tuple[int, list[np.ndarray]]:
        """How many prints there are, and for each probe the keys and scores of those that were fully compared."""

        def run() -> tuple[int, list[np.ndarray]]:
            shortlist = 0 if exhaustive else max(_core.shortlist_size(self._count), top)
            return self._count, [self._index.search(probe.core, shortlist, threads) for probe in probes]

        with self._lock:
            try:
                with self._store.reading() as db:
                    current = self._is_current(db, threads)
                if current:
                    return run()
            except StaleIndexError:  # damage, or a removal that is under way
                pass
            with self._store.writing() as db:
                try:
                    self._mend(db, threads)
                    return run()
                except StaleIndexError:
                    self._mend(db, threads, afresh=True)
                    return run()

    def check(self, db: Transaction, threads: int) -> None:
        """Mend the cache if it needs it."""
        with self._lock:
            self._seen = None
            try:
                sound = self._is_current(db, threads)
                if sound:
                    self._index.verify(threads)
            except StaleIndexError:
                sound = False
            if not sound:
                self._mend(db, threads, afresh=True)

    def _state(self, db: Transaction) -> object:
        status = self.path.stat() if self._on_disk and self.path.exists() else None
        return db.revision, status and (status.st_ino, status.st_size, status.st_mtime_ns)

    def _is_current(self, db: Transaction, threads: int) -> bool:
        state = self._state(db)
        if state == self._seen:
            return True
        self._seen, keys = None, db.keys()
        if not self._on_disk:
            for key in np.setdiff1d(self._index.ids(), keys).tolist():
                self._index.remove(key)
            for some in self._missing(keys, self._index.ids()):
                self._index.add(some, [template.core for template in load_templates(db, some, threads)], threads)
        elif self.path.exists():
            self._index.load(self._name)
        else:
            return False
        if np.array_equal(np.sort(self._index.ids()), np.sort(keys)):
            self._seen, self._count = state, len(keys)
        return self._seen is not None

    def _keys_in_file(self) -> np.ndarray:
        reader = _core.Index(_core.Matcher({}, None))  # its own, since other threads may be searching
        reader.load(self._name)
        return reader.ids()

    def _mend(self, db: Transaction, threads: int, afresh: bool = False) -> None:
        self._index, self._seen = _core.Index(self._matcher), None  # Windows will not delete a file that is mapped
        if afresh:
            self.discard()
        keys = db.keys()
        self.erase_all_but(keys)
        self.add([], [], threads)
        for some in self._missing(keys, self._keys_in_file()):
            self.add(some, load_templates(db, some, threads), threads)
        if not self._is_current(db, threads):
            raise StaleIndexError(f"{self.path}: the cache cannot be rebuilt; check the disk")

    def _missing(self, keys: np.ndarray, held: np.ndarray) -> Iterator[list[int]]:
        missing = chunks(np.setdiff1d(keys, held).tolist(), BATCH)
        yield from self._progress(missing, "Packing cylinders", len(missing)) if len(missing) > 1 else missing
