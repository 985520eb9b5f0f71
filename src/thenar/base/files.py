"""Writing files that hold biometrics."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from thenar import _core
from thenar.base.errors import ThenarError, naming

PathLike = str | os.PathLike[str]


def make_private(path: PathLike) -> None:
    """Let only its owner read a file. On Windows that takes more than a mode."""
    _core.make_private(os.fsencode(path))


def write_private(path: PathLike, content: bytes, durable: bool = True) -> None:
    """Write the file whole or not at all, readable by its owner alone. A durable one survives a power cut."""
    path = Path(path)
    with naming(path):
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".thenar-")
        try:
            with os.fdopen(handle, "wb") as file:
                if sys.platform == "win32":  # elsewhere mkstemp has seen to it
                    make_private(draft)
                file.write(content)
                file.flush()
                if durable:
                    os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Keeps other processes from changing a file between reading and writing it."""
    from filelock import FileLock

    # The file itself is replaced, so its own lock would not hold.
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
