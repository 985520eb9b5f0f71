"""Keeps the core's index of summaries in step with the store."""

import os
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thenar import _core
from thenar.base.errors import FileError, StaleIndexError, ThenarError, naming
from thenar.base.parallel import Progress, attempt, chunks, in_parallel, silent
from thenar.gallery.cache_file import BATCH, NO_KEYS, CacheFile
from thenar.gallery.store import Store, draft_of
from thenar.gallery.transaction import Extent, Transaction
from thenar.matching.search import Found, Request
from thenar.model.template import CURRENT_EXTRACTOR, Template


class State(NamedTuple):
    """What the store and the file were like when the index last agreed with them."""

    revision: int
    unreadable: list[int]
    file: object
    extent: Extent
    outdated: int = 0  # prints by an earlier extractor


class Cache:
    """Any number of threads search it at once. Where the file cannot be written, what it lacks is packed in memory."""

    _seen: State | None

    def __init__(self, store: Store, matcher: _core.Matcher, progress: Progress = silent) -> None:
        self.file = CacheFile(Path(f"{store.path}.cache"))
        self._store = store
        self._matcher = matcher
        self._progress = progress
        self.start_afresh()
        _CACHES.add(self)

    def start_afresh(self) -> None:
        self._lock = threading.Lock()  # held while the index catches up, and never during a search
        self._let_go()

    def search(self, probes: Sequence[Template], request: Request, threads: int) -> Found:
        with suppress(StaleIndexError):  # damage, or a removal that is under way
            return self._search(*self._current(threads), probes, request, threads)
        if self._is_writable():
            with suppress(FileError), self._store.reading(alone=True) as db:  # so nothing can be erased meanwhile
                with suppress(StaleIndexError):
                    return self._search_alone(db, probes, request, threads)
                self._mend(db, threads)
                return self._search_alone(db, probes, request, threads)
        with self._lock, self._store.reading() as db:  # the folder is read-only, or the disk is full
            self._let_go()
            self._seen = state = self._add_in_memory(db, threads)
            index = self._index
        return self._search(index, state, probes, request, threads)

    def check(self, threads: int) -> None:
        """Mend the file if it needs it, and can be written."""
        if self._is_writable():
            with self._store.reading(alone=True) as db:
                self._mend(db, threads)

    def compact(self, threads: int) -> None:
        """The old file serves until the new one is whole."""
        with self._store.reading(alone=True) as db:
            self.file.refuse_other_files()
            draft = draft_of(self.file.path)
            with naming(draft):
                draft.unlink(missing_ok=True)
            try:
                self._complete(CacheFile(draft), NO_KEYS, db, threads)
                with naming(self.file.path):
                    with draft.open("r+b") as written:
                        os.fsync(written.fileno())
                    self._release_file()
                    draft.replace(self.file.path)
            finally:
                draft.unlink(missing_ok=True)

    def forget(self, keys: list[int]) -> None:
        """Takes erased prints out of memory now, and not at the next search."""
        with self._lock:
            self._seen = None
            for key in np.intersect1d(self._index.ids(), np.array(keys, np.uint64)).tolist():
                self._index.remove(key)

    def _search(
        self, index: _core.Index, state: State, probes: Sequence[Template], request: Request, threads: int
    ) -> Found:
        def fetch(keys: list[int]) -> list[bytes]:
            with self._store.reading() as db:
                templates = db.templates(keys)
                if db.removed([key for key in keys if key not in templates]) and self._is_at(db.revision):
                    raise StaleIndexError("a key has changed in the store")
                return [templates.get(key) or db.nameless(key) for key in keys]

        among = request.among
        count = among.count(state.extent.prints)
        scored = [
            index.search(probe.core, request.shortlist(probe, count), threads, fetch, among.only, among.without)
            for probe in probes
        ]
        return Found(count, scored, state.outdated)

    def _search_alone(self, db: Transaction, probes: Sequence[Template], request: Request, threads: int) -> Found:
        """With an index of its own, since the shared one's lock is never taken after the store's."""
        self._seen = None
        index = _core.Index(self._matcher)
        return self._search(index, self._load(index, db), probes, request, threads)

    def _is_at(self, revision: int) -> bool:
        seen = self._seen
        return seen is not None and seen.revision == revision

    def _is_writable(self) -> bool:
        return self._store.is_writable() and self.file.is_writable()

    def _let_go(self) -> None:
        self._index = _core.Index(self._matcher)
        self._seen = None

    def _release_file(self) -> None:
        """Windows neither deletes nor replaces a file that is mapped."""
        if sys.platform == "win32":
            self._let_go()

    def _current(self, threads: int) -> tuple[_core.Index, State]:
        """The index as the store now is."""
        with self._lock, self._store.reading() as db:
            index = self._index
            seen, self._seen = self._seen, None
            state = seen and self._catch_up(seen, db)
            try:
                state = state or self._load(index, db)
            except ThenarError:  # the file is stale, damaged, or another user's
                if self._is_writable():
                    raise
                state = self._add_in_memory(db, threads)
            self._seen = state
            return index, state

    def _state(self, db: Transaction, extent: Extent | None = None) -> State:
        return State(db.revision, db.unreadable().tolist(), self.file.status(), extent or db.extent())

    def _catch_up(self, seen: State, db: Transaction) -> State | None:
        """Reads only what was enrolled since. None if anything else has happened."""
        state = self._state(db, seen.extent if db.revision == seen.revision else None)
        if state._replace(outdated=seen.outdated) == seen:
            return seen
        added = db.keys_since(seen.extent, state.extent)
        if added is None or state.unreadable != seen.unreadable:
            return None
        expected = len(self._index) + len(added)
        try:
            self._index.read_on(os.fsencode(self.file.path), added)
        except ThenarError:
            return None
        return _counted(state, self._index) if len(self._index) == expected else None

    def _load(self, index: _core.Index, db: Transaction) -> State:
        state, keys = self._state(db), db.all_keys()
        if state.file:
            index.load(os.fsencode(self.file.path), keys)
        if not state.file or (
            len(index) < len(keys) and not np.isin(keys, np.append(index.ids(), db.unreadable())).all()
        ):
            raise StaleIndexError(f"{self.file.path}: the cache cannot be rebuilt; check the disk")
        return _counted(state, index)

    def _add_in_memory(self, db: Transaction, threads: int) -> State:
        for key in np.setdiff1d(self._index.ids(), db.all_keys()).tolist():
            self._index.remove(key)
        for some, templates in self._missing(db, self._index.ids(), threads):
            self._index.add(some, [template.core for template in templates], threads)
        return _counted(self._state(db), self._index)

    def _mend(self, db: Transaction, threads: int) -> None:
        """For the holder of the write lock."""
        self._release_file()
        held = self.file.erase_all_but(db.all_keys())
        if len(held) and not self.file.is_sound():
            self.file.discard()
            held = NO_KEYS
        self._complete(self.file, held, db, threads)

    def _complete(self, file: CacheFile, held: np.ndarray, db: Transaction, threads: int) -> None:
        file.add([], [], threads)
        for some, templates in self._missing(db, held, threads):
            file.add(some, templates, threads)

    def _missing(self, db: Transaction, held: np.ndarray, threads: int) -> Iterator[tuple[list[int], list[Template]]]:
        """The prints that are not held, in batches. A damaged one is passed over, and the store remembers it."""
        keys = db.keys_in_order()
        keys = keys[~np.isin(keys, held)]
        batches = [keys[first : first + BATCH] for first in range(0, len(keys), BATCH)]
        for some in self._progress(batches, "Summarising prints", len(batches)) if len(batches) > 1 else batches:
            contents = db.templates(some.tolist())
            parts = in_parallel(_parse, chunks(list(contents.values()), 32), threads)
            templates = {}
            for key, result in zip(contents, chain.from_iterable(parts), strict=True):
                if isinstance(result, Template):
                    templates[key] = result
                else:
                    db.examine(key, parse=True)
            yield list(templates), list(templates.values())


def _counted(state: State, index: _core.Index) -> State:
    return state._replace(outdated=index.older_than(CURRENT_EXTRACTOR.revision))


def _parse(contents: list[bytes]) -> list[Template | ThenarError]:
    return [attempt(Template.from_bytes, content) for content in contents]


def _after_fork() -> None:
    """The threads that held the caches' locks do not exist in the child."""
    for cache in _CACHES:
        if cache._lock.locked():
            cache.start_afresh()


_CACHES = weakref.WeakSet[Cache]()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
