"""Adding prints to a store, and erasing them."""

import hashlib
import secrets
import sqlite3
from dataclasses import replace
from typing import NamedTuple

from thenar.base.parallel import attempt
from thenar.gallery import sameness, schema
from thenar.gallery.facts import Facts, position_of
from thenar.gallery.kept import keep_source
from thenar.gallery.loading import Loaded
from thenar.gallery.records import (
    CHECKSUMS,
    COLUMNS,
    CONTENTS,
    FACTS,
    Enrolment,
    RawPrint,
    encode,
    select,
    write_checksum,
    write_tags,
    zero,
)
from thenar.gallery.transaction import Transaction
from thenar.model.template import Template

KEY_BITS = 63  # all that SQLite's integers hold without a sign
PERSONAL = {CONTENTS: ("identity", "name", "template"), FACTS: ("facts", "image")}


class Insertion(NamedTuple):
    key: int | None  # None if the identity had the print already, with all these facts
    number: int  # the print's, either way
    replaced: list[int]  # the keys of the prints that gave way to it
    new: bool = False  # false if it is the same print as before, even with more facts
    beside_marks: bool = False  # whether the gallery has unsolved marks, which the print may fit


class Change(Transaction):
    """For the holder of the write lock."""

    def __init__(self, db: sqlite3.Connection, damaged_keys: set[int]) -> None:
        super().__init__(db, len(schema.STEPS), damaged_keys)
        self._added = False
        self.erased: list[int] = []  # the keys
        self._successors: dict[int, int | None] = {}  # for the number of each erased print, that of any in its place
        self._erased_names: set[str] = set()

    def insert(self, enrolment: Enrolment, yielding: bool = False) -> Insertion:
        """Add a print, as `sameness.decide` says. One that is `yielding` changes no value that a copy of it has."""
        beside_marks = enrolment.facts.unsolved or self.has_unsolved()
        if beside_marks:
            self.check_kind(enrolment.identity, enrolment.facts.unsolved)
        image = enrolment.image
        facts = replace(enrolment.facts, image=hashlib.sha256(image).hexdigest() if image else "")
        new = self._record_of(enrolment)
        records, held = self._related(new, enrolment)
        for one in held:
            if yielding and one.facts:
                facts = replace(facts, meta=facts.meta | one.facts.meta)

        decision = sameness.decide(enrolment.template, facts, held)
        if decision.action == "skip":
            for record, one in zip(records, held, strict=True):
                if one.is_copy and one.same_source:  # so that the source need not be extracted next time
                    write_checksum(self._db, record._replace(recipe=new.recipe), self._digests)
            number = next(record.print for record, one in zip(records, held, strict=True) if one.is_copy)
            return self._placed(enrolment, Insertion(None, number, [], beside_marks=beside_marks), [])

        replaced = [records[place] for place in decision.replaced]
        for found in map(self._checked, replaced):
            if found.row and found.facts:
                image = image or self._image_for(enrolment.template, found)
                facts = facts.after(found.facts)
                new = new._replace(name=new.name or encode(found.row.name))
        facts = replace(facts, image=hashlib.sha256(image).hexdigest() if image else "")
        erased = self.erase(replaced)
        new = new._replace(facts=facts.encode(), source=self._source_of(new.row.identity, facts))
        number = self._append(new, image)
        write_tags(self._db, new.key, facts.tags(position_of(enrolment.template)), self._digests)
        return self._placed(enrolment, Insertion(new.key, number, erased, decision.new, beside_marks), replaced)

    def _placed(self, enrolment: Enrolment, insertion: Insertion, replaced: list[RawPrint]) -> Insertion:
        """Notes what the cases must know of it."""
        for number in filter(None, [*(record.print for record in replaced), enrolment.succeeds]):
            self._successors[number] = insertion.number
        if insertion.new and insertion.beside_marks and not enrolment.succeeds:
            self.case_log.note_unsought(insertion.number)
        return insertion

    def finish(self) -> None:
        """Makes the cases follow the prints that were replaced, and forget those that were erased."""

        def last(number: int | None) -> int | None:
            while number in self._successors and number is not None:
                number = self._successors[number]
            return number

        successors = {old: last(old) for old in self._successors}
        renumbered = [(old, new) for old, new in successors.items() if new is not None]
        self._db.executemany("INSERT OR REPLACE INTO successors VALUES (?, ?)", renumbered)
        self.case_log.follow(successors, [name for name in self._erased_names if not len(self.keys_of(name))])

    def forget(self, records: list[RawPrint]) -> None:
        """Erases them, and the name of anybody who is left with no print."""
        people = (record for record in records if self.is_unsolved(record.row.identity) is False)
        self._erased_names |= {record.row.identity for record in people}
        self.erase(records)

    def number_of(self, enrolment: Enrolment) -> int | None:
        """Of the identity's print with this template, if it has one."""
        return next((record.print for record in self._copies(self._record_of(enrolment))), None)

    def completed(self, enrolment: Enrolment) -> Enrolment:
        """With the position that the reading which it corrects was given, if it has none of its own."""
        if not enrolment.recipe or enrolment.template.position:
            return enrolment
        held = [self._held(record, False, True) for record in self._readings(enrolment)]
        place = sameness.corrected_by(enrolment.template, enrolment.facts, held)
        if place is None or not (earlier := held[place].template) or not earlier.position:
            return enrolment
        return enrolment._replace(template=enrolment.template.with_position(earlier.position))

    def erase(self, records: list[RawPrint]) -> list[int]:
        """Returns their keys."""
        for record in records:
            for table in ("prints", CHECKSUMS, "tags"):
                self._db.execute(f"DELETE FROM {table} WHERE key = ?", (record.key,))
            self._revise(KEY_BITS)
            if self.key_of(record.print) is None:  # a damaged number may be that of somebody else's print
                self._zero(record.print)
                self._successors[record.print] = None
        keys = [record.key % 2**64 for record in records]
        self.erased += keys
        return keys

    def _image_for(self, template: Template, held: Loaded) -> bytes:
        """The image of the print that it replaces. A finger that is cut from a card again may lie in another box."""
        assert held.row and held.facts
        if held.template and Template.from_bytes(held.template).size != template.size:
            return b""
        image = self.image(held.row.print, held.facts) or b""
        return keep_source(image, template) if image and len(template.outline) else image

    def _related(self, new: RawPrint, enrolment: Enrolment) -> tuple[list[RawPrint], list[sameness.Held]]:
        """The identity's copies of a print, and its other readings of the same source."""
        copies = self._copies(new)
        readings = self._readings(enrolment)
        records = list(dict.fromkeys([*copies, *readings]))
        return records, [self._held(one, one in copies and _is_same(one, new), one in readings) for one in records]

    def _held(self, record: RawPrint, is_copy: bool, same_source: bool) -> sameness.Held:
        found = self._checked(record)
        template = attempt(Template.from_bytes, found.template or b"")
        return sameness.Held(template if isinstance(template, Template) else None, found.facts, is_copy, same_source)

    def _copies(self, new: RawPrint) -> list[RawPrint]:
        keys = (
            f"SELECT key FROM {CHECKSUMS} WHERE {COLUMNS['values']} = ? UNION SELECT key FROM prints WHERE content = ?"
        )
        found = self._db.execute(keys, (new.values, new.content)).fetchall()
        return [record for (key,) in found for record in select(self._db, "WHERE key = ?", key)]

    def _readings(self, enrolment: Enrolment) -> list[RawPrint]:
        """Only a fresh reading can correct another. A print that is moved, merged or refreshed has no recipe."""
        if not enrolment.recipe:
            return []
        source = self._source_of(self.spelling(enrolment.identity), enrolment.facts)
        return list(select(self._db, "WHERE source = ?", source))

    def _append(self, new: RawPrint, image: bytes) -> int:
        added = self._db.execute(
            f"INSERT INTO {CONTENTS} VALUES (NULL, ?, ?, ?)", (new.identity, new.name, new.template)
        )
        new = new._replace(print=added.lastrowid or 0)
        if new.facts:
            self._db.execute(f"INSERT INTO {FACTS} VALUES (?, ?, ?)", (new.print, new.facts, image))
        entry = new.key, new.print, new.owner, new.content, new.source or None
        self._db.execute("INSERT INTO prints VALUES (?, ?, ?, ?, ?)", entry)
        write_checksum(self._db, new, self._digests)
        if not self._added:
            self._revise(schema.ADDITION_BITS)
        self._added = True
        return new.print

    def _revise(self, bits: int) -> None:
        """Draws the revision's lowest bits anew. They are random, so that a restored backup repeats no revision."""
        self.revision = self.revision >> bits << bits | secrets.randbits(bits)
        self._db.execute("UPDATE about SET revision = ?", (self.revision,))

    def _record_of(self, enrolment: Enrolment) -> RawPrint:
        identity = self.spelling(enrolment.identity)
        template = enrolment.template.to_bytes()
        return RawPrint(
            key=secrets.randbits(KEY_BITS),
            print=0,
            identity=encode(identity),
            name=encode(str(enrolment.name)),
            template=template,
            owner=self._digests.of(identity),
            content=self._digests.of(identity, template),
            source=self._source_of(identity, enrolment.facts),
            likeness=self._digests.likeness(identity),
            values=self._digests.values(identity, enrolment.template),
            recipe=self._digests.of(identity, enrolment.recipe) if enrolment.recipe else b"",
        )

    def _source_of(self, identity: str, facts: Facts) -> bytes:
        return self._digests.of(identity, bytes.fromhex(facts.source)) if facts.source else b""

    def _zero(self, number: int) -> None:
        for table, columns in PERSONAL.items():
            for column in columns:
                zero(self._db, table, column, number)


def _is_same(held: RawPrint, new: RawPrint) -> bool:
    """For records with the same values. Reading a file again may correct how its resolution was learnt."""
    read_again = held.recipe and new.recipe and held.source == new.source
    return held.content == new.content or not read_again
