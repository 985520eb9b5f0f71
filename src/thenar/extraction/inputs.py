"""From any input to its templates. Image code loads only when there is an image."""

import contextlib
import functools
import hashlib
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from numpy.typing import ArrayLike

from thenar.base.errors import ThenarError, UnreadableError, naming
from thenar.base.files import PathLike
from thenar.base.printable import counted
from thenar.extraction.prints import Print
from thenar.formats.images import square_pixels
from thenar.formats.reading import Source, name_of, read_bytes, read_records
from thenar.formats.record import Record
from thenar.formats.text import Convention
from thenar.model.parameters import DEFAULTS, EXTRACTION, Parameters
from thenar.model.pose import Pose
from thenar.model.positions import position_name
from thenar.model.template import Template, check_ppi


@dataclass(frozen=True)
class Entry:
    """One of a source's prints, not yet decoded."""

    name: str
    number: int | None  # from 1, where the source holds several
    record: Record
    ppi: float | None  # the user's, where it applies
    source: Source  # with a path, its content


@dataclass(frozen=True)
class Reader:
    """How inputs become templates. `thenar.extract` describes the fields."""

    ppi: float | None = None
    parameters: Parameters = DEFAULTS
    registration: PathLike | None = None
    convention: Convention | None = None
    afresh: bool = False

    def __post_init__(self) -> None:
        if self.ppi is not None:
            check_ppi(self.ppi)

    def fingerprint(self) -> bytes:
        """Differs between readers that could make different templates."""
        with naming(self.registration):
            files = sorted(filter(Path.is_file, Path(self.registration).iterdir())) if self.registration else []
            settings = repr((self.ppi, self.parameters.select(EXTRACTION), self.convention, self.afresh)).encode()
            return hashlib.sha256(b"".join([settings, *map(Path.read_bytes, files)])).digest()

    def entries(self, source: Source, name: str = "") -> list[Entry]:
        name = name or name_of(source)
        with naming(name, UnreadableError):
            source = read_bytes(source) if isinstance(source, str | os.PathLike) else source
            records = read_records(source, self.convention)
        if len(records) == 1:
            return [Entry(name, None, records[0], self.ppi, source)]
        # One figure cannot be right for records that differ, so it serves only those that state none.
        mixed = len({record.declared_ppi for record in records} - {None}) > 1
        return [
            Entry(
                f"{name}, print {n} ({_label(r)})",
                n,
                r,
                None if mixed and r.declared_ppi else self.ppi,
                source,
            )
            for n, r in enumerate(records, 1)
        ]

    def choose(self, source: Source, number: int | None = None, name: str = "") -> Entry:
        entries = self.entries(source, name)
        if number is None and len(entries) == 1:
            return entries[0]
        if number is None or not 1 <= number <= len(entries):
            held = ", ".join(f"{n}: {_label(entry.record)}" for n, entry in enumerate(entries, 1))
            raise ThenarError(
                f"{name or name_of(source)}: it holds {counted(len(entries), 'print')} ({held}); "
                "choose one with `number=`, or extract them all"
            )
        return entries[number - 1]

    def decode(self, entry: Entry, region: ArrayLike | None = None) -> Print:
        record = entry.record
        source = functools.partial(square_pixels, record) if record.pixels else None
        with naming(entry.name):
            if record.template and region is None and not (self.afresh and record.pixels):
                return Print(entry.name, record.template(entry.ppi), source=source, markup=record.markup)
            from thenar.extraction.pipeline import extract_record

            extracted = extract_record(record, entry.ppi, self.parameters, self.registration, region)
            return Print(entry.name, *extracted, source=source, markup=record.markup)

    def read(self, source: Source, number: int | None = None, name: str = "") -> Print:
        return self.decode(self.choose(source, number, name))

    def read_all(self, source: Source, name: str = "") -> Iterator[tuple[int | None, Print | ThenarError]]:
        """Each print with its number, or its failure. A blank finger does not cost the rest of a card."""
        try:
            entries = self.entries(source, name)
        except ThenarError as error:
            entries = []
            yield None, error.detached()
        for entry in entries:
            try:
                yield entry.number, self.decode(entry)
            except ThenarError as error:
                yield entry.number, error.detached()


def _label(record: Record) -> str:
    return ", ".join(filter(None, [position_name(record.position), record.remark]))


def with_image(print_: Print) -> Print:
    """For a picture of an examiner's minutiae over the image that came with them."""
    if print_.image is None and print_.source:
        from thenar.extraction.resolution import to_standard

        with contextlib.suppress(ThenarError):  # the minutiae can be drawn without it
            return replace(print_, image=to_standard(print_.source(), print_.template.ppi))
    return print_


def extract(
    source: Source,
    *,
    ppi: float | None = None,
    region: ArrayLike | None = None,
    number: int | None = None,
    convention: Convention | None = None,
    afresh: bool = False,
    parameters: Parameters | None = None,
    registration: PathLike | None = None,
) -> Template:
    """Make the template of one print.

    Parameters
    ----------
    source
        A path, the bytes of a file, an array or a PIL image. A file may hold an image, minutiae or both.
    ppi
        The resolution. By default the file's, where the ridges bear it out, or else 500.
        `Template.ppi_source` tells which it was.
    region
        True inside the outline of a latent mark, with one value for each pixel of the image.
    number
        Which print, from 1, in a file that holds several.
    convention
        For an .xyt file: "nbis" or "m1".
    afresh
        Extract from the image even where minutiae come with it. `Template.extracted` tells which was done.
    registration
        A folder from `thenar train registration`, to use in place of the shipped network and reference.

    Raises
    ------
    NoRidgesError
        If the image shows no ridges.
    ResolutionError
        If its ridges fit neither its tag nor 500 ppi.

    Examples
    --------
    >>> template = thenar.extract("left-1.png", ppi=500)
    >>> template.pose.hand, template.size
    ('left', (2040, 2040))
    """
    reader = Reader(ppi, parameters or DEFAULTS, registration, convention, afresh)
    return reader.decode(reader.choose(source, number), region).template


def extract_all(
    source: Source,
    *,
    ppi: float | None = None,
    convention: Convention | None = None,
    afresh: bool = False,
    parameters: Parameters | None = None,
    registration: PathLike | None = None,
) -> list[Template]:
    """The template of every print in a file, each with its `position`. The options are those of `extract`.

    A print that cannot be read is left out with a warning that says why, unless none can be read.

    Examples
    --------
    >>> [template.ppi for template in thenar.extract_all("left-1.thenar")]
    [500.0]
    """
    reader = Reader(ppi, parameters or DEFAULTS, registration, convention, afresh)
    results = [result.template if isinstance(result, Print) else result for _, result in reader.read_all(source)]
    failures = [result for result in results if isinstance(result, ThenarError)]
    if len(failures) == len(results):
        raise type(failures[0])("; ".join(map(str, failures)))
    for failure in failures:
        warnings.warn(str(failure), stacklevel=2)
    return [result for result in results if isinstance(result, Template)]


def register(
    source: Source,
    *,
    ppi: float | None = None,
    number: int | None = None,
    registration: PathLike | None = None,
) -> Pose | None:
    """The pose alone, for `Template.from_minutiae`. None where the print cannot be registered.

    Examples
    --------
    >>> pose = thenar.register("left-1.png")
    >>> pose.hand, pose.trust
    ('left', 'full')
    """
    from thenar.extraction.pipeline import read_ridges
    from thenar.extraction.registration.registrar import register_ridges

    entry = Reader(ppi).choose(source, number)
    with naming(entry.name):
        ridges = read_ridges(entry.record, entry.ppi, DEFAULTS).ridges
        return register_ridges(ridges, entry.record.position, registration).pose
