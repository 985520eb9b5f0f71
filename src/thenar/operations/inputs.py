"""The prints that an operation is given, as files or as bytes. A `Reader` says how they are read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from thenar.base.errors import ThenarError
from thenar.base.parallel import attempt
from thenar.extraction.inputs import Entry, Reader
from thenar.extraction.prints import Print
from thenar.formats.folders import expand
from thenar.formats.reading import name_of

if TYPE_CHECKING:
    from thenar.extraction.edits import Edits
    from thenar.formats.labels import Sample


@dataclass(frozen=True)
class Input:
    source: Path | bytes
    name: str = ""  # for bytes, such as the name of an upload
    number: int | None = None  # which print, from 1, in a file that holds several
    ppi: float | None = None  # in place of the reader's
    edits: "Edits | None" = None

    def __str__(self) -> str:
        return self.name or name_of(self.source)

    def adapt(self, reader: Reader) -> Reader:
        return reader if self.ppi is None else replace(reader, ppi=self.ppi)

    def choose(self, reader: Reader) -> Entry:
        return self.adapt(reader).choose(self.source, self.number, str(self))

    def entries(self, reader: Reader) -> list[Entry]:
        """All its prints, unless one was chosen or edited."""
        if self.number or self.edits:
            return [self.choose(reader)]
        return self.adapt(reader).entries(self.source, str(self))

    def decode(self, reader: Reader, entry: Entry) -> Print:
        print_ = self.adapt(reader).decode(entry)
        return self.edits.apply(print_) if self.edits else print_

    def read(self, reader: Reader) -> Print:
        return self.decode(reader, self.choose(reader))


def digest_of(entry: Entry) -> str:
    """The SHA-256 of its file."""
    assert isinstance(entry.source, bytes)
    return hashlib.sha256(entry.source).hexdigest()


def paths_of(*inputs: Input) -> list[Path]:
    return [one.source for one in inputs if isinstance(one.source, Path)]


def notes_on(*prints: Print) -> list[str]:
    return [print_.note for print_ in prints if print_.note]


def open_folders(inputs: Iterable[Input]) -> tuple[list[Input], list[ThenarError]]:
    """Each folder gives way to its prints, and each file stands once. An empty folder fails alone."""
    found: dict[object, Input] = {}
    failures = []
    for place, one in enumerate(inputs):
        if isinstance(one.source, bytes):
            found[place] = one
        elif isinstance(files := attempt(expand, [one.source]), ThenarError):
            failures.append(files)
        else:
            found |= {(file.absolute(), one.number): replace(one, source=file) for file in files}
    return list(found.values()), failures


def identify_files(paths: list[Path], identity: str | None, labels: str) -> list["Sample"]:
    """The files and the folders' files, all under `identity` or else each under its label."""
    from thenar.formats.labels import Sample, label_files

    if identity is None:
        return label_files(paths, labels)
    return [Sample(file, identity) for file in expand(paths)]
