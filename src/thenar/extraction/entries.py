"""The prints that a source holds, before any is decoded."""

from dataclasses import dataclass

import numpy as np

from thenar.base.errors import ThenarError
from thenar.base.messages import setting
from thenar.base.printable import counted
from thenar.formats.depth import deep_samples
from thenar.formats.images import square_pixels
from thenar.formats.reading import Source
from thenar.formats.record import Box, Record
from thenar.formats.signatures import kind_of
from thenar.model.positions import SLAPS, UNKNOWN_FINGER, position_name
from thenar.model.template import Template

MOST_NAMED = 30  # prints in one message


@dataclass(frozen=True)
class Listed:
    """What can be said of a print without extracting it."""

    number: int  # from 1, as `number=` takes it
    format: str  # the file's
    position: int
    label: str  # the position in words, with any remark
    size: tuple[int, int] | None  # of its image, if it has one
    ppi: float | None  # as the file states it, which may be wrong; for a finger that was cut out, as it was read
    minutiae: bool  # whether the file gives them
    mark: bool
    missing: str | None  # such as "amputated"
    within: int | None  # the number of the slap or card that it was cut from
    box: Box | None  # where it lies there


@dataclass(frozen=True)
class Entry:
    """One of a source's prints, not yet decoded."""

    name: str
    number: int | None  # from 1; None for a source's only record
    record: Record
    ppi: float | None  # the user's, where it applies
    source: Source  # with a path, its content
    within: int | None = None
    box: Box | None = None
    in_colour: Record | None = None  # the record before any colour was mixed to grey

    def samples(self) -> np.ndarray:
        """Its image in square pixels, with its own colour and, from a file of one image, its own depth."""
        record = self.in_colour or self.record
        pixels = square_pixels(record, colour=True)
        if not isinstance(self.source, bytes) or self.number or record.format == "raw" or record.aspect != 1:
            return pixels
        deep = deep_samples(self.source, pixels) if kind_of(self.source) == "image" else None
        return pixels if deep is None else deep

    def positioned(self, template: Template, position: int | None) -> Template:
        """A finger cut from a slap keeps its own position, unless the position given for the slap contradicts it."""
        if position is None:
            return template
        if not self.within or position not in SLAPS:
            return template.with_position(position)
        return template if template.position in SLAPS[position] else template.with_position(UNKNOWN_FINGER)

    def listed(self) -> Listed:
        record = self.record
        return Listed(
            number=self.number or 1,
            format=record.format,
            position=record.position,
            label=label_of(record),
            size=record.size if record.pixels else None,
            ppi=record.declared_ppi or record.tagged_ppi,
            minutiae=record.template is not None,
            mark=record.markup.latent,
            missing=record.missing or None,
            within=self.within,
            box=self.box,
        )


def only_print(entries: list[Entry]) -> Entry | None:
    """The one record that holds a print, if there is just one."""
    held = [entry for entry in entries if not entry.within and (entry.record.pixels or entry.record.template)]
    return held[0] if len(held) == 1 else None


def part_latents(entries: list[Entry], latents: bool) -> tuple[list[Entry], list[Entry]]:
    """The latents or else the known prints, and then the others. A file of one kind is all taken.

    A record that holds both kinds does not say that its latents were left by the person who gave its prints.
    """
    numbers = {entry.number or 1 for entry in entries if entry.record.markup.latent}
    wanted: list[Entry] = []
    others: list[Entry] = []
    for entry in entries:
        is_latent = (entry.within or entry.number or 1) in numbers
        (wanted if is_latent == latents else others).append(entry)
    return (wanted, others) if wanted else (entries, [])


def pick(entries: list[Entry], number: int | None, name: str) -> Entry:
    if number is None and (only := entries[0] if len(entries) == 1 else only_print(entries)):
        return only
    if number is None or not 1 <= number <= len(entries):
        raise ThenarError(
            f"{name}: it holds {summary(entries)}; choose one with " + setting("number") + ", or extract them all"
        )
    return entries[number - 1]


def label_of(record: Record) -> str:
    return ", ".join(filter(None, [position_name(record.position), record.remark, record.missing]))


def summary(entries: list[Entry]) -> str:
    """Such as "2 prints (1: right thumb, 2: left thumb)"."""
    named = [f"{entry.number or 1}: {label_of(entry.record)}" for entry in entries[:MOST_NAMED]]
    rest = ", and more" if len(entries) > MOST_NAMED else ""
    return f"{counted(len(entries), 'print')} ({', '.join(named)}{rest})"
