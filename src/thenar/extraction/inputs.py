"""From any input to its templates. Image code loads only when there is an image."""

import contextlib
import functools
import hashlib
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from thenar.base.errors import ThenarError, UnreadableError, naming
from thenar.base.files import PathLike
from thenar.base.printable import counted
from thenar.extraction.prints import Print
from thenar.extraction.reader_file import ReaderFile
from thenar.extraction.regions import Region, RegionLike, as_region
from thenar.formats.images import square_pixels
from thenar.formats.reading import Source, name_of, read_bytes, read_records
from thenar.formats.record import Record
from thenar.formats.text import Convention
from thenar.model.parameters import DEFAULTS, EXTRACTION, Parameters
from thenar.model.pose import Pose
from thenar.model.positions import position_name
from thenar.model.template import Template, check_ppi

if TYPE_CHECKING:
    from thenar.extraction.pipeline import Extraction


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
    mark: bool | None = None
    region: Region | None = None
    lean: bool = False
    reader_file: ReaderFile | None = None

    def __post_init__(self) -> None:
        if self.ppi is not None:
            check_ppi(self.ppi)

    @classmethod
    def of(
        cls,
        *,
        parameters: Parameters | None = None,
        region: RegionLike | None = None,
        reader: PathLike | None = None,
        **plain: Any,
    ) -> Self:
        """From the options as a user gives them. The files that `region` and `reader` name are read now."""
        return cls(
            parameters=parameters or DEFAULTS,
            region=None if region is None else as_region(region),
            reader_file=None if reader is None else ReaderFile.read(reader),
            **plain,
        )

    def for_references(self) -> "Reader":
        """For the prints that a probe is compared with. It is the probe that is a mark, and has a region."""
        return replace(self, mark=None if self.mark else self.mark, region=None)

    def fingerprint(self) -> bytes:
        """Differs between readers that could make different templates."""
        digests = [part and part.digest() for part in (self.region, self.reader_file)]
        options = self.ppi, self.parameters.select(EXTRACTION), self.convention, self.afresh, self.mark, self.lean
        with naming(self.registration):
            files = sorted(filter(Path.is_file, Path(self.registration).iterdir())) if self.registration else []
            return hashlib.sha256(b"".join([repr((options, digests)).encode(), *map(Path.read_bytes, files)])).digest()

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

    def decode(self, entry: Entry) -> Print:
        record = entry.record
        source = functools.partial(square_pixels, record) if record.pixels else None
        mark = record.markup.latent if self.mark is None else self.mark
        with naming(entry.name):
            if record.template and not self.region and not (self.afresh and record.pixels):
                template = record.template(entry.ppi)
                template = template.as_mark() if mark else template
                template = template.lean() if self.lean else template
                return Print(entry.name, template, source=source, markup=record.markup)
            if not record.pixels:
                raise ThenarError("it holds minutiae but no image, so `region=` has nothing to outline; give the image")
            made = self._extract(entry, mark)
            reasons = made.assessment.reasons
            return Print(entry.name, made.template, made.image, made.ridges, source, record.markup, made, reasons)

    def _extract(self, entry: Entry, mark: bool) -> "Extraction":
        from thenar.extraction.pipeline import Settings, extract_record

        own = self.reader_file
        network = own.network() if own else None
        settings = Settings(entry.ppi, self.parameters, self.registration, self.region, mark, self.lean, network)
        made = extract_record(entry.record, settings)
        return replace(made, template=made.template.read_by(own.digest())) if own else made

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
    mark: bool | None = None,
    region: RegionLike | None = None,
    lean: bool = False,
    number: int | None = None,
    convention: Convention | None = None,
    afresh: bool = False,
    parameters: Parameters | None = None,
    registration: PathLike | None = None,
    reader: PathLike | None = None,
) -> Template:
    """Make the template of one print.

    Parameters
    ----------
    source
        A path, the bytes of a file, an array or a PIL image. A file may hold an image, minutiae or both.
    ppi
        The resolution. By default the file's, where the ridges bear it out, or else 500.
        `Template.ppi_source` tells which it was.
    mark
        It is a crime-scene mark: read it harder, and match it at other scales and mirrored too. By default, only a
        latent record is one. A template that was saved as a mark stays one.
    region
        The only part of the image to read: a polygon as rows of x and y in the source's pixels, an array that is true
        inside, or a mask image that is white inside, as a path, bytes or a PIL image.
    lean
        Leave the ridges out of the template, which then matches by its minutiae alone.
    number
        Which print, from 1, in a file that holds several.
    convention
        For an .xyt file: "nbis" or "m1".
    afresh
        Extract from the image even where minutiae come with it. `Template.extracted` tells which was done.
    registration
        A folder from `thenar train registration`, to use in place of the shipped network and reference.
    reader
        A file from `thenar train reader`, to use in place of the shipped ridge reader. Scores are then uncalibrated.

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
    reading = Reader.of(
        ppi=ppi,
        mark=mark,
        region=region,
        lean=lean,
        convention=convention,
        afresh=afresh,
        parameters=parameters,
        registration=registration,
        reader=reader,
    )
    return reading.read(source, number).template


def extract_all(
    source: Source,
    *,
    ppi: float | None = None,
    mark: bool | None = None,
    region: RegionLike | None = None,
    lean: bool = False,
    convention: Convention | None = None,
    afresh: bool = False,
    parameters: Parameters | None = None,
    registration: PathLike | None = None,
    reader: PathLike | None = None,
) -> list[Template]:
    """The template of every print in a file, each with its `position`. The options are those of `extract`.

    A print that cannot be read is left out with a warning that says why, unless none can be read.

    Examples
    --------
    >>> [template.ppi for template in thenar.extract_all("left-1.thenar")]
    [500.0]
    """
    reading = Reader.of(
        ppi=ppi,
        mark=mark,
        region=region,
        lean=lean,
        convention=convention,
        afresh=afresh,
        parameters=parameters,
        registration=registration,
        reader=reader,
    )
    results = [result.template if isinstance(result, Print) else result for _, result in reading.read_all(source)]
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
    from thenar.extraction.pipeline import Settings, read_ridges
    from thenar.extraction.registration.registrar import register_ridges

    entry = Reader(ppi).choose(source, number)
    with naming(entry.name):
        ridges = read_ridges(entry.record, Settings(entry.ppi)).ridges
        return register_ridges(ridges, entry.record.position, registration).pose
