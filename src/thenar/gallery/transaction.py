"""Reading and changing the prints in a store."""

import secrets
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from thenar.base.errors import ThenarError
from thenar.gallery import schema
from thenar.gallery.connections import is_damage
from thenar.gallery.records import Digests, Record, Row, decode, encode, select, write_seal
from thenar.model.identities import likeness, normalise, plain
from thenar.model.template import Template


class Enrolment(NamedTuple):
    identity: str
    template: Template
    name: str = ""
    source: bytes = b""  # a digest of what it was extracted from; a later template from that source replaces it
    recipe: bytes = b""  # and of how it was extracted


class Insertion(NamedTuple):
    key: int | None  # None if the identity had the print already
    replaced: list[int]  # the keys of the prints that gave way to it


class Extent(NamedTuple):
    """Enough of a store to tell later whether prints have only been added."""

    prints: int
    last: tuple[int, int] | None  # the number and the key of the latest


@dataclass(frozen=True)
class Finding:
    """What can be trusted of one print."""

    row: Row | None  # None if its identity is damaged; a damaged name is left empty
    template: bytes | None  # None if it cannot be vouched for
    damage: str = ""


class Transaction:
    """A print's key is random, so that a cache can never be mistaken for that of another gallery or a backup."""

    def __init__(self, db: sqlite3.Connection, version: int, suspects: set[int]) -> None:
        """`suspects` holds the keys of prints that were found damaged, and outlasts the transaction."""
        self._db = db
        self._sealed = version >= schema.FIRST_SEALED
        self._suspects = suspects
        self._revised = False
        self.revision, self.salt = schema.about(db)
        self._digests = Digests(self.salt)

    def all_keys(self) -> np.ndarray:
        """Sorted."""
        return np.sort(self._keys("SELECT key FROM prints"))

    def keys_in_order(self) -> np.ndarray:
        """In that of enrolment, which is the quickest for reading their templates."""
        return self._keys("SELECT key FROM prints ORDER BY print")

    def extent(self) -> Extent:
        last = self._db.execute("SELECT print, key FROM prints ORDER BY print DESC LIMIT 1").fetchone()
        return Extent(self.count(), last)

    def keys_since(self, earlier: Extent, now: Extent) -> np.ndarray | None:
        """The sorted keys that were added between the two, or None if any print was removed."""
        number, key = earlier.last or (0, None)
        if key is not None and self.key_of(number) != key % 2**64:
            return None
        added = np.sort(self._keys("SELECT key FROM prints WHERE print > ?", number))
        return added if earlier.prints + len(added) == now.prints else None

    def _keys(self, query: str, *values: object) -> np.ndarray:
        return np.fromiter((key for (key,) in self._db.execute(query, values)), np.int64).view(np.uint64)

    def unreadable(self) -> np.ndarray:
        """The keys of the prints whose templates are known to be damaged."""
        return np.array(sorted(key for key, found in self.damaged().items() if found.template is None), np.uint64)

    def damaged(self) -> dict[int, Finding]:
        """The damage met so far, by key. It is looked at again, since the file may have been restored."""
        findings = {key: self.examine(key) for key in self._suspects.copy()}
        return {key: found for key, found in findings.items() if found and found.damage}

    def count(self) -> int:
        return self._db.execute("SELECT count(*) FROM prints").fetchone()[0]

    def examine(self, key: int, parse: bool = False) -> Finding | None:
        """None if there is no such print. `parse` also finds an intact template that this release cannot read."""
        try:
            records = list(select(self._db, "WHERE key = ?", _signed(key)))
            found = self._judge(records[0]) if records else None
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            found = Finding(None, None, f"the print with key {key}: its page is damaged; restore the gallery")
        if found and found.row and found.template and (parse or key in self._suspects):
            try:
                Template.from_bytes(found.template)
            except ThenarError as error:
                found = Finding(found.row, None, f"print {found.row.print} of {found.row.identity}: {error}")
        if found and found.damage:
            self._suspects.add(key)
        else:
            self._suspects.discard(key)
        return found

    def key_of(self, number: int) -> int | None:
        found = self._db.execute("SELECT key FROM prints WHERE print = ?", (number,)).fetchone()
        return found[0] % 2**64 if found else None

    def template(self, column: str, value: int) -> bytes | None:
        """By "key" or by "print". None if it is gone or damaged."""
        key = value if column == "key" else self.key_of(value)
        found = None if key is None else self.examine(key)
        return found.template if found else None

    def templates(self, keys: list[int]) -> dict[int, bytes]:
        """Leaves out those that are gone or damaged. A search needs thousands, so only the doubtful are examined."""
        query = (
            "SELECT CAST(identity AS BLOB), CAST(template AS BLOB), content "
            "FROM prints JOIN vault USING (print) WHERE key = ? AND identity NOTNULL AND template NOTNULL"
        )
        found = {}
        for key in keys:
            try:
                identity, template, content = self._db.execute(query, (_signed(key),)).fetchone() or (b"", b"", None)
                sound = content == self._digests.of(decode(identity), template) and key not in self._suspects
            except sqlite3.DatabaseError:
                sound = False
            if template := template if sound else self.template("key", key):
                found[key] = template
        return found

    def nameless(self, key: int) -> bytes:
        """The template of a print whose identity is damaged, so that a search can say whether it matches."""
        found = self.examine(key)
        if not found or found.row:
            return b""
        with suppress(sqlite3.DatabaseError):
            return next(select(self._db, "WHERE key = ?", _signed(key))).template
        return b""

    def removed(self, keys: list[int]) -> list[int]:
        return [key for key in keys if self.examine(key) is None]

    def listing(self, identity: str | None = None) -> list[Finding]:
        """Every print, or one identity's, in order. Templates are not read."""
        condition = () if identity is None else ("WHERE owner = ?", self._digests.of(self.spelling(identity)))
        records = sorted(select(self._db, *condition, templates=False), key=lambda record: record.print)
        return [self._judge(record, templates=False) for record in records]

    def look_alikes(self, identity: str) -> dict[str, list[Record]]:
        """The prints of each stored spelling that looks like this one."""
        owners = {self._digests.of(spelling): spelling for spelling in (identity, normalise(identity))}
        if self._sealed:
            keys = "SELECT key FROM seals WHERE likeness = ? UNION SELECT key FROM prints WHERE owner IN (?, ?)"
            values = self._digests.likeness(identity), self._digests.of(identity), self._digests.of(normalise(identity))
            records = list(select(self._db, f"WHERE key IN ({keys})", *values, templates=False))
        else:
            wanted = likeness(identity)
            records = [
                record for record in select(self._db, templates=False) if likeness(record.row.identity) == wanted
            ]
        spellings: dict[str, list[Record]] = {}
        for record in sorted(records, key=lambda record: record.print):
            spellings.setdefault(owners.get(record.owner, record.row.identity), []).append(record)
        return spellings

    def spelling(self, identity: str) -> str:
        """How the gallery spells an identity, or will."""
        for spelling in dict.fromkeys([identity, normalise(identity)]):
            if self._db.execute("SELECT 1 FROM prints WHERE owner = ?", (self._digests.of(spelling),)).fetchone():
                return spelling
        alike = "SELECT 1 FROM seals WHERE likeness = ?"
        if self._sealed and not self._db.execute(alike, (self._digests.likeness(identity),)).fetchone():
            return normalise(identity)  # as most new identities are, and quickly
        held = [spelling for spelling in self.look_alikes(identity) if plain(spelling) == plain(identity)]
        return held[0] if len(held) == 1 else normalise(identity)

    def has_source(self, identity: str, source: bytes, recipe: bytes) -> bool:
        identity = self.spelling(identity)
        records = list(select(self._db, "WHERE source = ?", self._digests.of(identity, source)))
        recipe = self._digests.of(identity, recipe)
        return any(record.recipe == recipe and not self._judge(record).damage for record in records)

    def insert(self, enrolment: Enrolment) -> Insertion:
        """Add a print, in place of a damaged copy of it or of another reading of its source."""
        new = self._record_of(enrolment)
        keys = "SELECT key FROM seals WHERE essence = ? UNION SELECT key FROM prints WHERE content = ? OR source = ?"
        values = new.essence, new.content, new.source or None
        held = [
            record
            for (key,) in self._db.execute(keys, values).fetchall()
            for record in select(self._db, "WHERE key = ?", key)
        ]
        same = [record for record in held if _is_same(record, new) and not self._judge(record).damage]
        replaced = self.erase([record for record in held if record not in same])
        for record in same:
            if new.source and record.source == new.source:  # so that the source need not be extracted next time
                write_seal(self._db, record._replace(recipe=new.recipe), self._digests)
        if same:
            return Insertion(None, replaced)

        number = self._db.execute("INSERT INTO vault VALUES (NULL, ?, ?, ?)", (new.identity, new.name, new.template))
        new = new._replace(print=number.lastrowid or 0)
        self._db.execute(
            "INSERT INTO prints VALUES (?, ?, ?, ?, ?)",
            (new.key, new.print, new.owner, new.content, new.source or None),
        )
        write_seal(self._db, new, self._digests)
        self._revise()
        return Insertion(new.key, replaced)

    def numbered(self, number: int) -> list[Record]:
        return list(select(self._db, "WHERE print = ?", number, templates=False))

    def erase(self, records: list[Record]) -> list[int]:
        """Returns their keys."""
        for record in records:
            self._db.execute("DELETE FROM prints WHERE key = ?", (record.key,))
            self._db.execute("DELETE FROM seals WHERE key = ?", (record.key,))
            self._revise()
            if self.key_of(record.print) is None:  # a damaged number may be that of somebody else's print
                self._zero(record.print)
        return [record.key % 2**64 for record in records]

    def problems(self) -> list[str]:
        """Everything that is wrong with the file and its prints."""
        findings = (self.examine(int(key), parse=True) for key in self.keys_in_order())
        problems = sorted(found.damage for found in findings if found and found.damage)
        lost = "print NOT IN (SELECT print FROM prints WHERE print NOTNULL) AND identity != zeroblob(length(identity))"
        try:
            problems += [line for (line,) in self._db.execute("PRAGMA integrity_check") if line != "ok"]
            for (number,) in self._db.execute(f"SELECT print FROM vault WHERE {lost}"):
                problems.append(f"print {number}: its entry is lost, so no search finds it; restore the gallery")
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            problems.append(f"the file is damaged ({error}); restore the gallery")
        return problems

    def _revise(self) -> None:
        if not self._revised:
            self._db.execute("UPDATE about SET revision = random()")
        self._revised = True

    def _record_of(self, enrolment: Enrolment) -> Record:
        identity = self.spelling(enrolment.identity)
        template = enrolment.template.to_bytes()
        return Record(
            key=secrets.randbits(63),
            print=0,
            identity=encode(identity),
            name=encode(str(enrolment.name)),
            template=template,
            owner=self._digests.of(identity),
            content=self._digests.of(identity, template),
            source=self._digests.of(identity, enrolment.source) if enrolment.source else b"",
            likeness=self._digests.likeness(identity),
            essence=self._digests.essence(identity, enrolment.template),
            recipe=self._digests.of(identity, enrolment.recipe),
        )

    def _judge(self, record: Record, templates: bool = True) -> Finding:
        row = record.row
        advice = f"restore the gallery, or erase it with `Gallery.remove(prints=[{row.print}])` and enrol it again"
        if record.owner != self._digests.of(row.identity):
            return Finding(None, None, f"print {row.print}: its identity is damaged; {advice}")
        template, part = record.template if templates else None, ""
        if self._sealed and record.seal != self._digests.seal(record):
            row, part = Row(row.print, row.identity, ""), "its name or its entry"
        if templates and record.content != self._digests.of(row.identity, record.template):
            template, part = None, "the template"
        return Finding(row, template, part and f"print {row.print} of {row.identity}: {part} is damaged; {advice}")

    def _zero(self, number: int) -> None:
        for column in ("identity", "name", "template"):
            query = f"SELECT 1 FROM vault WHERE print = ? AND typeof({column}) IN ('blob', 'text')"
            if self._db.execute(query, (number,)).fetchall():  # else it is damaged, and holds nothing
                with self._db.blobopen("vault", column, number) as blob:
                    blob.write(bytes(len(blob)))


def _is_same(held: Record, new: Record) -> bool:
    if held.content == new.content:
        return True
    # Reading a file again may correct only what is known of it, such as that its resolution is no longer assumed.
    # A print with no recipe is from before templates recorded that.
    read_again = held.recipe and new.source and held.source == new.source
    return held.essence == new.essence and not read_again


def _signed(key: int) -> int:
    """The core's keys have no sign and SQLite's have one, which only damage sets."""
    return key - 2**64 if key >= 2**63 else key
