"""Keeps the core's index in step with the store, as a memory-mapped file beside it."""

import os
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from thenar import _core
from thenar.base.errors import StaleIndexError, ThenarError, naming
from thenar.base.files import is_writable
from thenar.base.parallel import Progress, attempt, chunks, in_parallel, silent
from thenar.gallery.store import Store, draft_of
from thenar.gallery.transaction import Transaction
from thenar.matching.search import Found, Request
from thenar.model.template import Template

BATCH = 256
MAGIC = b"THENAR INDEX"


class CacheFile:
    """It changes only under the store's write lock, and before the commit.

    So a writer that is killed leaves at worst a cache that disagrees with the store, and the next search mends it.
    """

    def __init__(self, path: Path) -> None:
        self._given = path
        self.path = Path(os.path.realpath(path))  # it may be a link to a faster or a larger disk
        self._packer = _default_index()

    def is_writable(self) -> bool:
        return is_writable(self.path)

    def status(self) -> object:
        """Changes when the file does. None if there is none to read."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def keys(self) -> np.ndarray:
        reader = _default_index()  # its own, since other threads may be searching
        reader.load(os.fsencode(self.path))
        return reader.ids()

    def add(self, keys: list[int], templates: Sequence[Template], threads: int) -> None:
        cores = [template.core for template in templates]
        try:
            self._packer.append_to_file(os.fsencode(self.path), keys, cores, threads)
        except StaleIndexError:
            self.discard()
            self._packer.append_to_file(os.fsencode(self.path), keys, cores, threads)

    def erase_all_but(self, keys: np.ndarray) -> None:
        if not self.path.parent.is_dir():
            raise ThenarError(f"{self._given}: it links to {self.path}, which is out of reach; mount it or unlink it")
        with naming(self.path):
            draft_of(self.path).unlink(missing_ok=True)
        if self.path.exists():
            try:
                self._packer.erase_from_file(os.fsencode(self.path), np.setdiff1d(self.keys(), keys).tolist())
            except StaleIndexError:
                self.discard()

    def discard(self) -> None:
        self.refuse_other_files()
        with naming(self.path):
            self.path.unlink(missing_ok=True)

    def refuse_other_files(self) -> None:
        """A mistaken link must not cost the file that it leads to."""
        if self._given.is_symlink() and self.path.exists():
            with naming(self.path), self.path.open("rb") as file:
                start = file.read(len(MAGIC))
            if not MAGIC.startswith(start):
                raise ThenarError(f"{self._given}: it links to {self.path}, which is no cache; delete one of the two")


class Cache:
    """Where the file cannot be written, what it lacks is packed in memory."""

    def __init__(self, store: Store, matcher: _core.Matcher, fits_file: bool, progress: Progress = silent) -> None:
        """`fits_file` says that the matcher uses the default cylinders, which are the ones in the file."""
        self.file = CacheFile(Path(f"{store.path}.cache"))
        self._store = store
        self._matcher = matcher
        self._fits_file = fits_file
        self._progress = progress
        self._count = 0
        self._seen: object = None  # the state in which the index last agreed with the store
        self._loaded: object = None  # the status of the file that an index in memory started from
        self.start_afresh()
        _CACHES.add(self)

    def start_afresh(self) -> None:
        self._lock = threading.Lock()  # always taken before the store's
        self._let_go()

    def search(self, probes: Sequence[Template], request: Request, threads: int) -> Found:
        def run() -> Found:
            shortlist = request.shortlist(self._count)
            return Found(self._count, [self._index.search(probe.core, shortlist, threads) for probe in probes])

        with self._lock:
            on_disk = self._fits_file and self._is_writable()
            with suppress(StaleIndexError):  # damage, or a removal that is under way
                with self._store.reading() as db:
                    current = self._is_current(db) if on_disk else self._fill_memory(db, threads)
                if current:
                    return run()
            if not on_disk:
                with self._store.reading() as db:
                    self._let_go()
                    self._loaded = self.file.status()  # so this state of the file is passed over
                    self._fill_memory(db, threads)
                return run()
            with self._store.reading(alone=True) as db:
                try:
                    self._mend(db, threads)
                    return run()
                except StaleIndexError:
                    self._mend(db, threads, afresh=True)
                    return run()

    def check(self, threads: int) -> None:
        """Mend the file if it needs it, and can be written."""
        if not self._fits_file or not self._is_writable():
            return
        with self._lock, self._store.reading(alone=True) as db:
            try:
                self._mend(db, threads)
                self._index.verify(threads)
            except StaleIndexError:
                self._mend(db, threads, afresh=True)

    def compact(self, threads: int) -> None:
        """The old file serves until the new one is whole."""
        with self._lock, self._store.reading(alone=True) as db:
            self.file.refuse_other_files()
            draft = draft_of(self.file.path)
            with naming(draft):
                draft.unlink(missing_ok=True)
            try:
                self._complete(CacheFile(draft), db, threads)
                self._let_go()
                with naming(self.file.path):
                    with draft.open("r+b") as written:
                        os.fsync(written.fileno())
                    draft.replace(self.file.path)
            finally:
                draft.unlink(missing_ok=True)

    def _is_writable(self) -> bool:
        return self._store.is_writable() and self.file.is_writable()

    def _let_go(self) -> None:
        """Windows will not delete a file that is mapped."""
        self._index = _core.Index(self._matcher)
        self._seen = self._loaded = None

    def _state(self, db: Transaction) -> object:
        return db.revision, db.unreadable().tolist(), self._fits_file and self.file.status()

    def _is_current(self, db: Transaction) -> bool:
        state = self._state(db)
        if state == self._seen:
            return True
        self._seen = None
        if not self.file.status():
            return False
        self._index.load(os.fsencode(self.file.path))
        keys, held = db.all_keys(), self._index.ids()
        lacking = np.setdiff1d(db.unreadable(), held, assume_unique=True)
        if np.array_equal(np.sort(np.concatenate([held, lacking])), np.sort(keys)):
            self._seen, self._count = state, len(keys)
        return self._seen is not None

    def _fill_memory(self, db: Transaction, threads: int) -> bool:
        state = self._state(db)
        if state == self._seen:
            return True
        self._seen = None
        if self._fits_file and (status := self.file.status()) != self._loaded:
            self._loaded = status
            with suppress(ThenarError):  # it is stale, damaged, or another user's
                self._index.load(os.fsencode(self.file.path))
        keys = db.all_keys()
        for key in np.setdiff1d(self._index.ids(), keys).tolist():
            self._index.remove(key)
        for some, templates in self._missing(db, self._index.ids(), threads):
            self._index.add(some, [template.core for template in templates], threads)
        self._seen, self._count = state, len(keys)
        return True

    def _mend(self, db: Transaction, threads: int, afresh: bool = False) -> None:
        self._let_go()
        if afresh:
            self.file.discard()
        self.file.erase_all_but(db.all_keys())
        self._complete(self.file, db, threads)
        if not self._is_current(db):
            raise StaleIndexError(f"{self.file.path}: the cache cannot be rebuilt; check the disk")

    def _complete(self, file: CacheFile, db: Transaction, threads: int) -> None:
        file.add([], [], threads)
        for some, templates in self._missing(db, file.keys(), threads):
            file.add(some, templates, threads)

    def _missing(self, db: Transaction, held: np.ndarray, threads: int) -> Iterator[tuple[list[int], list[Template]]]:
        """The prints that are not held, in batches. A damaged one is passed over, and the store remembers it."""
        batches = chunks(np.setdiff1d(db.all_keys(), held).tolist(), BATCH)
        for keys in self._progress(batches, "Packing cylinders", len(batches)) if len(batches) > 1 else batches:
            contents = {key: content for key in keys if (content := db.template("key", key))}
            parts = in_parallel(_parse, chunks(list(contents.values()), 32), threads)
            templates = {}
            for key, result in zip(contents, chain.from_iterable(parts), strict=True):
                if isinstance(result, Template):
                    templates[key] = result
                else:
                    db.examine(key, parse=True)
            yield list(templates), list(templates.values())


def _parse(contents: list[bytes]) -> list[Template | ThenarError]:
    return [attempt(Template.from_bytes, content) for content in contents]


def _default_index() -> _core.Index:
    return _core.Index(_core.Matcher({}, None))


def _after_fork() -> None:
    """The threads that held the caches' locks do not exist in the child."""
    for cache in _CACHES:
        if cache._lock.locked():
            cache.start_afresh()


_CACHES = weakref.WeakSet[Cache]()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
