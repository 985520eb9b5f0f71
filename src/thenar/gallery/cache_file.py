"""The file of summaries that lies beside a store."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from thenar import _core
from thenar.base.errors import StaleIndexError, ThenarError, naming
from thenar.base.files import is_writable
from thenar.gallery.store import draft_of
from thenar.model.template import Template

BATCH = 1024  # prints
MAGIC = b"THENAR INDEX"
NO_KEYS = np.zeros(0, np.uint64)


class CacheFile:
    """It changes only under the store's write lock, and before the commit.

    So it may hold more prints than the store, which a search passes over. Where it lacks any, the search mends it.
    """

    def __init__(self, path: Path) -> None:
        self._given = path
        self.path = Path(os.path.realpath(path))  # it may be a link to a faster or a larger disk

    def is_writable(self) -> bool:
        return is_writable(self.path)

    def status(self) -> object:
        """Changes when the file does. None if there is none to read."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def is_sound(self) -> bool:
        try:
            _core.verify_cache(os.fsencode(self.path))
        except StaleIndexError:
            return False
        return True

    def add(self, keys: list[int], templates: Sequence[Template], threads: int) -> None:
        cores = [template.core for template in templates]
        try:
            _core.append_to_cache(os.fsencode(self.path), keys, cores, threads)
        except StaleIndexError:
            self.discard()
            _core.append_to_cache(os.fsencode(self.path), keys, cores, threads)

    @contextmanager
    def appending(self, threads: int) -> Iterator[Callable[[int, Template], None]]:
        """Each full batch is summarised in the background, while the caller stores the next."""
        waiting: dict[int, Template] = {}
        running: list[Future[None]] = []

        def append(key: int, template: Template) -> None:
            waiting[key] = template
            if len(waiting) == BATCH:
                if running:
                    running.pop().result()
                running.append(pool.submit(self.add, list(waiting), list(waiting.values()), threads))
                waiting.clear()

        with ThreadPoolExecutor(1) as pool:
            yield append
            if running:
                running.pop().result()
        if waiting:
            self.add(list(waiting), list(waiting.values()), threads)

    def erase_all_but(self, keys: np.ndarray) -> np.ndarray:
        """Takes sorted keys, and returns those of them that it holds."""
        if not self.path.parent.is_dir():
            raise ThenarError(f"{self._given}: it links to {self.path}, which is out of reach; mount it or unlink it")
        with naming(self.path):
            draft_of(self.path).unlink(missing_ok=True)
        if self.path.exists():
            try:
                return _core.prune_cache(os.fsencode(self.path), keys)
            except StaleIndexError:
                self.discard()
        return NO_KEYS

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
