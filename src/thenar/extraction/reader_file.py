"""A user's own ridge reader, from `thenar train reader`."""

import functools
import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from thenar.base.errors import UnreadableError, naming
from thenar.base.files import PathLike
from thenar.formats.reading import name_of, read_bytes

if TYPE_CHECKING:
    from thenar.extraction.ridges.network import Network

DIGEST_LENGTH = 16  # hexadecimal digits


@dataclass(frozen=True)
class ReaderFile:
    """The file with its content, so that a machine which cannot see it can use it."""

    name: str
    content: bytes = field(repr=False)

    @classmethod
    def read(cls, path: PathLike) -> Self:
        with naming(path, UnreadableError):
            return cls(name_of(path), read_bytes(path))

    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:DIGEST_LENGTH]

    def network(self) -> "Network":
        with naming(self.name):
            return _open(self.content)


@functools.lru_cache(maxsize=2)
def _open(content: bytes) -> "Network":
    from thenar.extraction.ridges.network import Network

    return Network(content)
