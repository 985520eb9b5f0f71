"""The rows of a labels file. Whatever could put a print under the wrong person is refused."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from thenar.base.errors import ThenarError, UnreadableError, naming
from thenar.formats import workbooks
from thenar.formats.folder_names import named_side
from thenar.formats.tables import Table, column_key, decode
from thenar.model.identities import likeness, normalise
from thenar.model.positions import parse_position, position_name
from thenar.model.template import check_ppi

# The first name of each kind is the documented one, and settles which column is meant.
PATH_COLUMNS = ("path", "file", "filename", "image", "filepath", "imagepath")
IDENTITY_COLUMNS = (
    *("identity", "id", "label", "subject", "handid", "subjectid", "palmid"),
    *("person", "personid", "participant", "participantid"),
)
SIDE_COLUMNS = ("side", "hand", "handside", "palmside", "whichhand", "lr", "leftright", "leftorright", "laterality")
SESSION_COLUMNS = ("session", "capture")
NAME_COLUMNS = ("name", "fullname", "subjectname", "personname", "owner", "user", "userid", "donor", "who", "class")
PPI_COLUMNS = ("ppi", "dpi")
COLUMNS = (*PATH_COLUMNS, *IDENTITY_COLUMNS, *SIDE_COLUMNS, *SESSION_COLUMNS, *NAME_COLUMNS, *PPI_COLUMNS, "position")

# What spreadsheets, databases and people write for no value. Null and Nan are names.
BLANKS = {"", "-", "--", "?", "N/A", "n/a", "NA", "NULL", "null", "NaN", "nan", "None", "unknown", "Unknown", "UNKNOWN"}
SPREADSHEET_DAMAGE = re.compile(r"\d([.,]\d+)?E\+\d\d|#(N/A|REF!|VALUE!|NAME\?|#+)")
FILE_NAME = re.compile(r"\w\.[A-Za-z]\w{1,5}$")
RESOLUTION = re.compile(r"(\d+(?:[.,]\d\d?)?|\d{3}\.\d+) ?(?:[dp]pi)?", re.IGNORECASE)  # 1,000 and 1.000 are neither


@dataclass(frozen=True)
class Label:
    line: int
    path: str
    identity: str
    side: str  # "left", "right", "unknown", or else the cell as it stands
    session: str
    position: int | None
    ppi: float | None
    facts: dict[str, str]  # every other cell that is filled, under its column's title


class _WholeTable(Table):
    """Its rows have every column."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content, [PATH_COLUMNS, IDENTITY_COLUMNS], [(name,) for name in COLUMNS])
        self._columns = list(range(len(self._header)))
        self.titles = self._header


def read_table(content: bytes) -> list[Label]:
    """From CSV, or from an Excel workbook."""
    if not content.startswith(workbooks.SIGNATURES):
        table = _WholeTable(content)
        _refuse_open_quotes(decode(content), table.delimiter)
        return _labels(table)
    sheet = _sheet_of_labels(workbooks.read_workbook(content))
    labels = _labels(_WholeTable(sheet.content))
    for label in labels:
        if (label.line, label.identity) in sheet.dates:  # Excel makes one of 1-2, and of MAR1
            raise _lost(label.line, f"the date {label.identity}")
    return labels


def _sheet_of_labels(sheets: list[workbooks.Sheet]) -> workbooks.Sheet:
    """The one that has a column of paths and one of identities."""
    found = []
    for sheet in sheets:
        with suppress(UnreadableError):
            Table(sheet.content, [PATH_COLUMNS, IDENTITY_COLUMNS])
            found.append(sheet)
    if len(found) > 1:
        raise UnreadableError(
            f"the sheets {found[0].title!r} and {found[1].title!r} both hold labels; keep or show one"
        )
    if not found:
        raise UnreadableError("no sheet has a header row with one column named path and one named identity; add one")
    return found[0]


def _labels(table: _WholeTable) -> list[Label]:
    rows = list(table.rows())
    if not rows:
        raise UnreadableError("it lists no files")
    keys = list(map(column_key, table.titles))
    columns = dict(zip(keys, zip(*(row for _, row in rows), strict=True), strict=True))
    _refuse_row_numbers(columns)
    path, identity, side, ppi = (
        _choose(columns, names) for names in (PATH_COLUMNS, IDENTITY_COLUMNS, SIDE_COLUMNS, PPI_COLUMNS)
    )
    session = next((name for name in SESSION_COLUMNS if name in columns), None)
    fact_keys = _fact_keys(table.titles)
    others = [place for place, key in enumerate(keys) if key not in (path, identity, ppi, "position")]

    labels = []
    for line, row in rows:
        cells: dict[str | None, str] = defaultdict(str, zip(keys, row, strict=True))
        _check_names(line, cells[path], cells[identity])
        hand = "unknown" if cells[side] in BLANKS else named_side(cells[side]) or cells[side]
        facts = {fact_keys[place]: row[place] for place in others if row[place]}
        if side and hand != "unknown":
            facts[fact_keys[keys.index(side)]] = hand
        with naming(f"line {line}"):
            stated = _position(cells["position"], hand), _ppi(cells[ppi])
        labels.append(Label(line, cells[path], normalise(cells[identity]), hand, cells[session], *stated, facts))
    _refuse_split_people(labels)
    return labels


def _fact_keys(titles: Sequence[str]) -> list[str]:
    """A column with no title of its own goes by its number."""
    keys = list(map(normalise, titles))
    return [key if key and keys.index(key) == place else f"column {place + 1}" for place, key in enumerate(keys)]


def _check_names(line: int, path: str, identity: str) -> None:
    if not path or identity in BLANKS:
        raise UnreadableError(f"line {line} lacks a path or an identity; fill it in or remove it")
    if re.search("[\r\n]", path + identity):
        raise UnreadableError(f"the row that ends on line {line} has a line break in a name; check its quotes")
    if SPREADSHEET_DAMAGE.fullmatch(identity):
        raise _lost(line, identity)


def _lost(line: int, cell: str) -> UnreadableError:
    return UnreadableError(f"line {line} has {cell}, where a spreadsheet has lost the identity; save it as text")


def side_of_position(position: int) -> str:
    return next((word for word in position_name(position).split() if word in ("left", "right")), "unknown")


def _position(cell: str, side: str) -> int | None:
    """A code or a name. The name may leave its side to the row's."""
    if cell in BLANKS:
        return None
    with suppress(ThenarError):
        return parse_position(f"{side} {cell}")
    code = re.fullmatch(r"0*(\d+)([.,]0+)?", cell)  # pandas adds a point to a column that has blanks
    try:
        position = parse_position(code[1] if code else cell)
    except ThenarError as error:
        raise UnreadableError(f"{error}, or rename the column if it means something else") from None
    if {side, side_of_position(position)} == {"left", "right"}:
        raise UnreadableError(f"the hand is {side}, but the position is the {position_name(position)}; correct one")
    return position


def _ppi(cell: str) -> float | None:
    if cell in BLANKS:
        return None
    found = RESOLUTION.fullmatch(cell)
    if not found:
        raise UnreadableError(f"{cell[:40]!r} is no plain resolution; give pixels per inch, such as 500 or 1000")
    ppi = float(found[1].replace(",", "."))
    check_ppi(ppi)
    return ppi


def _choose(columns: Mapping[str, Sequence[str]], names: Sequence[str]) -> str | None:
    """The one column that can be meant, if there is any."""
    present = [name for name in names if any(columns.get(name, ()))] or [name for name in names if name in columns]
    if not present:
        return None
    first, *others = present
    for other in others:
        if first != names[0] and columns[other] != columns[first]:
            raise _ambiguous(first, other, names[0])
    return first


def _refuse_row_numbers(columns: Mapping[str, Sequence[str]]) -> None:
    """Beside a column of names, `id` may number the rows rather than the people."""
    ids = columns.get("id", ())
    if "identity" in columns or len(set(ids)) < max(len(ids), 1):
        return
    for name in NAME_COLUMNS:
        if any(columns.get(name, ())):
            raise _ambiguous("id", name, "identity")


def _ambiguous(first: str, second: str, meaning: str) -> UnreadableError:
    return UnreadableError(
        f"the columns {first} and {second} are ambiguous, since either could be the {meaning}; "
        f"rename the right one to {meaning}"
    )


def _refuse_open_quotes(text: str, delimiter: str) -> None:
    """A note may run over several lines. An unclosed quote does too, and swallows the rows below it."""
    lines = [*io.StringIO(text, newline=""), "\n"]  # so that an open quote on the last line runs over as well
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for _ in reader:
            record = lines[start : reader.line_num]
            if len(record) > 1:
                tidy = [re.sub('" +', '"', line) for line in record]  # a space after a closing quote is harmless
                list(csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True))
                if any(_is_row(line, delimiter) for line in record[1:]):
                    raise csv.Error
            start = reader.line_num
    except csv.Error:
        raise UnreadableError(f"line {start + 1} opens a quote that it does not close; close or remove it") from None


def _is_row(line: str, delimiter: str) -> bool:
    return delimiter in line and any(FILE_NAME.search(cell.strip()) for cell in line.split(delimiter))


def _refuse_split_people(labels: list[Label]) -> None:
    """Rows that may be one person or two."""
    seen: dict[str, Label] = {}
    for label in labels:
        key = likeness(label.identity).casefold()
        if re.fullmatch(r"\d+(\.0)?", key):  # spreadsheets drop leading zeros, and pandas adds a point
            key = key.removesuffix(".0").lstrip("0")
        first = seen.setdefault(key, label)
        where = f"lines {first.line} and {label.line}"
        if first.identity != label.identity:
            raise UnreadableError(
                f"{where} have {first.identity!r} and {label.identity!r}, which may be one person or two; "
                "spell them alike, or further apart"
            )
