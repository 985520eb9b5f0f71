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

# What the file calls these tables and columns. A released format fixes the names.
CONTENTS, FACTS, CHECKSUMS = "vault", "dossiers", "seals"
CASE_TEXTS = "case_texts"
COLUMNS = {"values": "essence", "checksum": "seal"}


@dataclass(frozen=True, slots=True)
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
    succeeds: int = 0  # the number of the print that was just erased to make way for it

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
    values: bytes = b""  # of the identity and the template's values, in whatever format it was stored
    recipe: bytes = b""  # of the settings and the release that read that file
    facts: bytes = b""
    checksum: bytes = b""  # of all the others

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
    renamed = COLUMNS if templates else COLUMNS | {"template": "NULL"}
    blobs = [renamed.get(field, field) for field in RawPrint._fields[2:]]
    columns = ", ".join(f"coalesce(CAST({column} AS BLOB), x'')" for column in blobs)
    joins = [f"{CONTENTS} USING (print)", f"{FACTS} USING (print)", f"{CHECKSUMS} USING (key)"]
    return f"SELECT key, coalesce(CAST(print AS INTEGER), 0), {columns} FROM " + " LEFT JOIN ".join(["prints", *joins])


def write_checksum(db: sqlite3.Connection, record: RawPrint, digests: "Digests") -> None:
    values = record.key, record.likeness, record.values, record.recipe, digests.checksum(record)
    db.execute(f"INSERT OR REPLACE INTO {CHECKSUMS} VALUES (?, ?, ?, ?, ?)", values)


def zero(db: sqlite3.Connection, table: str, column: str, row: int) -> None:
    """Overwrites a value where it lies, which leaves no copy of it."""
    query = f"SELECT 1 FROM {table} WHERE rowid = ? AND typeof({column}) IN ('blob', 'text')"
    if db.execute(query, (row,)).fetchall():  # else it is absent or damaged, and holds nothing
        with db.blobopen(table, column, row) as blob:
            blob.write(bytes(len(blob)))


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

    def values(self, identity: str, template: Template) -> bytes:
        area = template.core.area()
        pose = template.core.pose()
        groups = (
            template.core.rows(),
            [area.left, area.top, area.cell, *area.cells.shape, *template.size, template.ppi, template.position],
            [pose.trust, pose.hand, pose.rotation, pose.shift_x, pose.shift_y, pose.confidence],
        )
        numbers = b"".join(np.asarray(group, "<f4").tobytes() for group in groups)
        mark = b"mark" if template.mark else b""
        examiner = b"examiner" if template.extractor == EXAMINER else b""
        ridges = template.core.waves().astype("<u2").tobytes()
        hint = np.array(template.orientation or (), "<f4").tobytes()
        return self.of(identity, numbers + np.packbits(area.cells).tobytes() + mark + examiner + ridges + hint)

    def checksum(self, record: RawPrint) -> bytes:
        """The template is covered through `content`, so a list of names need not read it."""
        fields = (
            b"%d %d" % (record.key, record.print),
            record.identity,
            record.name,
            record.owner,
            record.content,
            record.source,
            record.likeness,
            record.values,
            record.recipe,
            *([record.facts] if record.facts else []),  # which hold the image's digest
        )
        return self._hash(b"".join([len(field).to_bytes(4) + field for field in fields]))

    def _hash(self, content: bytes) -> bytes:
        return hashlib.blake2b(content, digest_size=16, key=self.salt).digest()


def checksum_all(db: sqlite3.Connection, digests: Digests) -> None:
    """A damaged identity or template still shows afterwards, since `owner` and `content` stay as they are."""
    for (key,) in db.execute("SELECT key FROM prints").fetchall():
        (record,) = select(db, "WHERE key = ?", key)
        identity = record.row.identity
        try:
            values = digests.values(identity, Template.from_bytes(record.template))
        except ThenarError:
            values = b""
        write_checksum(db, record._replace(likeness=digests.likeness(identity), values=values), digests)


def tag_all(db: sqlite3.Connection, digests: Digests) -> None:
    for record in select(db):
        with suppress(ThenarError):  # a damaged template has no position
            write_tags(db, record.key, Facts().tags(position_of(Template.from_bytes(record.template))), digests)
