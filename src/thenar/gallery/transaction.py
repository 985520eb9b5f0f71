"""Finding prints in a store."""

import functools

import numpy as np

from thenar.base.errors import ThenarError
from thenar.gallery import schema
from thenar.gallery.facts import POSITION, UNSOLVED, Filter, Tag, position_of
from thenar.gallery.loading import Loaded, Loader, signed
from thenar.gallery.records import CHECKSUMS, CONTENTS, FACTS, RawPrint, Row, decode, encode, select
from thenar.gallery.users import UserTable
from thenar.matching.search import Generation, Selection
from thenar.model.identities import likeness, normalise, plain
from thenar.model.template import Template


class Transaction(Loader):
    def generation(self, earlier: Generation | None = None) -> Generation:
        """It is `earlier` itself if nothing has changed, which spares counting the prints."""
        if earlier and earlier.revision == self.revision:
            return earlier
        return Generation(self.revision, self.count(), self.last())

    def last(self) -> tuple[int, int] | None:
        """The number and the key of the latest print."""
        return self._db.execute("SELECT print, key FROM prints ORDER BY print DESC LIMIT 1").fetchone()

    def erased_since(self, revision: int) -> bool:
        return (revision ^ self.revision) >> schema.ADDITION_BITS != 0

    def keys_since(self, earlier: Generation, now: Generation) -> np.ndarray | None:
        """The sorted keys that were added between the two, or None if any print was removed."""
        number, key = earlier.last or (0, None)
        if self.erased_since(earlier.revision) or (key is not None and self.key_of(number) != key % 2**64):
            return None
        added = np.sort(self._keys("SELECT key FROM prints WHERE print > ?", number))
        return added if earlier.prints + len(added) == now.prints else None

    def owners(self) -> tuple[np.ndarray, np.ndarray]:
        """Every key in the order of enrolment, and for each a number that stands for its identity."""
        rows = self._db.execute("SELECT key, owner FROM prints ORDER BY print").fetchall()
        numbers: dict[object, int] = {}
        owners = [numbers.setdefault(owner, len(numbers)) for _, owner in rows]
        return np.array([key for key, _ in rows], np.int64).view(np.uint64), np.array(owners, np.uint64)

    def numbers_in_order(self) -> list[int]:
        return [number for (number,) in self._db.execute("SELECT print FROM prints ORDER BY print")]

    def all_keys(self) -> np.ndarray:
        """Sorted."""
        return np.sort(self._keys("SELECT key FROM prints"))

    def keys_of(self, identity: str) -> np.ndarray:
        """In the order of enrolment."""
        owner = self._digests.of(self.spelling(identity))
        return self._keys("SELECT key FROM prints WHERE owner = ? ORDER BY print", owner)

    def count(self) -> int:
        return self._db.execute("SELECT count(*) FROM prints").fetchone()[0]

    def selection(self, wanted: Filter) -> Selection:
        """The prints that pass a filter."""
        unsolved = self.tagged({UNSOLVED})
        lists = [self.tagged(choice) for choice in wanted.choices]
        if wanted.unsolved:
            lists.append(unsolved)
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
        tags = self._db.execute("SELECT tag FROM tags WHERE key = ?", (signed(key),)).fetchall()
        return next((codes[tag] for (tag,) in tags if tag in codes), None)

    def _tags_of(self, key: int) -> set[Tag]:
        found = self.load(key, parse=True)
        if not (found and found.template and found.facts):
            return set()
        return found.facts.tags(position_of(Template.from_bytes(found.template)))

    def is_unsolved(self, identity: str) -> bool | None:
        """Whether the name is that of an unsolved mark or of a person. None if it is not in use."""
        query = "SELECT EXISTS (SELECT 1 FROM tags WHERE tags.key = prints.key AND tag = ?) FROM prints WHERE owner = ?"
        owner = self._digests.of(self.spelling(identity))
        found = self._db.execute(query, (self._unsolved_tag, owner)).fetchone()
        return bool(found[0]) if found else None

    def has_unsolved(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM tags WHERE tag = ?", (self._unsolved_tag,)).fetchone())

    def check_kind(self, identity: str, unsolved: bool) -> None:
        """A mark under a person's name would pass for that person's."""
        if self.is_unsolved(identity) is (not unsolved):
            held = "a person" if unsolved else "an unsolved mark"
            raise ThenarError(f"{identity!r} is the name of {held} in this gallery; choose another")

    @functools.cached_property
    def _unsolved_tag(self) -> int:
        return self._digests.tag(UNSOLVED)

    def key_of(self, number: int) -> int | None:
        found = self._db.execute("SELECT key FROM prints WHERE print = ?", (number,)).fetchone()
        return found[0] % 2**64 if found else None

    def row_of(self, number: int) -> Row | None:
        return next(iter(self._rows_of(self.numbered(number))), None)

    def present_number(self, number: int) -> int:
        """Of a print that may have been renamed or replaced since."""
        query = "SELECT successor FROM successors WHERE print = ?"
        passed = {number}
        while (found := self._db.execute(query, (number,)).fetchone()) and found[0] not in passed:
            passed.add(number := found[0])
        return number

    def numbers_of(self, identity: str) -> list[int]:
        query = "SELECT print FROM prints WHERE owner = ? ORDER BY print"
        return [number for (number,) in self._db.execute(query, (self._digests.of(self.spelling(identity)),))]

    def page_of_rows(self, unsolved: bool, after: str, limit: int) -> tuple[list[Row], str | None]:
        """The prints of the first identities after a name, and the last one's name if more follow."""
        owners = (
            f"SELECT owner, min(CAST(identity AS BLOB)) AS spelling FROM prints JOIN {CONTENTS} USING (print) "
            "WHERE (key IN (SELECT key FROM tags WHERE tag = ?)) = ? AND CAST(identity AS BLOB) > ? "
            "GROUP BY owner ORDER BY spelling LIMIT ?"
        )
        found = self._db.execute(owners, (self._unsolved_tag, unsolved, encode(after), limit + 1)).fetchall()
        records = [
            record
            for owner, _ in found[:limit]
            for record in select(self._db, "WHERE owner = ? ORDER BY print", owner, templates=False)
        ]
        return self._rows_of(records), decode(found[limit - 1][1]) if len(found) > limit else None

    @property
    def users(self) -> UserTable:
        return UserTable(self._db)

    def rows(self, identity: str | None, unsolved: bool) -> list[Row]:
        """Every print of one kind, or one identity's, in order. Templates are not read."""
        whose = ""
        values: list[object] = []
        if identity is not None:
            whose, values = "WHERE owner = ?", [self._digests.of(self.spelling(identity))]
        elif unsolved:  # they are few among many
            whose, values = "WHERE key IN (SELECT key FROM tags WHERE tag = ?)", [self._unsolved_tag]
        records = select(self._db, f"{whose} ORDER BY print", *values, templates=False)
        marks = set(self.tagged({UNSOLVED}).tolist())
        return self._rows_of(record for record in records if (record.key in marks) == bool(unsolved))

    def look_alikes(self, identity: str) -> dict[str, list[RawPrint]]:
        """The prints of each stored spelling that looks like this one."""
        owners = {self._digests.of(spelling): spelling for spelling in (identity, normalise(identity))}
        if self._checksummed:
            keys = f"SELECT key FROM {CHECKSUMS} WHERE likeness = ? UNION SELECT key FROM prints WHERE owner IN (?, ?)"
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
        alike = f"SELECT 1 FROM {CHECKSUMS} WHERE likeness = ?"
        if self._checksummed and not self._db.execute(alike, (self._digests.likeness(identity),)).fetchone():
            return normalise(identity)  # as most new identities are, and quickly
        held = [spelling for spelling in self.look_alikes(identity) if plain(spelling) == plain(identity)]
        return held[0] if len(held) == 1 else normalise(identity)

    def reading_of(self, identity: str, source: bytes, recipe: bytes) -> Loaded | None:
        """The identity's sound print that was read from this source in this way, if it has one."""
        identity = self.spelling(identity)
        records = list(select(self._db, "WHERE source = ?", self._digests.of(identity, source)))
        alike = [self._checked(record) for record in records if record.recipe == self._digests.of(identity, recipe)]
        return next((found for found in alike if found.template and found.facts), None)

    def numbered(self, number: int) -> list[RawPrint]:
        if abs(number) >= 2**63:
            return []
        return list(select(self._db, "WHERE print = ?", number, templates=False))

    def pictured_from(self, digest: str) -> list[int]:
        """The keys of the prints that keep an image, and whose facts name this file or this image."""
        query = f"SELECT key FROM {FACTS} JOIN prints USING (print) WHERE length(image) AND instr(facts, ?)"
        return self._keys(query, digest.encode()).tolist()
