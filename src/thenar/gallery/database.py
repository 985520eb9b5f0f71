"""Keeping the prints of a gallery."""

import operator
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from thenar.base.errors import DamagedStoreError, DamageWarning, ErasureWarning, NotFoundError, ThenarError, naming
from thenar.base.files import PathLike
from thenar.base.messages import api, joined, setting
from thenar.base.parallel import Progress, attempt, silent, threads
from thenar.gallery.backups import back_up
from thenar.gallery.cache import Cache
from thenar.gallery.change import Change, Insertion
from thenar.gallery.erasure import still_shown
from thenar.gallery.facts import UNSOLVED, Facts
from thenar.gallery.kept import pixels_of
from thenar.gallery.records import Enrolment, RawPrint, Row
from thenar.gallery.sharing import SharedPrints
from thenar.gallery.store import Store
from thenar.gallery.transaction import Transaction
from thenar.gallery.users import Users
from thenar.matching.comparison import core_matcher, core_of
from thenar.matching.search import Request
from thenar.model.calibration import Calibration
from thenar.model.identities import check_identity, check_new_identity, plain
from thenar.model.parameters import DEFAULTS, Parameters
from thenar.model.template import Template

if TYPE_CHECKING:
    from distributed import Client

BULK = 64  # prints; committing more would keep searches waiting

Numbers = Iterable[int] | None  # of chosen prints; None for all of an identity's
Notices = defaultdict[type[Warning], list[str]]  # the lines of each kind of warning


class EnrolmentDatabase:
    """The part of a `Gallery` that stores, lists and erases."""

    def __init__(
        self,
        path: PathLike,
        *,
        parameters: Parameters | None = None,
        calibration: Calibration | None = None,
        client: "Client | None" = None,
        unencrypted: bool = False,
        progress: Progress = silent,
    ) -> None:
        self.path = Path(path).resolve()
        self._store = Store(self.path)
        self._store.exists()  # refuses a file that is something else
        parameters = parameters or DEFAULTS
        self.parameters = parameters
        self.calibration = calibration
        self._progress = progress
        self._notices: Notices | None = None
        self._open_cache = lambda: Cache(self._store, core_matcher(parameters, calibration), progress)
        self._cache = self._open_cache()
        self.users = Users(self._store)
        self._shards = None
        if client:
            from thenar.cluster.connection import refuse_clear_links
            from thenar.cluster.shards import Shards

            if not unencrypted:
                refuse_clear_links(client)
            self._shards = Shards(client, SharedPrints(self._store), parameters, calibration)

    def insert(self, enrolments: Sequence[Enrolment], *, workers: int = -1) -> list[Insertion]:
        """Add prints, all or none, and say what became of each."""
        for enrolment in enrolments:
            check_new_identity(enrolment.identity)
            core_of(enrolment.template)
        with self._changing(create=True, bulk=len(enrolments) >= BULK) as db:
            return self._insert(db, enrolments, workers)

    def _insert(
        self, db: Change, enrolments: Iterable[Enrolment], workers: int = -1, yielding: bool = False
    ) -> list[Insertion]:
        insertions = []
        with self._cache.file.appending(threads(workers)) as append:
            for enrolment in enrolments if yielding else map(db.completed, enrolments):
                insertions.append(insertion := db.insert(enrolment, yielding))
                if insertion.key is not None:
                    append(insertion.key, enrolment.template)
        return insertions

    @contextmanager
    def _changing(self, create: bool = False, bulk: bool = False) -> Iterator[Change]:
        """Whatever is erased from the store leaves the cache, this process and the cluster too."""
        with self._store.writing(create, bulk) as db:
            yield db
            if db.erased:
                self._cache.file.erase_all_but(db.all_keys())
        if db.erased:
            self._cache.forget(db.erased)
            if self._shards:
                self._shards.update()

    def remove(self, identity: str | None = None, *, prints: Numbers = None, look_alikes: bool = False) -> int:
        """Erase an identity's prints with their images and facts, and return how many there were.

        If several identities look like this one, nothing is erased, and the error lists them with their prints.
        Another print whose kept image still shows one of them gives an `ErasureWarning`.

        Parameters
        ----------
        prints
            The numbers of the only prints to erase. With an identity, they must be its own or its look-alikes'.
            An empty list erases nothing.
        look_alikes
            Erase every identity that looks like this one.

        Examples
        --------
        >>> gallery = thenar.Gallery("palms.db")
        >>> gallery.enroll("ann", thenar.Template.load("left-1.thenar"))
        True
        >>> gallery.remove("ann"), len(gallery)
        (1, 0)
        """
        with self._changing() as db:
            records = self._chosen(db, identity, prints, look_alikes, "erase")
            shown = still_shown(db, records)
            db.forget(records)
        self._warn(ErasureWarning, shown)
        return len(records)

    def rename(self, identity: str | None, new: str, *, prints: Numbers = None, join: bool = False) -> int:
        """Move an identity's prints, or chosen ones, to another name, and return how many. They get new numbers.

        Parameters
        ----------
        join
            The new name may be in use already: the two are one person.

        Examples
        --------
        >>> gallery = thenar.Gallery("palms.db")
        >>> gallery.enroll("ann", thenar.Template.load("left-1.thenar"))
        True
        >>> gallery.rename("ann", "anne"), [row.identity for row in gallery.prints()]
        (1, ['anne'])
        """
        check_new_identity(new)
        with self._changing() as db:
            records = self._chosen(db, identity, prints, False, "rename")
            with naming(self.path):
                moved = [
                    db.enrolment(record.key)[1]._replace(identity=new, succeeds=record.print) for record in records
                ]
            db.erase(records)
            if moved and not join and len(db.keys_of(new)):
                raise ThenarError(
                    f"{self.path}: {new!r} is enrolled already; if they are one person, give " + setting("join", True)
                )
            if not join and len({record.owner for record in records}) > 1:
                raise ThenarError(
                    f"{self.path}: these prints are of several identities; " + setting("join", True) + " makes them one"
                )
            self._insert(db, moved)
        return len(moved)

    def _chosen(
        self, db: Transaction, identity: str | None, prints: Numbers, look_alikes: bool, verb: str
    ) -> list[RawPrint]:
        numbers = None if prints is None else set(map(operator.index, prints))
        if identity is not None:
            check_identity(identity)
            records = self._records_of(db, identity, look_alikes or numbers is not None, verb)
        elif numbers is not None:
            records = [record for number in sorted(numbers) for record in db.numbered(number)]
        else:
            raise ThenarError(f"give the identity to {verb}, or the number of a print")
        if numbers is None:
            return records
        if absent := numbers - {record.print for record in records}:
            whose = "" if identity is None else f" of {identity!r}"
            raise NotFoundError(f"{self.path}: there is no print {min(absent)}{whose}, so nothing was {verb}d")
        return [record for record in records if record.print in numbers]

    def _records_of(self, db: Transaction, identity: str, look_alikes: bool, verb: str) -> list[RawPrint]:
        spellings = db.look_alikes(identity)
        if not spellings:
            raise self._unknown(identity)
        if not look_alikes and [plain(spelling) for spelling in spellings] != [plain(identity)]:
            choices = [
                f"{spelling!a} (" + setting("prints", [record.print for record in records]) + ")"
                for spelling, records in spellings.items()
            ]
            advice = ". Which is meant? Choose with " + setting("prints")
            if verb == "erase":
                advice += ", or erase them all with " + setting("look_alikes", True)
            raise ThenarError(
                f"{self.path}: nothing was {verb}d, as these look like {identity!r}: " + joined("; ", choices) + advice
            )
        return [record for records in spellings.values() for record in records]

    def require(self, identity: str | None = None) -> None:
        """Raises unless the gallery is there, with that person in it."""
        with self._store.reading() as db:
            if identity is not None:
                self._require(db, identity)

    def in_use(self, names: Iterable[str]) -> dict[str, bool]:
        """Those of the names that the gallery has, and whether each is that of an unsolved mark."""
        if not self._store.exists():
            return {}
        with self._store.reading() as db:
            kinds = {name: db.is_unsolved(name) for name in names if attempt(check_identity, name) is None}
        return {name: unsolved for name, unsolved in kinds.items() if unsolved is not None}

    def _require(self, db: Transaction, identity: str) -> None:
        check_identity(identity)
        if db.is_unsolved(identity) is not False:
            raise self._unknown(identity)

    def _unknown(self, identity: str) -> NotFoundError:
        return NotFoundError(
            f"{self.path}: nobody is enrolled as {identity!r}; " + api("Gallery.prints") + " shows who is"
        )

    def prints(self, identity: str | None = None, *, unsolved: bool = False) -> list[Row]:
        """The number, identity and name of every person's print, or of one identity's, or of the unsolved marks."""
        with self._store.reading() as db:
            rows = db.rows(identity, unsolved)
        self._warn(DamageWarning, db.damage.values())
        return rows

    def page_of_prints(self, after: str, limit: int, *, unsolved: bool = False) -> tuple[list[Row], str | None]:
        """Those of the first identities after a name, and the name to give for the next page if there is one."""
        with self._store.reading() as db:
            page = db.page_of_rows(unsolved, after, limit)
        self._warn(DamageWarning, db.damage.values())
        return page

    def numbers_of(self, identity: str) -> list[int]:
        """Of a person's prints, or of a case's marks."""
        with self._store.reading() as db:
            return db.numbers_of(identity)

    def whose(self, number: int) -> Row:
        """The print that has this number, or had it before it was renamed or replaced."""
        with self._store.reading() as db:
            row = db.row_of(db.present_number(number))
        if row is None:
            raise NotFoundError(f"{self.path}: print {number} has been erased, or never was")
        return row

    def template(self, number: int) -> Template:
        with self._store.reading() as db:
            key = self._key_of(db, number)
            found = db.load(key)
        if found is None or found.template is None:
            raise DamagedStoreError(f"{self.path}: " + db.damage.get(key, f"print {number} is damaged"))
        return Template.from_bytes(found.template)

    def facts(self, number: int) -> Facts:
        """Empty where they are damaged, or the print has been removed."""
        with self._store.reading() as db:
            key = db.key_of(number)
            found = None if key is None else db.load(key)
        return (found and found.facts) or Facts()

    def image(self, number: int) -> np.ndarray | None:
        """A print's kept image, in grey and at its own resolution. None if none was kept."""
        image = self.stored(number).image
        return pixels_of(image) if image else None

    def stored(self, number: int, *, with_image: bool = True) -> Enrolment:
        """All that is stored of a print."""
        with self._store.reading() as db:
            key = self._key_of(db, number)
            with naming(self.path):
                return db.enrolment(key, with_image)[1]

    def _key_of(self, db: Transaction, number: int) -> int:
        key = db.key_of(operator.index(number)) if abs(number) < 2**63 else None
        if key is None:
            raise NotFoundError(f"{self.path}: there is no print {number}; " + api("Gallery.prints") + " lists them")
        return key

    def reading_of(self, identity: str, facts: Facts, recipe: bytes, with_image: bool) -> tuple[int, Template] | None:
        """The number and template of the identity's print that has these facts, and was read in this way."""
        with self._store.reading() as db:
            db.check_kind(identity, facts.unsolved)
            held = db.reading_of(identity, bytes.fromhex(facts.source), recipe)
        if held and held.row and held.template and held.facts and not facts.adds_to(held.facts):
            return (held.row.print, Template.from_bytes(held.template)) if held.facts.image or not with_image else None
        return None

    def create(self) -> bool:
        """Make an empty gallery, and return False if there is one already."""
        if self._store.exists():
            return False
        with self._store.writing(create=True):
            return True

    def upgrade(self) -> None:
        """Bring an older gallery to the present format, as the first enrolment or removal does."""
        if self._store.is_outdated():
            with self._store.writing():
                pass

    def check(self, *, workers: int = -1) -> list[str]:
        """What is wrong with the store, if anything. If nothing is, the cache is tested and mended."""
        problems = self._problems(workers)
        if not problems:
            self._cache.check(threads(workers))
        return problems

    def backup(self, copy: PathLike) -> None:
        """Write a sound copy as a new file, while others go on using the gallery. Damage gives a `DamageWarning`.

        Examples
        --------
        >>> gallery = thenar.Gallery("palms.db")
        >>> gallery.enroll("ann", thenar.Template.load("left-1.thenar"))
        True
        >>> gallery.backup("copy.db")
        >>> len(thenar.Gallery("copy.db"))
        1
        """
        self._warn(DamageWarning, back_up(self._store, Path(copy)))

    def outdated(self, *, workers: int = -1) -> int:
        """How many templates are by an earlier extractor."""
        return self._cache.search([], Request(1), threads(workers)).outdated

    def compact(self, *, workers: int = -1) -> None:
        """Give back the disk space of removed prints. If this fails, the store and the cache serve as before."""
        if problems := self._problems(workers):  # what is left of a print may still be of use in restoring it
            raise DamagedStoreError(f"{self.path}: a damaged gallery is not compacted; " + problems[0])
        self._cache.compact(threads(workers))
        self._store.compact()

    def _problems(self, workers: int) -> list[str]:
        # Holding the write lock makes writers wait at their start. At their commit they would keep readers out too.
        with self._store.reading(alone=self._store.is_writable()) as db:
            return db.problems(threads(workers))

    def collecting(self) -> tuple[Self, Notices]:
        """The same gallery, for a front that gives its warnings as part of a result, and where they then go."""
        same = object.__new__(type(self))
        vars(same).update(vars(self))
        notices = same._notices = Notices(list)
        return same, notices

    def _warn(self, category: type[Warning], lines: Iterable[str], stacklevel: int = 3) -> None:
        for line in dict.fromkeys(lines):
            if self._notices is None:
                warnings.warn(f"{self.path}: " + line, category, stacklevel=stacklevel)
            elif line not in self._notices[category]:
                self._notices[category].append(line)

    def close(self) -> None:
        """Let go of the memory that searches mapped. Nothing is lost without this."""
        self._cache = self._open_cache()

    def count(self, *, unsolved: bool = False) -> int:
        """How many prints of people there are, or how many unsolved marks."""
        if not self._store.exists():
            return 0
        with self._store.reading() as db:
            marks = len(db.tagged({UNSOLVED}))
            return marks if unsolved else db.count() - marks

    def __reduce__(self) -> tuple[Callable[[Path], Self], tuple[Path]]:
        """Another process opens the same file."""
        return partial(type(self), parameters=self.parameters, calibration=self.calibration), (self.path,)

    def __len__(self) -> int:
        return self.count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
