"""Writing files that hold biometrics."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from thenar.errors import ThenarError, naming

PathLike = str | os.PathLike[str]


def write_private(path: PathLike, content: bytes, durable: bool = True) -> None:
    """Write the file whole or not at all, readable by its owner alone. A durable one survives a power cut."""
    path = Path(path)
    with naming(path):
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".thenar-")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                if durable:
                    os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


def refuse_overwrite(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """No output may replace an input, under whatever name or link."""
    taken = {_identity(path) for path in inputs if path.exists()}
    for output in outputs:
        if output and output.exists() and _identity(output) in taken:
            raise ThenarError(f"{output}: this would overwrite an input; choose another output")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
