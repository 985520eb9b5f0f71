"""From any input to its templates. Image code loads only when there is an image."""

import functools
import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np

from thenar.base.errors import NoRidgesError, ThenarError, UnreadableError, naming
from thenar.base.files import PathLike
from thenar.base.messages import setting
from thenar.extraction import imported
from thenar.extraction.entries import Entry, label_of, pick, summary
from thenar.extraction.options import About, Converted
from thenar.extraction.prints import Print
from thenar.extraction.reader_file import ReaderFile
from thenar.extraction.regions import Region, RegionLike, as_region, outline_of
from thenar.formats.cards import Card
from thenar.formats.images import as_grey, square_pixels, squared
from thenar.formats.reading import Hints, Source, name_of, read_bytes, read_records
from thenar.formats.record import Box, Record
from thenar.formats.text import Convention
from thenar.model.orientation import Orientation, OrientationLike
from thenar.model.parameters import DEFAULTS, EXTRACTION, Parameters
from thenar.model.positions import SLAPS, UNKNOWN_FINGER, UNKNOWN_SKIN, parse_position
from thenar.model.template import PPI, Template, check_ppi

if TYPE_CHECKING:
    from thenar.extraction.pipeline import Extraction, Settings

ONE_FINGER = 1.7  # inches; the platen or the box for a rolled finger is no longer
LEAST_TAG = 350  # ppi; lower tags are too often an editor's to say how large an image is


@dataclass(frozen=True)
class ReadOptions:
    """How inputs become templates. Every front takes its options from these fields; `thenar.extract` says more."""

    ppi: Annotated[float | None, About("Resolution of the inputs, where they do not state it reliably.")] = None
    _: KW_ONLY
    mark: Annotated[bool | None, About("It is a crime-scene mark; by default, only a latent record is one.")] = None
    region: Annotated[
        Converted[RegionLike | None, Region | None],
        About('Read only inside "X,Y X,Y X,Y ...", or where this image is white.', "POLYGON|MASK"),
    ] = Converted(lambda given: None if given is None else as_region(given))
    orientation: Annotated[
        Converted[OrientationLike | None, Orientation | None],
        About("How far it is turned counter-clockwise from fingers up; within 30 unless given.", "DEGREES[,WITHIN]"),
    ] = Converted(lambda given: None if given is None else Orientation.of(given))
    position: Annotated[
        Converted[int | str | None, int | None],
        About('The skin that it is of, such as 2 or "left hypothenar", in place of the file\'s.', "CODE|NAME"),
    ] = Converted(lambda given: None if given is None else parse_position(given))
    lean: Annotated[bool, About("Leave the ridges out, and match by minutiae alone.")] = False
    reader: Annotated[
        Converted[PathLike | ReaderFile | None, ReaderFile | None], About("A file with your own ridge reader.")
    ] = Converted(lambda given: given if isinstance(given, ReaderFile | None) else ReaderFile.read(given))
    registration: Annotated[PathLike | None, About("A folder with your own registration.")] = None
    convention: Annotated[Convention | None, About("How .xyt files measure: as mindtct, or as mindtct -m1.")] = None
    size: Annotated[tuple[int, int] | None, About("The width and height of raw grey pixels.", "WxH")] = None
    card: Annotated[Card | None, About("The inputs are ISO 19794-2 cards of this format.")] = None
    split: Annotated[bool, About("Take the fingers of a slap or a card as prints too.")] = True
    afresh: Annotated[bool, About("Extract from the image even where minutiae come with it.")] = False
    own_minutiae: Annotated[bool, About("With a region, keep the file's own minutiae in it.")] = False
    parameters: Annotated[Converted[Parameters | None, Parameters], About("The tunable values.")] = Converted(
        lambda given: given or DEFAULTS
    )

    def __post_init__(self) -> None:
        if self.ppi is not None:
            check_ppi(self.ppi)
        self.hints()  # which checks them

    def hints(self) -> Hints:
        return Hints(self.convention, self.size, self.card)

    def for_references(self) -> "ReadOptions":
        """For the prints that a probe is compared with. It is the probe that is a mark, and has a region and hints."""
        return replace(self, mark=None if self.mark else self.mark, region=None, orientation=None, position=None)

    def fingerprint(self) -> bytes:
        """Differs between options that could make different templates."""
        digests: list[object] = [part and part.digest() for part in (self.region, self.reader)]
        options = self.ppi, self.parameters.select(EXTRACTION), self.hints(), self.afresh, self.mark, self.lean
        digests += self.own_minutiae, self.orientation, self.position
        with naming(self.registration):
            files = sorted(filter(Path.is_file, Path(self.registration).iterdir())) if self.registration else []
            return hashlib.sha256(b"".join([repr((options, digests)).encode(), *map(Path.read_bytes, files)])).digest()

    def records(self, source: Source, name: str = "") -> list[Entry]:
        """What the file itself lists. No image is decoded."""
        name = name or name_of(source)
        with naming(name, UnreadableError):
            source = read_bytes(source) if isinstance(source, str | os.PathLike) else source
            records = read_records(source, self.hints())
        if len(records) == 1:
            return [Entry(name, None, self._in_grey(records[0]), self.ppi, source, in_colour=records[0])]
        # One figure cannot be right for records that differ, so it serves only those that state none.
        mixed = len({record.declared_ppi for record in records} - {None}) > 1
        return [
            Entry(
                f"{name}, print {number} ({label_of(record)})",
                number,
                self._in_grey(record),
                None if mixed and record.declared_ppi else self.ppi,
                source,
                in_colour=record,
            )
            for number, record in enumerate(records, 1)
        ]

    def _in_grey(self, record: Record) -> Record:
        """With any colour mixed so that the ridges are clearest. The mix is chosen when the pixels are first needed."""
        decode = record.pixels
        if not decode:
            return record
        mixes: list[np.ndarray | None] = []

        def pixels() -> np.ndarray:
            image = decode()
            if image.ndim == 2:
                return image
            from thenar.extraction.colour import clearest_mix, mixed
            from thenar.extraction.pipeline import outline_on

            if not mixes:
                square = squared(image, record.aspect)
                outline = outline_on(self.region, square, record) if self.region else None
                mixes.append(clearest_mix(square, self._stated_ppi(record, self.ppi), outline))
            return as_grey(image) if mixes[0] is None else mixed(image, mixes[0])

        return replace(record, pixels=pixels)

    @staticmethod
    def _stated_ppi(record: Record, given: float | None) -> float | None:
        return given or record.declared_ppi or (record.tagged_ppi if (record.tagged_ppi or 0) > LEAST_TAG else None)

    def contents(self, source: Source, name: str = "") -> list[Entry]:
        """The records, and after them the fingers of each slap or card, so that no record's number depends on those."""
        name = name or name_of(source)
        # An image is looked at, read whole, and then cut up, so the latest is kept.
        latest = functools.lru_cache(1)(lambda pixels: pixels())
        entries = self.records(source, name)
        for place, entry in enumerate(entries[:]):
            if not self._may_hold_several(entry):
                continue
            whole = replace(entry.record, pixels=functools.partial(latest, entry.record.pixels))
            entries[place] = replace(entry, record=whole)
            for box, finger in self._fingers(entries[place]):
                number = len(entries) + 1
                label = f"{name}, print {number} ({label_of(finger)}, cut from print {place + 1})"
                entries.append(Entry(label, number, finger, entry.ppi, entry.source, place + 1, box))
        return entries

    def entries(self, source: Source, name: str = "") -> list[Entry]:
        """The contents, but for fingers that could not be printed. There is at least one."""
        contents = self.contents(source, name)
        present = [entry for entry in contents if not self._is_absent(entry)]
        if not present:
            raise NoRidgesError(f"{name or name_of(source)}: it lists {summary(contents)}, and shows none of them")
        return present

    def choose(self, source: Source, number: int | None = None, name: str = "") -> Entry:
        """With no number, a slap or a card is one print."""
        name = name or name_of(source)
        entries = self.records(source, name)
        if number and number > len(entries):
            entries = self.contents(entries[0].source, name)
        return pick(entries, number, name)

    def _may_hold_several(self, entry: Entry) -> bool:
        """From the headers alone. What the user or an examiner has marked up is one print."""
        record = entry.record
        if not self.split or self.region or self._is_mark(record) or not record.pixels:
            return False
        if record.template or record.region:
            return False
        large = max(record.size) > ONE_FINGER * (self._stated_ppi(record, entry.ppi) or PPI)
        return record.position in SLAPS or (large and record.position in (UNKNOWN_FINGER, UNKNOWN_SKIN))

    def _fingers(self, entry: Entry) -> list[tuple[Box, Record]]:
        try:
            with naming(entry.name):
                _decoded(entry.record)  # which `contents` keeps
                from thenar.extraction.slaps.splitting import split

                return split(entry.record, self._settings(entry))
        except ThenarError:  # reading the whole image will meet the same fault, and report it
            return []

    def _is_absent(self, entry: Entry) -> bool:
        """The record of a missing finger may hold nothing, a blank image, or what is left of the finger."""
        record = entry.record
        if not record.missing or record.template:
            return False
        if not record.pixels:
            return True
        from thenar.extraction.pipeline import read_ridges

        try:
            with naming(entry.name):
                read_ridges(record, self._settings(entry))
        except ThenarError as error:
            return isinstance(error, NoRidgesError)
        return False

    def _is_mark(self, record: Record) -> bool:
        return record.markup.latent if self.mark is None else self.mark

    def decode(self, entry: Entry) -> Print:
        print_ = self._decode(entry)
        return replace(print_, template=entry.positioned(self._oriented(print_.template, entry.record), self.position))

    def _oriented(self, template: Template, record: Record) -> Template:
        """The user's orientation is that of the image as it is stored. A record's own is a hint only for a mark."""
        if self.orientation:
            return template.with_orientation(self.orientation.mirrored() if record.mirrored else self.orientation)
        if record.markup.orientation and template.mark:
            return template.with_orientation(record.markup.orientation)
        return template

    def _decode(self, entry: Entry) -> Print:
        record = entry.record
        source = functools.partial(square_pixels, record) if record.pixels else None
        afresh = (self.afresh and record.pixels) or (self.region and not self.own_minutiae)
        with naming(entry.name):
            if not record.pixels and not record.template and not record.missing:
                raise UnreadableError("Thenar reads no such record; ask for it as Type-14 or Type-15, or as an image")
            if not record.pixels and not record.template:
                raise NoRidgesError(f"its record says '{record.missing}', and holds no image; choose another print")
            if record.template and not afresh:
                template, edited = self._import(entry, record.template(entry.ppi))
                return Print(entry.name, template, source=source, markup=record.markup, imported=True, edited=edited)
            if not record.pixels:
                useless = setting("region") + " has nothing to outline"
                raise ThenarError("it holds minutiae but no image, so " + useless + "; give the image")
            made = self._extract(entry)
            reasons = made.assessment.reasons
            return Print(entry.name, made.template, made.image, made.ridges, source, record.markup, made, reasons)

    def _import(self, entry: Entry, own: Template) -> tuple[Template, bool]:
        """The file's minutiae with its image's ridges, and whether they are Thenar's with a person's changes."""
        record = entry.record
        if self._is_mark(record):
            own = own.as_mark()
        if self.region or record.pixels:
            own = self._outlined(own, record)
        if self.region:
            own = imported.within_outline(own)
        if self.lean:
            return own.lean(), False
        if not record.pixels or not len(own):
            return own, False

        entry = replace(entry, ppi=own.ppi)
        with suppress(ThenarError):  # the minutiae can do without their image
            read = self._extract(entry, enlarge=False).template
            if restored := imported.restored(own, read):
                return restored, not np.array_equal(restored.minutiae, read.minutiae)
            if len(own.outline) or imported.is_covered(own, read):
                return imported.with_ridges(own, read), False
        with suppress(ThenarError):
            near = replace(record, region=functools.partial(imported.around, own))
            return imported.with_ridges(own, self._extract(replace(entry, record=near), enlarge=False).template), False
        return own, False

    def _outlined(self, template: Template, record: Record) -> Template:
        return template.with_outline(outline_of(record, self.region, template))

    def _settings(self, entry: Entry) -> "Settings":
        from thenar.extraction.pipeline import Settings

        network = self.reader.network() if self.reader else None
        mark = self._is_mark(entry.record)
        return Settings(entry.ppi, self.parameters, self.registration, self.region, mark, self.lean, network)

    def _extract(self, entry: Entry, enlarge: bool = True) -> "Extraction":
        record = _decoded(entry.record)
        from thenar.extraction.pipeline import extract_record

        own = self.reader
        made = extract_record(record, replace(self._settings(entry), enlarge=enlarge))
        template = self._outlined(made.template, record)
        return replace(made, template=template.read_by(own.digest()) if own else template)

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


def _decoded(record: Record) -> Record:
    """Called before the code for extraction loads, so that a damaged image is refused at once."""
    assert record.pixels
    pixels = record.pixels()
    return replace(record, pixels=lambda: pixels)
