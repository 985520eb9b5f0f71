"""A stored print, and the digests by which it is found and its damage is noticed."""

import functools
import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from thenar.base.errors import ThenarError
from thenar.base.printable import printable
from thenar.gallery.facts import POSITION, Facts, Tag, position_of
from thenar.model.identities import likeness
from thenar.model.template import EXAMINER, Template


@dataclass(frozen=True)
class Row:
    print: int  # its number, which is never reused
    identity: str
    name: str

    @property
    def title(self) -> str:
        """For a message, which may be shown on a terminal."""
        return f"print {self.print} of {printable(self.identity)}"


class Enrolment(NamedTuple):
    """All that is stored of a print."""

    identity: str
    template: Template
    name: str = ""
    facts: Facts = Facts()
    image: bytes = b""
    recipe: bytes = b""  # a digest of how it was extracted, if that was just now

    def row(self, number: int) -> Row:
        return Row(number, self.identity, self.name)


class RawPrint(NamedTuple):
    """A print's columns as they were read. Any of them may be damaged, and an absent one is empty."""

    key: int
    print: int
    identity: bytes
    name: bytes
    template: bytes
    owner: bytes  # the digest of the identity
    content: bytes  # of the identity and the template's bytes
    source: bytes  # of the identity and the file that the template came from
    likeness: bytes = b""  # of what the identity looks like
    essence: bytes = b""  # of the identity and the template's values, in whatever format it was stored
    recipe: bytes = b""  # of the settings and the release that read that file
    facts: bytes = b""
    seal: bytes = b""  # of all the others

    @property
    def row(self) -> Row:
        return Row(self.print, decode(self.identity), decode(self.name))


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")  # file names need not be UTF-8


def decode(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def select(db: sqlite3.Connection, condition: str = "", *values: object, templates: bool = True) -> Iterator[RawPrint]:
    return map(RawPrint._make, db.execute(f"{_query(templates)} {condition}", values))


@functools.cache
def _query(templates: bool) -> str:
    """Damage can change a value's type, so each is cast."""
    blobs = [column if templates or column != "template" else "NULL" for column in RawPrint._fields[2:]]
    columns = ", ".join(f"coalesce(CAST({column} AS BLOB), x'')" for column in blobs)
    tables = "prints LEFT JOIN vault USING (print) LEFT JOIN dossiers USING (print) LEFT JOIN seals USING (key)"
    return f"SELECT key, coalesce(CAST(print AS INTEGER), 0), {columns} FROM {tables}"


def write_seal(db: sqlite3.Connection, record: RawPrint, digests: "Digests") -> None:
    values = record.key, record.likeness, record.essence, record.recipe, digests.seal(record)
    db.execute("INSERT OR REPLACE INTO seals VALUES (?, ?, ?, ?, ?)", values)


def write_tags(db: sqlite3.Connection, key: int, tags: Iterable[Tag], digests: "Digests") -> None:
    db.executemany("INSERT INTO tags VALUES (?, ?)", [(digests.tag(tag), key) for tag in tags])


@dataclass(frozen=True)
class Digests:
    """They are salted, so that one gallery's say nothing about another's."""

    salt: bytes

    def of(self, identity: str, content: bytes = b"") -> bytes:
        return self._hash(encode(identity) + b"\0" + content)

    def likeness(self, identity: str) -> bytes:
        return self.of(likeness(identity))

    def tag(self, tag: Tag) -> int:
        return int.from_bytes(self._hash(ascii(tag).encode())[:8], signed=True)

    @functools.lru_cache(16)  # noqa: B019 - it keeps only a salt alive
    def positions(self) -> dict[int, int]:
        """The code that each position's tag stands for."""
        return {self.tag((POSITION, str(code))): code for code in range(256)}

    def essence(self, identity: str, template: Template) -> bytes:
        *corner_and_cell, cells = template.core.area()
        values = (
            template.core.rows(),
            [*corner_and_cell, *cells.shape, *template.core.source()[:4]],  # its size, resolution and position
            template.core.pose(),
        )
        numbers = b"".join(np.asarray(some, "<f4").tobytes() for some in values)
        kind = b"mark" * template.mark + b"examiner" * (template.extractor == EXAMINER)
        ridges = template.core.waves()[1].astype("<u2").tobytes()
        return self.of(identity, numbers + np.packbits(cells).tobytes() + kind + ridges)

    def seal(self, record: RawPrint) -> bytes:
        """The template is covered through `content`, so a list of names need not read it."""
        fields = (
            b"%d %d" % (record.key, record.print),
            record.identity,
            record.name,
            record.owner,
            record.content,
            record.source,
            record.likeness,
            record.essence,
            record.recipe,
            *[record.facts] * bool(record.facts),  # which hold the image's digest
        )
        return self._hash(b"".join(len(field).to_bytes(4) + field for field in fields))

    def _hash(self, content: bytes) -> bytes:
        return hashlib.blake2b(content, digest_size=16, key=self.salt).digest()


def seal_all(db: sqlite3.Connection, digests: Digests) -> None:
    """A damaged identity or template still shows afterwards, since `owner` and `content` stay as they are."""
    for (key,) in db.execute("SELECT key FROM prints").fetchall():
        (record,) = select(db, "WHERE key = ?", key)
        identity = record.row.identity
        try:
            essence = digests.essence(identity, Template.from_bytes(record.template))
        except ThenarError:
            essence = b""
        write_seal(db, record._replace(likeness=digests.likeness(identity), essence=essence), digests)


def tag_all(db: sqlite3.Connection, digests: Digests) -> None:
    for record in select(db):
        with suppress(ThenarError):  # a damaged template has no position
            write_tags(db, record.key, Facts().tags(position_of(Template.from_bytes(record.template))), digests)
