"""The core's file of segments, which lies beside a store."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from thenar import _core
from thenar.base.errors import ThenarError, naming
from thenar.base.files import is_writable
from thenar.gallery.store import draft_of
from thenar.model.template import Template

BATCH = 1024  # prints
APPENDED = 128  # prints; few, so that storing and summarising overlap within each commit of a command
MAGIC = b"THENAR INDEX"


class CacheFile:
    """It changes only under the store's write lock, and before the commit.

    So it may hold more prints than the store, which a search passes over. Where it lacks any, the search mends it.
    """

    def __init__(self, path: Path) -> None:
        self._given = path
        self.path = Path(os.path.realpath(path))  # it may be a link to a faster or a larger disk

    def is_writable(self) -> bool:
        return is_writable(self.path)

    def add(self, keys: list[int], templates: Sequence[Template], threads: int) -> None:
        self.refuse_other_files()
        _core.add_to_segments(os.fsencode(self.path), keys, [template.core for template in templates], threads)

    @contextmanager
    def appending(self, threads: int) -> Iterator[Callable[[int, Template], None]]:
        """Each full batch is summarised in the background, while the caller stores the next."""
        waiting: dict[int, Template] = {}
        running: list[Future[None]] = []

        def append(key: int, template: Template) -> None:
            waiting[key] = template
            if len(waiting) == APPENDED:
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

    def erase_all_but(self, keys: np.ndarray, verify: bool = False) -> np.ndarray:
        """Takes sorted keys, and returns those of them that it holds. `verify` also erases what fails a checksum."""
        if not self.path.parent.is_dir():
            raise ThenarError(f"{self._given}: it links to {self.path}, which is out of reach; mount it or unlink it")
        self.refuse_other_files()
        with naming(self.path):
            draft_of(self.path).unlink(missing_ok=True)
        return keys[_core.keep_in_segments(os.fsencode(self.path), keys, verify) != 0]

    def refuse_other_files(self) -> None:
        """A mistaken link must not cost the file that it leads to."""
        if self._given.is_symlink() and self.path.exists():
            with naming(self.path), self.path.open("rb") as file:
                start = file.read(len(MAGIC))
            if not MAGIC.startswith(start):
                raise ThenarError(f"{self._given}: it links to {self.path}, which is no cache; delete one of the two")
