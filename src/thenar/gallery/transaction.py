"""Reading the prints in a store."""

import functools
import hashlib
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from thenar.base.errors import DamagedStoreError, ThenarError
from thenar.base.messages import api
from thenar.gallery import schema
from thenar.gallery.connections import is_damage
from thenar.gallery.facts import POSITION, UNSOLVED, Facts, Filter, Tag, position_of
from thenar.gallery.records import Digests, Enrolment, RawPrint, Row, decode, select
from thenar.matching.search import Selection
from thenar.model.identities import likeness, normalise, plain
from thenar.model.template import Template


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
    facts: Facts | None = None  # None if they cannot be vouched for


class Transaction:
    """A print's key is random, so that a cache can never be mistaken for that of another gallery or a backup."""

    def __init__(self, db: sqlite3.Connection, version: int, suspects: set[int]) -> None:
        """`suspects` holds the keys of prints that were found damaged, and outlasts the transaction."""
        self._db = db
        self._sealed = version >= schema.FIRST_SEALED
        self._tagged = version >= schema.FIRST_TAGGED
        self._suspects = suspects
        self.revision, self.salt = schema.about(db)
        self._digests = Digests(self.salt)

    def all_keys(self) -> np.ndarray:
        """Sorted."""
        return np.sort(self._keys("SELECT key FROM prints"))

    def keys_in_order(self) -> np.ndarray:
        """In that of enrolment, which is the quickest for reading their templates."""
        return self._keys("SELECT key FROM prints ORDER BY print")

    def keys_of(self, identity: str) -> np.ndarray:
        """In the order of enrolment."""
        owner = self._digests.of(self.spelling(identity))
        return self._keys("SELECT key FROM prints WHERE owner = ? ORDER BY print", owner)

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

    def selection(self, wanted: Filter) -> Selection:
        """The prints that pass a filter."""
        unsolved = self.tagged({UNSOLVED})
        lists = [self.tagged(choice) for choice in wanted.choices] + [unsolved] * wanted.unsolved
        if not lists:
            return Selection(without=unsolved if len(unsolved) else None)
        only = functools.reduce(functools.partial(np.intersect1d, assume_unique=True), lists)
        return Selection(only if wanted.unsolved else np.setdiff1d(only, unsolved, assume_unique=True))

    def tagged(self, tags: frozenset[Tag] | set[Tag]) -> np.ndarray:
        """The sorted keys of the prints that have any of these tags."""
        if not self._tagged and any(key == POSITION for key, _ in tags):  # an older gallery's templates must be read
            return np.array([key for key in self.all_keys().tolist() if tags & self._tags_of(key)], np.uint64)
        lists = [self._keys("SELECT key FROM tags WHERE tag = ?", self._digests.tag(tag)) for tag in tags]
        return np.sort(np.concatenate([np.zeros(0, np.uint64), *lists]))

    def position_of(self, key: int) -> int | None:
        """From its tags, which is far quicker than from its template. None if it has none."""
        codes = self._digests.positions()
        tags = self._db.execute("SELECT tag FROM tags WHERE key = ?", (_signed(key),)).fetchall()
        return next((codes[tag] for (tag,) in tags if tag in codes), None)

    def _tags_of(self, key: int) -> set[Tag]:
        found = self.examine(key, parse=True)
        if not (found and found.template and found.facts):
            return set()
        return found.facts.tags(position_of(Template.from_bytes(found.template)))

    def is_unsolved(self, identity: str) -> bool | None:
        """Whether the name is that of an unsolved mark or of a person. None if it is not in use."""
        query = "SELECT EXISTS (SELECT 1 FROM tags WHERE tags.key = prints.key AND tag = ?) FROM prints WHERE owner = ?"
        owner = self._digests.of(self.spelling(identity))
        found = self._db.execute(query, (self._unsolved_tag, owner)).fetchone()
        return bool(found[0]) if found else None

    def check_kind(self, identity: str, unsolved: bool) -> None:
        """A mark under a person's name would pass for that person's."""
        any_unsolved = (
            unsolved or self._db.execute("SELECT 1 FROM tags WHERE tag = ?", (self._unsolved_tag,)).fetchone()
        )
        if any_unsolved and self.is_unsolved(identity) is (not unsolved):
            held = "a person" if unsolved else "an unsolved mark"
            raise ThenarError(f"{identity!r} is the name of {held} in this gallery; choose another")

    @functools.cached_property
    def _unsolved_tag(self) -> int:
        return self._digests.tag(UNSOLVED)

    def image(self, number: int, facts: Facts) -> bytes | None:
        """Empty if none was kept, and None if it is damaged."""
        if not facts.image:
            return b""
        query = "SELECT coalesce(CAST(image AS BLOB), x'') FROM dossiers WHERE print = ?"
        (image,) = self._db.execute(query, (number,)).fetchone() or (b"",)
        return image if hashlib.sha256(image).hexdigest() == facts.image else None

    def enrolment(self, key: int, with_image: bool = True) -> tuple[int, Enrolment]:
        """The number of a print that is there, and all that is stored of it."""
        found = self.examine(key, parse=True)
        if not found or found.damage or not (found.row and found.template and found.facts):
            raise DamagedStoreError(found.damage if found else f"the print with key {key} is lost; restore the gallery")
        row = found.row
        image = self.image(row.print, found.facts) if with_image else b""
        if image is None:
            raise DamagedStoreError(f"{row.title}: the kept image is damaged; " + _advice(row))
        return row.print, Enrolment(row.identity, Template.from_bytes(found.template), row.name, found.facts, image)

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
                found = Finding(found.row, None, f"{found.row.title}: " + error.message, found.facts)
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

    def listing(self, identity: str | None, unsolved: bool) -> list[Finding]:
        """Every print of one kind, or one identity's, in order. Templates are not read."""
        condition = () if identity is None else ("WHERE owner = ?", self._digests.of(self.spelling(identity)))
        records = sorted(select(self._db, *condition, templates=False), key=lambda record: record.print)
        marks = set(self.tagged({UNSOLVED}).tolist())
        return [self._judge(record, templates=False) for record in records if (record.key in marks) == bool(unsolved)]

    def look_alikes(self, identity: str) -> dict[str, list[RawPrint]]:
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
        spellings: dict[str, list[RawPrint]] = {}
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

    def reading_of(self, identity: str, source: bytes, recipe: bytes) -> Finding | None:
        """The identity's sound print that was read from this source in this way, if it has one."""
        identity = self.spelling(identity)
        records = list(select(self._db, "WHERE source = ?", self._digests.of(identity, source)))
        findings = [self._judge(record) for record in records if record.recipe == self._digests.of(identity, recipe)]
        return next((found for found in findings if not found.damage), None)

    def numbered(self, number: int) -> list[RawPrint]:
        if abs(number) >= 2**63:
            return []
        return list(select(self._db, "WHERE print = ?", number, templates=False))

    def pictured_from(self, digest: str) -> list[int]:
        """The keys of the prints that keep an image, and whose facts name this file or this image."""
        query = "SELECT key FROM dossiers JOIN prints USING (print) WHERE length(image) AND instr(facts, ?)"
        return self._keys(query, digest.encode()).tolist()

    def problems(self) -> list[str]:
        """Everything that is wrong with the file and its prints."""
        problems = sorted(filter(None, map(self._problem_of, map(int, self.keys_in_order()))))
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

    def _problem_of(self, key: int) -> str:
        try:
            number, held = self.enrolment(key)
            tags = {tag for (tag,) in self._db.execute("SELECT tag FROM tags WHERE key = ?", (_signed(key),))}
        except DamagedStoreError as error:
            return error.message
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return f"the print with key {key}: a page of its facts is damaged; restore the gallery"
        if self._tagged and tags != set(map(self._digests.tag, held.facts.tags(position_of(held.template)))):
            return f"{held.row(number).title}: its tags are damaged, so filters miss it; restore the gallery"
        return ""

    def _judge(self, record: RawPrint, templates: bool = True) -> Finding:
        row = record.row
        if record.owner != self._digests.of(row.identity):
            return Finding(None, None, f"print {row.print}: its identity is damaged; " + _advice(row))
        template = record.template if templates else None
        part = ""
        if self._sealed and record.seal != self._digests.seal(record):
            facts = None
            row = Row(row.print, row.identity, "")
            part = "its name or its entry"
        else:
            facts = Facts.decode(record.facts)
        if templates and record.content != self._digests.of(row.identity, record.template):
            template = None
            part = "the template"
        damage = part and f"{row.title}: {part} is damaged; " + _advice(row)
        return Finding(row, template, damage, facts)


def _advice(row: Row) -> str:
    return "restore the gallery, or erase it with " + api("Gallery.remove", prints=[row.print]) + " and enrol it again"


def _signed(key: int) -> int:
    """The core's keys have no sign and SQLite's have one, which only damage sets."""
    return key - 2**64 if key >= 2**63 else key
