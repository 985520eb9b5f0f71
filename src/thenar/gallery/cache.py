"""Keeps the core's index of summaries in step with the store."""

import os
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from thenar import _core
from thenar.base.errors import FileError, ThenarError, naming
from thenar.base.parallel import Progress, attempt, chunks, in_parallel, silent
from thenar.gallery.cache_file import BATCH, CacheFile
from thenar.gallery.store import Store, draft_of
from thenar.gallery.transaction import Transaction
from thenar.matching.search import DAMAGED_SUMMARY, UNREAD, Found, Generation, Ranking, Request, remove_from
from thenar.model.template import CURRENT_EXTRACTOR, Template

ATTEMPTS = 3
TURN, PAUSE = 20, 0.3  # seconds for which building the file holds the write lock, and then lets others have it
NO_KEYS = np.zeros(0, np.uint64)

Result = TypeVar("Result")


class State(NamedTuple):
    """Of an index that has every readable print of one generation of the store."""

    core: _core.Index
    generation: Generation
    lacking: np.ndarray  # the keys of the unreadable ones
    outdated: int  # prints by an earlier extractor


class Cache:
    """Any number of threads search it at once. Where the file cannot be written, what it lacks is packed in memory."""

    _state: State | None

    def __init__(self, store: Store, matcher: _core.Matcher, progress: Progress = silent) -> None:
        self.file = CacheFile(Path(f"{store.path}.cache"))
        self._store = store
        self._matcher = matcher
        self._progress = progress
        self._gaps = 0  # how often the index was found to lack a print
        self.start_afresh()
        _CACHES.add(self)

    def start_afresh(self) -> None:
        self._lock = threading.Lock()  # it is never taken after the store's write lock
        self._let_go()

    def search(self, probes: Sequence[Template], request: Request, threads: int) -> Found:
        def search_each(state: State) -> Found:
            count = request.among.count(state.generation.prints)
            rankings = [request.run(state.core, probe, count, threads, self._fetch_unchecked) for probe in probes]
            if unread := _keys_of(rankings, UNREAD):
                self.fetch(unread)  # so that the store notes why
            return Found(count, rankings, state.outdated)

        found = self.with_index(search_each, threads)
        if keys := _keys_of(found.rankings, DAMAGED_SUMMARY):
            self._mend_summaries(keys, threads)
        return found

    def with_index(self, work: Callable[[State], Result], threads: int) -> Result:
        """Work that may have met an index with a gap is done again. The last attempt keeps other threads waiting."""
        for _ in range(ATTEMPTS - 1):
            with self._lock:
                state = self._current(threads)
                gaps = self._gaps
            result = work(state)
            with self._lock:
                if self._gaps == gaps:
                    return result
        with self._lock:
            return work(self._current(threads))

    def fetch(self, keys: list[int]) -> list[bytes]:
        with self._store.reading() as db:
            templates = db.templates(keys)
            state = self._state
            unchanged = state and state.generation.revision == db.revision
            if unchanged and db.removed([key for key in keys if key not in templates]):  # so a key was corrupted
                self._note_gap()
            return [templates.get(key) or db.nameless(key) for key in keys]

    def _fetch_unchecked(self, keys: list[int]) -> list[bytes]:
        """A search reads thousands. The core tests each one's own checksum, and the store those that are ranked."""
        with self._store.reading() as db:
            return list(map(db.unchecked_template, keys))

    def check(self, threads: int) -> None:
        """Mend the file if it needs it, and can be written."""
        if self._is_writable():
            with self._store.reading(alone=True) as db:
                self._prune(db, verify=True)
            with self._lock:
                self._complete(threads)

    def compact(self, threads: int) -> None:
        """The old file serves until the new one is whole."""
        with self._store.reading(alone=True) as db:
            self.file.refuse_other_files()
            draft = CacheFile(draft_of(self.file.path))
            with naming(draft.path):
                draft.path.unlink(missing_ok=True)
            try:
                draft.add([], [], threads)
                for keys, templates in self._missing(db, NO_KEYS, threads):
                    draft.add(keys, templates, threads)
                with naming(self.file.path):
                    with draft.path.open("r+b") as written:
                        os.fsync(written.fileno())
                    self._release_file()
                    draft.path.replace(self.file.path)
            finally:
                draft.path.unlink(missing_ok=True)

    def forget(self, keys: list[int]) -> None:
        """Takes erased prints out of memory now, and not at the next search."""
        with self._lock:
            self._state = None
            remove_from(self._index, keys)

    def _current(self, threads: int) -> State:
        with self._store.reading() as db:
            state = self._follow(db)
        if not state and self._is_writable():
            with suppress(FileError):
                self._complete(threads)
                state = self._state
        if not state:  # the folder is read-only, or the disk is full
            with self._store.reading() as db:
                self._follow(db)
                for keys, templates in self._missing(db, self._index.ids(), threads):
                    self._index.add(keys, [template.core for template in templates], threads)
                state = self._state = self._state_at(db, db.generation())
        return state

    def _follow(self, db: Transaction) -> State | None:
        """Reads only what was enrolled since, if nothing else has happened. None if the file lacks a print."""
        state, self._state = self._state, None
        generation = db.generation(state.generation if state else None)
        added = db.keys_since(state.generation, generation) if state else None
        keys = db.all_keys() if added is None else added
        try:
            lacking = self._index.follow(os.fsencode(self.file.path), keys, added=added is not None)
            if not state or lacking or generation != state.generation:
                state = self._state_at(db, generation)
            whole = not len(state.lacking) or np.isin(state.lacking, np.array(db.unreadable(), np.uint64)).all()
        except BaseException:  # other threads are searching what it left
            self._note_gap()
            raise
        if not whole:
            self._note_gap()
            return None
        self._state = state
        return state

    def _state_at(self, db: Transaction, generation: Generation) -> State:
        index = self._index
        lacking = NO_KEYS if len(index) == generation.prints else np.setdiff1d(db.all_keys(), index.ids())
        return State(index, generation, lacking, index.older_than(CURRENT_EXTRACTOR.revision))

    def _note_gap(self) -> None:
        self._state = None
        self._gaps += 1

    def _mend_summaries(self, keys: list[int], threads: int) -> None:
        """A print that is being erased fails its checksum too, and needs no mending."""
        if self._is_writable():
            with suppress(FileError), self._store.reading(alone=True) as db:
                if db.removed(keys) != keys:
                    for some, templates in self._missing(db, self._prune(db, verify=True), threads):
                        self.file.add(some, templates, threads)

    def _complete(self, threads: int) -> None:
        """Adds what the file lacks. What is added stays, so another search may share the work or take it up later."""
        turns = self._in_turns(threads)
        with closing(turns):
            if batches := next(turns, 0):
                for _ in self._shown(turns, batches):
                    pass

    def _in_turns(self, threads: int) -> Generator[int, None, None]:
        """Before each batch, it yields how many are left."""
        while True:
            with self._store.reading(alone=True) as db:
                if self._follow(db):  # a removal may have been under way, or another search may have finished
                    return
                batches = _batches(db, self._prune(db))
                deadline = time.monotonic() + TURN
                while batches:
                    yield len(batches)
                    self.file.add(*_parsed(db, batches.popleft(), threads), threads)
                    if time.monotonic() > deadline:
                        break
                if not batches:
                    self._follow(db)
                    return
            time.sleep(PAUSE)

    def _prune(self, db: Transaction, verify: bool = False) -> np.ndarray:
        """For the holder of the write lock. Returns the keys that the file still holds."""
        self._release_file()
        self._state = None
        return self.file.erase_all_but(db.all_keys(), verify)

    def _missing(self, db: Transaction, held: np.ndarray, threads: int) -> Iterator[tuple[list[int], list[Template]]]:
        """The readable prints that are not held, in batches."""
        batches = _batches(db, held)
        return (_parsed(db, keys, threads) for keys in self._shown(batches, len(batches)))

    def _shown(self, batches: Iterable[Result], count: int) -> Iterable[Result]:
        return self._progress(batches, "Summarising prints", count) if count > 1 else batches

    def _is_writable(self) -> bool:
        return self._store.is_writable() and self.file.is_writable()

    def _let_go(self) -> None:
        self._index = _core.Index(self._matcher)
        self._state = None

    def _release_file(self) -> None:
        """Windows neither deletes nor replaces a file that is mapped."""
        if sys.platform == "win32":
            self._let_go()


def _keys_of(rankings: list[Ranking], state: int) -> list[int]:
    return sorted({key for ranking in rankings for key in ranking.keys_of(state).tolist()})


def _batches(db: Transaction, held: np.ndarray) -> deque[list[int]]:
    keys = db.keys_in_order()
    return deque(chunks(keys[~np.isin(keys, held)].tolist(), BATCH))


def _parsed(db: Transaction, keys: list[int], threads: int) -> tuple[list[int], list[Template]]:
    """Those that are readable."""
    contents = db.templates(keys)
    parts = in_parallel(_parse, chunks(list(contents.values()), 32), threads)
    templates = {}
    for key, result in zip(contents, chain.from_iterable(parts), strict=True):
        if isinstance(result, Template):
            templates[key] = result
        else:
            db.load(key, parse=True)  # so that the store remembers it
    return list(templates), list(templates.values())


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
