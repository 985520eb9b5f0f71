"""The entries of cases, as one transaction reads and changes them."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from thenar.gallery.records import CASE_TEXTS, Digests, zero
from thenar.model.cases import CaseEntry, QueuedHit, entry_from_json


class _Stored(NamedTuple):
    number: int
    entry: CaseEntry | None  # None if it is damaged


class CaseLog:
    """An entry is never changed where it lies: it is zeroed, and any successor is added at the end."""

    def __init__(self, db: sqlite3.Connection, digests: Digests) -> None:
        self._db = db
        self._digests = digests
        self.damage: list[str] = []

    def entries(self, mark: int | None = None) -> list[CaseEntry]:
        """The sound ones, of one mark or of all, oldest first."""
        stored = self._select() if mark is None else self._select("WHERE mark = ?", mark)
        return sorted((one.entry for one in stored if one.entry), key=lambda entry: entry.time)

    def add(self, entries: Iterable[CaseEntry]) -> None:
        """Passes over those that it has, and over a second hit for the same pair."""
        for entry in entries:
            held = self._select("WHERE mark = ? AND (print IS ? OR print ISNULL)", entry.mark, entry.print)
            if not any(one.entry and _is_same(one.entry, entry) for one in held):
                self._append(entry)

    def follow(self, successors: Mapping[int, int | None], names: Iterable[str]) -> None:
        """Takes each erased print's number to that of the print in its place, or to None, and erases the names."""
        for old, new in successors.items():
            for number, entry in self._select("WHERE mark = ? OR print = ?", old, old):
                if entry or new is None:  # a damaged one stays, unless it is of what was erased
                    self._replace(number, entry and _following(entry, successors))
            if self._db.execute("DELETE FROM unsought WHERE print = ?", (old,)).rowcount and new is not None:
                self.note_unsought(new)
        for name in names:
            for number, entry in self._select():
                if entry and (changed := entry.without_name(name)) != entry:
                    self._replace(number, changed)

    def note_unsought(self, number: int) -> None:
        """Written with the print, so that a crash before its search among the unsolved marks loses no hit."""
        self._db.execute("INSERT OR IGNORE INTO unsought VALUES (?)", (number,))

    def note_sought(self, number: int) -> None:
        self._db.execute("DELETE FROM unsought WHERE print = ?", (number,))

    def unsought(self) -> list[int]:
        return [number for (number,) in self._db.execute("SELECT print FROM unsought")]

    def _select(self, condition: str = "", *values: object) -> list[_Stored]:
        query = (
            "SELECT entry, mark, print, coalesce(CAST(content AS BLOB), x''), checksum "
            f"FROM case_entries LEFT JOIN {CASE_TEXTS} USING (entry) {condition} ORDER BY entry"
        )
        found = []
        for number, mark, print_, content, checksum in self._db.execute(query, values).fetchall():
            if checksum == self._checksum(number, mark, print_, content):
                found.append(_Stored(number, entry_from_json(json.loads(content) | {"mark": mark, "print": print_})))
            else:
                self.damage.append(f"entry {number} of a case is damaged; restore the gallery")
                found.append(_Stored(number, None))
        return found

    def _append(self, entry: CaseEntry) -> None:
        values = {name: value for name, value in entry.to_json().items() if name not in ("mark", "print")}
        content = json.dumps(values).encode()
        number = self._db.execute(f"INSERT INTO {CASE_TEXTS} VALUES (NULL, ?)", (content,)).lastrowid
        row = number, entry.mark, entry.print
        self._db.execute("INSERT INTO case_entries VALUES (?, ?, ?, ?)", (*row, self._checksum(*row, content)))

    def _replace(self, number: int, entry: CaseEntry | None) -> None:
        self._db.execute("DELETE FROM case_entries WHERE entry = ?", (number,))
        zero(self._db, CASE_TEXTS, "content", number)
        if entry:
            self.add([entry])

    def _checksum(self, number: object, mark: object, print_: object, content: bytes) -> bytes:
        return self._digests.of(ascii((number, mark, print_)), content)


def _is_same(held: CaseEntry, new: CaseEntry) -> bool:
    return held.id == new.id or (isinstance(held, QueuedHit) and isinstance(new, QueuedHit))


def _following(entry: CaseEntry, successors: Mapping[int, int | None]) -> CaseEntry | None:
    mark = successors.get(entry.mark, entry.mark)
    if mark is None:
        return None
    entry = replace(entry, mark=mark)
    if entry.print not in successors or entry.print is None:
        return entry
    print_ = successors[entry.print]
    return entry.without_print() if print_ is None else replace(entry, print=print_)


def carried(entries: Iterable[CaseEntry], numbers: Mapping[int, int]) -> list[CaseEntry]:
    """Another gallery's entries, under the numbers that its prints have here."""
    moved = (
        _following(one, {old: numbers.get(old) for old in (one.mark, one.print) if old is not None}) for one in entries
    )
    return [one for one in moved if one]
