"""A gallery as a folder of plain files, which any program can read."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from thenar.base.errors import DamagedStoreError, ThenarError, UnreadableError, naming
from thenar.base.files import write_private
from thenar.base.parallel import Progress
from thenar.base.printable import printable
from thenar.formats.reading import read_bytes, read_records
from thenar.gallery.facts import Facts, checked_meta, position_of
from thenar.gallery.kept import keep_source
from thenar.gallery.records import Enrolment
from thenar.gallery.store import Store
from thenar.model.cases import CaseEntry, entry_from_json
from thenar.model.identities import check_new_identity
from thenar.model.template import Template

FORMAT = "thenar gallery export 1"
LISTING, TABLE = "gallery.json", "prints.csv"
COLUMNS = ("print", "identity", "name", "position", "unsolved", "template", "image")
# Where a spreadsheet could begin a formula. In some countries it parts cells at semicolons, and ignores the quotes.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")  # but for tabs and line ends
SUFFIXES = {"JPEG": ".jpg", "JPEG 2000": ".jp2", "TIFF": ".tif"}  # the rest are named for their formats


@dataclass(frozen=True)
class Export:
    prints: int
    damage: list[str]  # a line for each print that was left out, or whose image was


def export(store: Store, folder: Path, progress: Progress) -> Export:
    """The listing is written last, so a folder that has one is whole."""
    listed = []
    damage: list[str] = []
    with store.reading(alone=store.is_writable()) as db:
        with naming(folder):
            folder.mkdir(0o700, exist_ok=True)
            if any(folder.iterdir()):
                raise ThenarError("the folder is not empty; name a new one")
        keys = db.keys_in_order().tolist()
        for key in progress(keys, "Exporting", len(keys)):
            try:
                listed.append(_write_print(folder, *db.enrolment(key)))
            except DamagedStoreError as error:
                damage.append(error.message)
                with suppress(DamagedStoreError):  # it may be only the image
                    listed.append(_write_print(folder, *db.enrolment(key, with_image=False)))
        entries = [entry.to_json() for entry in db.case_log.entries()]
        damage += db.case_log.damage
    write_private(folder / TABLE, _table(listed))
    listing = {"format": FORMAT, "prints": listed, "case_entries": entries, "damage": damage}
    write_private(folder / LISTING, json.dumps(listing).encode())
    return Export(len(listed), damage)


def _write_print(folder: Path, number: int, held: Enrolment) -> dict[str, Any]:
    files = {"template": f"{number}.thenar", "image": ""}
    write_private(folder / files["template"], held.template.to_bytes())
    if held.image:
        kind = read_records(held.image)[0].format
        files["image"] = f"{number}{SUFFIXES.get(kind, f'.{kind.lower()}')}"
        write_private(folder / files["image"], held.image)
    named = {"print": number, "identity": held.identity, "name": held.name, "position": position_of(held.template)}
    return named | asdict(held.facts) | files


def _table(listed: list[dict[str, Any]]) -> bytes:
    """For a spreadsheet. The listing has the exact values."""
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow([*COLUMNS, "meta"])
    for one in listed:
        meta = "; ".join(f"{key}={value}" for key, value in one["meta"].items())
        table.writerow(map(_as_text, [*(one[column] for column in COLUMNS), meta]))
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def _as_text(cell: object) -> str:
    """Nothing in it starts a formula in a spreadsheet, or steers a terminal."""
    shown = CONTROL.sub(lambda found: printable(found[0]), str(cell))
    return FORMULA.sub(r"\1'", shown)


class Listing(NamedTuple):
    prints: list[dict[str, Any]]
    numbers: list[int]  # that they had
    case_entries: list[CaseEntry]
    damage: list[str]  # that the export met


def read_listing(folder: Path) -> Listing:
    with naming(folder / LISTING, UnreadableError):
        try:
            listing = json.loads((folder / LISTING).read_bytes())
            if listing["format"] == FORMAT:
                numbers = [int(one["print"]) for one in listing["prints"]]
                entries = list(map(entry_from_json, listing.get("case_entries", [])))
                return Listing(list(listing["prints"]), numbers, entries, list(map(str, listing["damage"])))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            pass
        raise UnreadableError("this is no export of a gallery, or a damaged one; export it again")


def read_prints(folder: Path, listed: list[dict[str, Any]], with_images: bool) -> Iterator[Enrolment]:
    for one in listed:
        with naming(folder, UnreadableError):
            try:
                enrolment = _read_print(folder, one, with_images)
            except (ValueError, LookupError, TypeError) as error:
                raise UnreadableError(f"{LISTING} is damaged ({error!r:.80}); export it again") from None
        yield enrolment


def _read_print(folder: Path, one: dict[str, Any], with_image: bool) -> Enrolment:
    check_new_identity(one["identity"])
    template = Template.load(_file_in(folder, one["template"]))
    image = b""
    if with_image and one["image"]:
        image = keep_source(read_bytes(_file_in(folder, one["image"])), template)
    source = bytes.fromhex(one["source"]).hex()
    facts = Facts(checked_meta(one["meta"]), bool(one["unsolved"]), source, "", bool(one["whole"]), bool(one["edited"]))
    return Enrolment(one["identity"], template, str(one["name"]), facts, image)


def _file_in(folder: Path, name: str) -> Path:
    path = (folder / name).resolve()
    if path.parent != folder.resolve():
        raise UnreadableError(f"{LISTING} names {name[:80]!r}, which is not in the folder")
    return path
