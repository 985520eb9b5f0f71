"""The prints that an operation is given, as files or as bytes. `ReadOptions` say how they are read."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from thenar.base.errors import ThenarError
from thenar.base.messages import setting
from thenar.base.parallel import attempt
from thenar.base.printable import counted
from thenar.extraction.inputs import Entry, ReadOptions
from thenar.extraction.prints import Print
from thenar.formats.folders import expand
from thenar.formats.reading import name_of
from thenar.model.template import Template

if TYPE_CHECKING:
    from thenar.extraction.edits import Edits
    from thenar.formats.owners import Sample


@dataclass(frozen=True)
class Input:
    source: Path | bytes
    name: str = ""  # for bytes, such as the name of an upload
    number: int | None = None  # which print, from 1, in a file that holds several
    ppi: float | None = None  # in place of that of the options
    edits: "Edits | None" = None
    position: int | None = None  # to enrol it with, in place of the whole batch's
    meta: dict[str, str] = field(default_factory=dict)  # also in place of the batch's

    def __str__(self) -> str:
        return self.name or name_of(self.source)

    def adapt(self, options: ReadOptions) -> ReadOptions:
        return options if self.ppi is None else replace(options, ppi=self.ppi)

    def choose(self, options: ReadOptions) -> Entry:
        return self.adapt(options).choose(self.source, self.number, str(self))

    def entries(self, options: ReadOptions) -> list[Entry]:
        """All its prints, unless one was chosen or edited."""
        if self.number is not None or self.edits:
            return [self.choose(options)]
        return self.adapt(options).entries(self.source, str(self))

    def decode(self, options: ReadOptions, entry: Entry) -> Print:
        print_ = self.adapt(options).decode(entry)
        return self.edits.apply(print_) if self.edits else print_

    def read(self, options: ReadOptions) -> Print:
        return self.decode(options, self.choose(options))

    def read_alone(self, options: ReadOptions) -> "Reading":
        """Without the image, and so small enough to pass between processes."""
        print_ = self.read(options)
        return Reading(print_.template, notes_on(print_))

    def chosen(self, options: ReadOptions) -> Self:
        """With the number of its only print."""
        return replace(self, number=self.choose(options).number)

    def image_sizes(self, options: ReadOptions) -> list[tuple[int, int]]:
        """Empty if it cannot be read, which reading it will report."""
        try:
            return [entry.record.size for entry in options.records(self.source) if entry.record.pixels]
        except ThenarError:
            return []


class Reading(NamedTuple):
    template: Template
    notes: list[str]


def digest_of(entry: Entry) -> str:
    """The SHA-256 of its file."""
    assert isinstance(entry.source, bytes)
    return hashlib.sha256(entry.source).hexdigest()


def paths_of(*inputs: Input) -> list[Path]:
    return [one.source for one in inputs if isinstance(one.source, Path)]


def notes_on(*prints: Print) -> list[str]:
    return [print_.note for print_ in prints if print_.note]


def open_folders(inputs: Iterable[Input]) -> tuple[list[Input], list[ThenarError]]:
    """Replaces each folder by its files, and drops repeats. An empty folder is a failure, and the rest go on."""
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


def identify_files(
    paths: list[Path], identity: str | None, labels: str, label: Callable[[list[Path], str], list["Sample"]]
) -> list["Sample"]:
    """The files and the folders' files, all under `identity` or else each as `label` finds it."""
    from thenar.formats.owners import Sample

    if identity is None:
        return label(paths, labels)
    if labels != "stem":  # the default
        raise ThenarError("an identity and " + setting("labels") + " both say whose the prints are; give one")
    return [Sample(file, identity) for file in expand(paths)]


def overruled(
    samples: Sequence["Sample"], ppi: float | None, position: int | None = None, meta: Mapping[str, str] | None = None
) -> list[str]:
    """A note for each option that some labels contradict. An option serves only the rows that leave its cell blank."""
    clashes: list[tuple[str, str, object, Sequence[object]]] = [
        ("ppi", "ppi", ppi, [sample.ppi for sample in samples]),
        ("position", "position", position, [sample.position for sample in samples]),
        *((key, "meta", value, [sample.facts.get(key) for sample in samples]) for key, value in (meta or {}).items()),
    ]
    return [
        f"{counted(count, 'file')} took the {column} from the labels, and not from " + setting(option)
        for column, option, given, cells in clashes
        if given is not None and (count := sum(cell not in (None, given) for cell in cells))
    ]
