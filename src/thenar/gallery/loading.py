"""Loading stored prints. This is the one place that notices damage, and words it."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from thenar.base.errors import DamagedStoreError, ThenarError
from thenar.base.messages import api
from thenar.base.parallel import attempt, in_parallel
from thenar.gallery import schema
from thenar.gallery.case_log import CaseLog
from thenar.gallery.connections import is_damage
from thenar.gallery.facts import Facts, position_of
from thenar.gallery.records import CONTENTS, FACTS, Digests, Enrolment, RawPrint, Row, decode, select
from thenar.model.template import Template

CHECKED_AT_ONCE = 64  # prints, by one thread


@dataclass(frozen=True)
class Loaded:
    """The sound parts of one print."""

    row: Row | None  # None if its identity is damaged; a damaged name is left empty
    template: bytes | None
    facts: Facts | None = None


class Loader:
    """A print's key is random, so that a cache can never be mistaken for that of another gallery or a backup."""

    def __init__(self, db: sqlite3.Connection, version: int, damaged_keys: set[int]) -> None:
        """`damaged_keys` outlasts the transaction, so that a later search can name a print that it never meets."""
        self._db = db
        self._checksummed = version >= schema.FIRST_CHECKSUMMED
        self._tagged = version >= schema.FIRST_TAGGED
        self._damaged_keys = damaged_keys
        self.damage: dict[int, str] = {}  # a line for each damaged print that this transaction has loaded, by key
        self.revision, self.salt = schema.about(db)
        self._digests = Digests(self.salt)
        self.case_log = CaseLog(db, self._digests)

    def load(self, key: int, parse: bool = False) -> Loaded | None:
        """None if there is no such print. `parse` also finds an intact template that this release cannot read."""
        parse = parse or key in self._damaged_keys
        try:
            records = list(select(self._db, "WHERE key = ?", signed(key)))
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self._note(key, f"the print with key {key}: its page is damaged; restore the gallery")
            return Loaded(None, None)
        self.damage.pop(key, None)
        found = self._checked(records[0]) if records else None
        if parse and found and found.row and found.template:
            try:
                Template.from_bytes(found.template)
            except ThenarError as error:
                self._note(key, f"{found.row.title}: " + error.message)
                found = Loaded(found.row, None, found.facts)
        if key not in self.damage:
            self._damaged_keys.discard(key)
        return found

    def unreadable(self) -> list[int]:
        """The keys of the templates known to be damaged. Each is loaded again, as the file may have been restored."""
        return [key for key in self._damaged_keys.copy() if (found := self.load(key)) and not found.template]

    def recall_damage(self) -> None:
        """Adds what earlier transactions found, so that a print which was left out of the index is still named."""
        self.unreadable()

    def note_match(self, key: int, score: float) -> None:
        if key in self.damage:
            self.damage[key] += f" (it matches the probe, at {score:.0f})"

    def templates(self, keys: list[int]) -> dict[int, bytes]:
        """Leaves out those that are gone or damaged. It serves thousands, so it loads only the doubtful whole."""
        query = (
            "SELECT CAST(identity AS BLOB), CAST(template AS BLOB), content "
            f"FROM prints JOIN {CONTENTS} USING (print) WHERE key = ? AND identity NOTNULL AND template NOTNULL"
        )
        templates = {}
        for key in keys:
            try:
                identity, template, content = self._db.execute(query, (signed(key),)).fetchone() or (b"", b"", None)
                sound = content == self._digests.of(decode(identity), template) and key not in self._damaged_keys
            except sqlite3.DatabaseError:
                sound = False
            if sound:
                templates[key] = template
            elif (found := self.load(key)) and found.template:
                templates[key] = found.template
        return templates

    def unchecked_template(self, key: int) -> bytes:
        """Empty if it is gone, or its page is damaged."""
        query = f"SELECT CAST(template AS BLOB) FROM prints JOIN {CONTENTS} USING (print) WHERE key = ?"
        with suppress(sqlite3.DatabaseError):
            for (template,) in self._db.execute(query, (signed(key),)):
                return template or b""
        return b""

    def nameless(self, key: int) -> bytes:
        """The template of a print whose identity is damaged, so that a search can say whether it matches."""
        found = self.load(key)
        if found and not found.row:
            with suppress(sqlite3.DatabaseError):
                return next(select(self._db, "WHERE key = ?", signed(key))).template
        return b""

    def removed(self, keys: list[int]) -> list[int]:
        return [key for key in keys if self.load(key) is None]

    def enrolment(self, key: int, with_image: bool = True) -> tuple[int, Enrolment]:
        """The number of a print that is there, and all that is stored of it."""
        found = self.load(key, parse=True)
        if not found or key in self.damage or not (found.row and found.template and found.facts):
            raise DamagedStoreError(self.damage.get(key, f"the print with key {key} is lost; restore the gallery"))
        row = found.row
        image = self.image(row.print, found.facts) if with_image else b""
        if image is None:
            raise DamagedStoreError(f"{row.title}: the kept image is damaged; " + _advice(row))
        return row.print, Enrolment(row.identity, Template.from_bytes(found.template), row.name, found.facts, image)

    def image(self, number: int, facts: Facts) -> bytes | None:
        """Empty if none was kept, and None if it is damaged."""
        if not facts.image:
            return b""
        query = f"SELECT coalesce(CAST(image AS BLOB), x'') FROM {FACTS} WHERE print = ?"
        (image,) = self._db.execute(query, (number,)).fetchone() or (b"",)
        return image if hashlib.sha256(image).hexdigest() == facts.image else None

    def keys_in_order(self) -> np.ndarray:
        """In that of enrolment, which is the quickest for reading their templates."""
        return self._keys("SELECT key FROM prints ORDER BY print")

    def _keys(self, query: str, *values: object) -> np.ndarray:
        return np.fromiter((key for (key,) in self._db.execute(query, values)), np.int64).view(np.uint64)

    def problems(self, threads: int = 1) -> list[str]:
        """Everything that is wrong with the file and its prints."""
        doubtful = set(self.keys_in_order().tolist()) - self._plainly_sound(threads)
        problems = sorted(filter(None, map(self._problem_of, doubtful)))
        lost = "print NOT IN (SELECT print FROM prints WHERE print NOTNULL) AND identity != zeroblob(length(identity))"
        try:
            self.case_log.entries()
            problems += self.case_log.damage
            problems += [line for (line,) in self._db.execute("PRAGMA integrity_check") if line != "ok"]
            for (number,) in self._db.execute(f"SELECT print FROM {CONTENTS} WHERE {lost}"):
                problems.append(f"print {number}: its entry is lost, so no search finds it; restore the gallery")
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            problems.append(f"the file is damaged ({error}); restore the gallery")
        return problems

    def _plainly_sound(self, threads: int) -> set[int]:
        """The keys of the sound prints that keep no image, from one pass. It ends at a damaged page."""
        tags = defaultdict[int, set[int]](set)
        sound = set[int]()

        def is_sound(record: RawPrint) -> bool:
            found = self._checked(record)
            if not (found.row and found.template and found.facts) or found.facts.image:
                return False
            template = attempt(Template.from_bytes, found.template)
            return isinstance(template, Template) and self._has_tags(tags[record.key], found.facts, template)

        def sound_among(records: list[RawPrint]) -> list[int]:
            return [record.key for record in records if is_sound(record)]

        with suppress(sqlite3.DatabaseError):
            for key, tag in self._db.execute("SELECT key, tag FROM tags"):
                tags[key].add(tag)
            records = select(self._db, "ORDER BY print")
            batches = iter(lambda: list(islice(records, CHECKED_AT_ONCE)), [])
            for keys in in_parallel(sound_among, batches, threads):
                sound.update(keys)
        return sound

    def _has_tags(self, stored: set[int], facts: Facts, template: Template) -> bool:
        return not self._tagged or stored == set(map(self._digests.tag, facts.tags(position_of(template))))

    def _problem_of(self, key: int) -> str:
        try:
            number, held = self.enrolment(key)
            tags = {tag for (tag,) in self._db.execute("SELECT tag FROM tags WHERE key = ?", (signed(key),))}
        except DamagedStoreError as error:
            return error.message
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return f"the print with key {key}: a page of its facts is damaged; restore the gallery"
        if not self._has_tags(tags, held.facts, held.template):
            return f"{held.row(number).title}: its tags are damaged, so filters miss it; restore the gallery"
        return ""

    def _checked(self, record: RawPrint) -> Loaded:
        row, whole = self._checked_row(record)
        if row is None:
            return Loaded(None, None)
        facts = Facts.decode(record.facts) if whole else None
        if record.content != self._digests.of(row.identity, record.template):
            self._note(record.key, f"{row.title}: the template is damaged; " + _advice(row))
            return Loaded(row, None, facts)
        return Loaded(row, record.template, facts)

    def _checked_row(self, record: RawPrint) -> tuple[Row | None, bool]:
        """As in `Loaded`, and whether all but the template is sound."""
        row = record.row
        if record.owner != self._digests.of(row.identity):
            self._note(record.key, f"print {row.print}: its identity is damaged; " + _advice(row))
            return None, False
        if self._checksummed and record.checksum != self._digests.checksum(record):
            row = Row(row.print, row.identity, "")
            self._note(record.key, f"{row.title}: its name or its entry is damaged; " + _advice(row))
            return row, False
        return row, True

    def _rows_of(self, records: Iterable[RawPrint]) -> list[Row]:
        """Without those whose identity is damaged."""
        return [row for row, _ in map(self._checked_row, records) if row]

    def _note(self, key: int, line: str) -> None:
        key %= 2**64
        self.damage[key] = line
        self._damaged_keys.add(key)


def _advice(row: Row) -> str:
    return "restore the gallery, or erase it with " + api("Gallery.remove", prints=[row.print]) + " and enrol it again"


def signed(key: int) -> int:
    """The core's keys have no sign and SQLite's have one, which only damage sets."""
    return key - 2**64 if key >= 2**63 else key
