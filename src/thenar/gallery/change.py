"""Adding prints to a store, and erasing them."""

import hashlib
import secrets
import sqlite3
from dataclasses import replace
from typing import NamedTuple

from thenar.base.parallel import attempt
from thenar.gallery import schema
from thenar.gallery.facts import Facts, position_of
from thenar.gallery.records import Enrolment, Record, encode, select, write_seal, write_tags
from thenar.gallery.transaction import Finding, Transaction
from thenar.model.template import Template

PERSONAL = {"vault": ("identity", "name", "template"), "dossiers": ("facts", "image")}
MOST = 0.5  # as a share


class Insertion(NamedTuple):
    key: int | None  # None if the identity had the print already, with all these facts
    replaced: list[int]  # the keys of the prints that gave way to it
    new: bool = False  # false if it is the same print as before, even with more facts


class Change(Transaction):
    """For the holder of the write lock."""

    def __init__(self, db: sqlite3.Connection, suspects: set[int]) -> None:
        super().__init__(db, len(schema.STEPS), suspects)
        self._revised = False
        self.erased: list[int] = []  # the keys

    def completed(self, enrolment: Enrolment) -> Enrolment:
        """With the position that an earlier reading of its source was given, if it has none of its own."""
        if enrolment.facts.source and not enrolment.template.position:
            for record in self._readings(enrolment):
                if position := _template_of(record).position:
                    return enrolment._replace(template=enrolment.template.with_position(position))
        return enrolment

    def insert(self, enrolment: Enrolment, yielding: bool = False) -> Insertion:
        """Add a print, in place of a damaged copy of it or of another reading of its source, whose facts it keeps.

        One that is `yielding` replaces no reading, and changes no value that the print has already.
        """
        self.check_kind(enrolment.identity, enrolment.facts.unsolved)
        image = enrolment.image
        facts = replace(enrolment.facts, image=hashlib.sha256(image).hexdigest() if image else "")
        new = self._record_of(enrolment)
        readings = [] if yielding else self._readings(enrolment)
        findings = {record: self._judge(record) for record in [*self._copies(new), *readings]}
        same = [one for one, found in findings.items() if not found.damage and (yielding or _is_same(one, new))]
        known = [findings[record].facts or Facts() for record in same]
        if yielding and known:
            facts = replace(facts, meta=facts.meta | known[0].meta)
        if known and not any(map(facts.adds_to, known)):
            for record in same:
                if record in readings:  # so that the source need not be extracted next time
                    write_seal(self._db, record._replace(recipe=new.recipe), self._digests)
            return Insertion(None, self.erase([record for record in findings if record not in same]))

        for found in findings.values():
            if found.row and found.facts:
                image = image or self._image_for(enrolment.template, found)
                facts = facts.after(found.facts if image else replace(found.facts, image=""))
                new = new._replace(name=new.name or encode(found.row.name))
        replaced = self.erase(list(findings))
        new = new._replace(facts=facts.encode(), source=self._source_of(new.row.identity, facts))
        self._append(new, image)
        write_tags(self._db, new.key, facts.tags(position_of(enrolment.template)), self._digests)
        return Insertion(new.key, replaced, new=not same)

    def erase(self, records: list[Record]) -> list[int]:
        """Returns their keys."""
        for record in records:
            for table in ("prints", "seals", "tags"):
                self._db.execute(f"DELETE FROM {table} WHERE key = ?", (record.key,))
            self._revise()
            if self.key_of(record.print) is None:  # a damaged number may be that of somebody else's print
                self._zero(record.print)
        keys = [record.key % 2**64 for record in records]
        self.erased += keys
        return keys

    def has_print(self, enrolment: Enrolment) -> bool:
        return bool(self._copies(self._record_of(enrolment)))

    def _image_for(self, template: Template, held: Finding) -> bytes:
        """A finger that is cut from a card again may lie in another box."""
        assert held.row and held.facts
        if held.template and Template.from_bytes(held.template).size != template.size:
            return b""
        return self.image(held.row.print, held.facts) or b""

    def _copies(self, new: Record) -> list[Record]:
        keys = "SELECT key FROM seals WHERE essence = ? UNION SELECT key FROM prints WHERE content = ?"
        found = self._db.execute(keys, (new.essence, new.content)).fetchall()
        return [record for (key,) in found for record in select(self._db, "WHERE key = ?", key)]

    def _readings(self, enrolment: Enrolment) -> list[Record]:
        """Those of the same part of the same source. A lift may hold several marks, each with its own outline."""
        if not enrolment.facts.source:
            return []
        source = self._source_of(self.spelling(enrolment.identity), enrolment.facts)
        records = list(select(self._db, "WHERE source = ?", source))
        return [record for record in records if _overlap(_template_of(record), enrolment.template)]

    def _append(self, new: Record, image: bytes) -> None:
        added = self._db.execute("INSERT INTO vault VALUES (NULL, ?, ?, ?)", (new.identity, new.name, new.template))
        new = new._replace(print=added.lastrowid or 0)
        if new.facts:
            self._db.execute("INSERT INTO dossiers VALUES (?, ?, ?)", (new.print, new.facts, image))
        entry = new.key, new.print, new.owner, new.content, new.source or None
        self._db.execute("INSERT INTO prints VALUES (?, ?, ?, ?, ?)", entry)
        write_seal(self._db, new, self._digests)
        self._revise()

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
            source=self._source_of(identity, enrolment.facts),
            likeness=self._digests.likeness(identity),
            essence=self._digests.essence(identity, enrolment.template),
            recipe=self._digests.of(identity, enrolment.recipe),
        )

    def _source_of(self, identity: str, facts: Facts) -> bytes:
        return self._digests.of(identity, bytes.fromhex(facts.source)) if facts.source else b""

    def _zero(self, number: int) -> None:
        for table, columns in PERSONAL.items():
            for column in columns:
                query = f"SELECT 1 FROM {table} WHERE print = ? AND typeof({column}) IN ('blob', 'text')"
                if self._db.execute(query, (number,)).fetchall():  # else it is absent or damaged, and holds nothing
                    with self._db.blobopen(table, column, number) as blob:
                        blob.write(bytes(len(blob)))


def _template_of(record: Record) -> Template:
    """An empty one if it is damaged."""
    template = attempt(Template.from_bytes, record.template)
    return template if isinstance(template, Template) else Template.from_minutiae([])


def _overlap(a: Template, b: Template) -> bool:
    """Whether most of either lies within the other. Only a reading of an image has an area of its own."""
    if not all(len(one) and one.core.has_mask() for one in (a, b)):
        return True
    return any(other.covers(one.minutiae[:, :2] * one.ppi / other.ppi).mean() > MOST for one, other in ((a, b), (b, a)))


def _is_same(held: Record, new: Record) -> bool:
    if held.content == new.content:
        return True
    # Reading a file again may correct only what is known of it, such as that its resolution is no longer assumed.
    # A print with no recipe is from before templates recorded that.
    read_again = held.recipe and new.source and held.source == new.source
    return held.essence == new.essence and not read_again
