"""Reading another gallery or an export, to add it to this one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from thenar.base.errors import DamagedStoreError, ThenarError, naming
from thenar.base.messages import setting
from thenar.base.printable import counted
from thenar.gallery import exporting
from thenar.gallery.change import Change
from thenar.gallery.records import Enrolment
from thenar.gallery.store import Store
from thenar.model.cases import CaseEntry
from thenar.model.identities import check_new_identity, plain

MOST_NAMED = 5  # in a message


@dataclass(frozen=True)
class Incoming:
    path: Path
    prefix: str
    numbers: list[int]  # of its prints, in their order
    prints: Callable[[bool], Iterator[Enrolment]]  # with their images or not
    damage: list[str]  # a line for each print that an export lacks in whole or in part
    case_entries: list[CaseEntry]

    def read(self, with_images: bool = True) -> Iterator[Enrolment]:
        return (one._replace(identity=self.prefix + one.identity) for one in self.prints(with_images))


@contextmanager
def opened(path: Path, prefix: str) -> Iterator[Incoming]:
    if path.is_dir():
        listed, numbers, entries, damage = exporting.read_listing(path)
        damage = [f"the export in {path} is not whole: {line.partition(';')[0]}" for line in damage]
        yield Incoming(path, prefix, numbers, partial(exporting.read_prints, path, listed), damage, entries)
        return
    with Store(path.resolve()).reading() as db:
        keys = db.keys_in_order().tolist()

        def prints(with_images: bool) -> Iterator[Enrolment]:
            with naming(path):
                yield from (db.enrolment(key, with_images)[1] for key in keys)

        entries = db.case_log.entries()
        if db.case_log.damage:
            raise DamagedStoreError(f"{path}: " + db.case_log.damage[0])
        yield Incoming(path, prefix, db.numbers_in_order(), prints, [], entries)


def check_names(db: Change, incoming: Incoming, join: bool) -> None:
    """Refuses to put what may be two people under one name."""
    spellings: dict[str, str] = {}
    shared: dict[str, bool] = {}  # whether each name that is in both has a print that is in both
    for one in incoming.read(with_images=False):
        check_new_identity(one.identity)
        db.check_kind(one.identity, one.facts.unsolved)
        if not join and (other := spellings.setdefault(plain(one.identity), one.identity)) != one.identity:
            raise ThenarError(
                f"{incoming.path}: nothing was merged, as {other!a} and {one.identity!a} would become one identity; "
                "rename one of them there, or give " + setting("join", True) + " if they are one person"
            )
        if not join and not shared.get(one.identity) and len(db.keys_of(one.identity)):
            shared[one.identity] = db.number_of(one) is not None
    if clashes := [name for name, same in shared.items() if not same]:
        named = ", ".join(map(repr, clashes[:MOST_NAMED])) + (", and more" if len(clashes) > MOST_NAMED else "")
        if_same = setting("join", True) + " if each is one person in both"
        raise ThenarError(
            f"{incoming.path}: nothing was merged, as both galleries have {counted(len(clashes), 'name')} ({named}); "
            "keep them apart with " + setting("prefix") + ", or give " + if_same
        )
