"""Every failure that Thenar reports."""

import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Self

from thenar.base.messages import Message, Setting, setting

# OpenCV and ONNX Runtime raise errors of their own, and tell a failed allocation only in words: theirs or C++'s.
FAILED_ALLOCATION = re.compile(r"insufficient memory|failed to allocate|bad_alloc|bad allocation", re.IGNORECASE)


class ThenarError(Exception):
    """A failure whose message names the input, the cause and the way out."""

    kind = "invalid"  # the class's name in JSON

    @property
    def message(self) -> Message:
        """The text, with the remedies that a front puts in its own words."""
        return Message(*self.args)

    @property
    def settings(self) -> list[str]:
        """The keyword arguments that offer a way out."""
        return list(dict.fromkeys(part.name for part in self.message.parts if isinstance(part, Setting)))

    def to_json(self) -> dict[str, str]:
        return {"kind": self.kind, "message": self.message}

    def detached(self) -> Self:
        """A copy to keep as a value while a batch carries on. The traceback would keep the image alive."""
        return type(self)(self.message)


class UnreadableError(ThenarError):
    """An input is missing, damaged or in no format that Thenar reads."""

    kind = "unreadable"


class NoRidgesError(ThenarError):
    """The image shows no friction ridges."""

    kind = "no_ridges"


class ResolutionError(ThenarError):
    """The resolution is unknown or impossible, or the ridges contradict it."""

    kind = "resolution"


class LimitError(ThenarError):
    """An input is over one of the stated limits."""

    kind = "over_limit"


class DamagedStoreError(ThenarError):
    """A gallery or a hand model is damaged, or the file is something else."""

    kind = "damaged_store"


class NotFoundError(ThenarError):
    """A gallery has no such identity or print."""

    kind = "not_found"


class BusyError(ThenarError):
    """Another program held the gallery for too long. The same call may succeed later."""

    kind = "busy"


class OutOfMemoryError(ThenarError):
    """One input needed more memory than there is."""

    kind = "out_of_memory"


class UnexpectedError(ThenarError):
    """What a front reports for a fault in Thenar or around it."""

    kind = "unexpected"


class OutdatedWarning(UserWarning):
    """A gallery holds templates by an earlier extractor, which reads less well."""


class ErasureWarning(UserWarning):
    """A print was erased, but another print's kept image still shows it."""


class DamageWarning(UserWarning):
    """A gallery holds a damaged print, which the answer may lack."""


class FileError(ThenarError):
    """The core could not read or write a file, as when the disk is full."""


class ClusterError(ThenarError):
    """The cluster failed, rather than one input."""

    kind = "cluster"

    def detached(self) -> Self:
        raise self  # a batch must stop when the cluster fails


@contextmanager
def naming(name: object, file_error: type[ThenarError] = ThenarError) -> Iterator[None]:
    """Put the input's name before any failure, a lack of memory included. The file system's becomes a `file_error`."""
    try:
        yield
    except ThenarError as error:
        raise type(error)(f"{name}: " + error.message) from None
    except OSError as error:
        raise file_error(f"{name}: {error.strerror or error}; check the path and its permissions") from None
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        advice = "crop it, use fewer " + setting("workers") + ", or free some memory"
        raise OutOfMemoryError(f"{name}: there is not enough memory for it; " + advice) from None


def is_out_of_memory(error: Exception) -> bool:
    library = type(error).__module__.partition(".")[0]
    if library in ("cv2", "onnxruntime") or isinstance(error, RuntimeError):
        return bool(FAILED_ALLOCATION.search(str(error)))
    return isinstance(error, MemoryError)


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with one of Thenar's extras."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise ThenarError(
            f'this needs {module.partition(".")[0]}; in the Thenar source folder, run: pip install ".[{extra}]"'
        ) from None
