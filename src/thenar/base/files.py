"""Writing files that hold biometrics."""

import errno
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from thenar import _core
from thenar.base.errors import ThenarError, naming

PathLike = str | os.PathLike[str]


def make_private(path: PathLike) -> None:
    """Let only its owner read a file. On Windows that takes more than a mode."""
    _core.make_private(os.fsencode(path))


def is_writable(path: Path) -> bool:
    """Whether the file can be changed or made, and others beside it."""
    return os.access(path.parent, os.W_OK) and (not path.exists() or os.access(path, os.W_OK))


def write_private(path: PathLike, content: bytes, durable: bool = True) -> None:
    """Write the file whole or not at all, readable by its owner alone. A durable one survives a power cut."""
    with private_draft(Path(path), durable) as draft, naming(path):
        draft.write_bytes(content)


@contextmanager
def private_draft(path: Path, durable: bool = True) -> Iterator[Path]:
    """An empty file that only its owner can read, which takes the path's place unless the block fails."""
    with naming(path):
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".thenar-")
        os.close(handle)
    draft = Path(name)
    try:
        if sys.platform == "win32":  # elsewhere mkstemp has made it private
            make_private(draft)
        yield draft
        with naming(path):
            if durable:
                with draft.open("r+b") as written:
                    _sync(written.fileno())
            draft.replace(path)
            if durable:
                _sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _sync(handle: int) -> None:
    if sys.platform == "darwin":  # where a plain fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # some network file systems have only the plain one
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def _sync_folder(folder: Path) -> None:
    """Syncing the folder makes a rename survive a power cut. The file is already in place, so a refusal is ignored.

    Windows opens no folder, nor does any system one that may only be written to.
    """
    with suppress(PermissionError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _sync(handle)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # a file system that syncs no folder
                raise
        finally:
            os.close(handle)


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Keeps other processes from changing a file between reading and writing it."""
    from filelock import FileLock

    # A separate file is locked, since a lock on this one would be lost when it is replaced.
    with naming(path.parent):
        path.parent.stat()  # FileLock would create a mistyped folder
        held = FileLock(f"{path}.lock", mode=0o600).acquire()
    with held:
        yield


class Protected:
    """Inputs, which no output may replace under whatever name or link."""

    def __init__(self, inputs: Iterable[Path]) -> None:
        self._taken = {_identity(path) for path in inputs if path.exists()}

    def check(self, output: Path) -> Path:
        if output.exists() and _identity(output) in self._taken:
            raise ThenarError(f"{output}: this would overwrite an input; choose another output")
        return output


def refuse_overwrite(output: Path | None, inputs: Iterable[Path]) -> None:
    if output:
        Protected(inputs).check(output)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
