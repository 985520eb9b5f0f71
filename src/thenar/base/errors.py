"""Every failure that Thenar reports."""

import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Self

# OpenCV and ONNX Runtime raise errors of their own, and tell a failed allocation only in words: theirs or C++'s.
FAILED_ALLOCATION = re.compile(r"insufficient memory|failed to allocate|bad_alloc|bad allocation", re.IGNORECASE)


class ThenarError(Exception):
    """A failure whose message names the input, the cause and the way out."""

    def detached(self) -> Self:
        """A copy to keep as a value while a batch carries on. The traceback would keep the image alive."""
        return type(self)(str(self))


class NoRidgesError(ThenarError):
    """The image shows no friction ridges."""


class ResolutionError(ThenarError):
    """The image's resolution is unknown, or its ridges contradict it."""


class OutOfMemoryError(ThenarError):
    """One input needed more memory than there is."""


class DamageWarning(UserWarning):
    """A gallery holds a damaged print, which the answer may lack."""


class StaleIndexError(ThenarError):
    """Packed cylinders are damaged or out of date. A gallery handles this itself."""


class ClusterError(ThenarError):
    """The cluster failed, rather than one input."""

    def detached(self) -> Self:
        raise self  # so no batch may carry on


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Put the input's name before any failure, the file system's and a lack of memory included."""
    try:
        yield
    except ThenarError as error:
        raise type(error)(f"{name}: {error}") from None
    except OSError as error:
        raise ThenarError(f"{name}: {error.strerror or error}; check the path and its permissions") from None
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        raise OutOfMemoryError(
            f"{name}: there is not enough memory for it; crop it, use fewer --workers, or free some memory"
        ) from None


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
