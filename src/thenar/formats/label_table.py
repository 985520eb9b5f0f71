"""The rows of a labels file. Whatever could put a print under the wrong person is refused."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from thenar.base.errors import UnreadableError
from thenar.formats.tables import Table, decode
from thenar.model.identities import likeness, normalise

# The first name of each kind is the documented one, and settles which column is meant.
PATH_COLUMNS = ("path", "file", "filename", "image", "filepath", "imagepath")
IDENTITY_COLUMNS = (
    *("identity", "id", "label", "subject", "handid", "subjectid", "palmid"),
    *("person", "personid", "participant", "participantid"),
)
SIDE_COLUMNS = ("side", "hand", "handside", "palmside", "whichhand", "lr", "leftright", "leftorright", "laterality")
SESSION_COLUMNS = ("session", "capture")
NAME_COLUMNS = ("name", "fullname", "subjectname", "personname", "owner", "user", "userid", "donor", "who", "class")
COLUMNS = (*PATH_COLUMNS, *IDENTITY_COLUMNS, *SIDE_COLUMNS, *NAME_COLUMNS)

SIDES = {"l": "left", "lh": "left", "left": "left", "r": "right", "rh": "right", "right": "right"}
# What spreadsheets, databases and people write for no value. Null and Nan are names.
BLANKS = {"", "-", "--", "?", "N/A", "n/a", "NA", "NULL", "null", "NaN", "nan", "None", "unknown", "Unknown", "UNKNOWN"}
SPREADSHEET_DAMAGE = re.compile(r"\d([.,]\d+)?E\+\d\d|#(N/A|REF!|VALUE!|NAME\?|#+)")
FILE_NAME = re.compile(r"\w\.[A-Za-z]\w{1,5}$")


@dataclass(frozen=True)
class Label:
    line: int
    path: str
    identity: str
    side: str  # "left", "right" or "unknown"
    session: str


def read_table(content: bytes) -> list[Label]:
    table = Table(content, [PATH_COLUMNS, IDENTITY_COLUMNS], [SESSION_COLUMNS, *((name,) for name in COLUMNS)])
    _refuse_open_quotes(decode(content), table.delimiter)
    rows = list(table.rows())
    if not rows:
        raise UnreadableError("it lists no files")
    lines = [line for line, _ in rows]
    _, _, sessions, *cells = zip(*(row for _, row in rows), strict=True)
    columns = {name: column for name, title, column in zip(COLUMNS, table.names[3:], cells, strict=True) if title}
    _refuse_row_numbers(columns)
    paths = _choose(columns, PATH_COLUMNS)
    identities = _choose(columns, IDENTITY_COLUMNS)
    sides = _choose(columns, SIDE_COLUMNS) or [""] * len(rows)
    labels = list(map(_label, lines, paths, identities, sides, sessions))
    _refuse_split_people(labels)
    return labels


def _label(line: int, path: str, identity: str, side: str, session: str) -> Label:
    if not path or identity in BLANKS:
        raise UnreadableError(f"line {line} lacks a path or an identity; fill it in or remove it")
    if re.search("[\r\n]", path + identity):
        raise UnreadableError(f"the row that ends on line {line} has a line break in a name; check its quotes")
    if SPREADSHEET_DAMAGE.fullmatch(identity):
        raise UnreadableError(f"line {line} has {identity}, where a spreadsheet has lost the identity; save it as text")
    return Label(line, path, normalise(identity), _side(line, side), session)


def named_side(text: str) -> str | None:
    """The side, for text such as "LH" or "Left hand" that says nothing else."""
    return SIDES.get(re.sub(r"hands?|palms?|side|[\W_]", "", text.lower()))


def _side(line: int, cell: str) -> str:
    side = "unknown" if cell in BLANKS else named_side(cell)
    if not side:
        raise UnreadableError(f"line {line} gives the side as {cell!r}; write left or right")
    return side


def _choose(columns: Mapping[str, Sequence[str]], names: Sequence[str]) -> Sequence[str]:
    """The cells of the one column that can be meant, or none where there is no such column."""
    present = [name for name in names if any(columns.get(name, ()))] or [name for name in names if name in columns]
    if not present:
        return ()
    first, *others = present
    for other in others:
        if first != names[0] and columns[other] != columns[first]:
            raise _ambiguous(first, other, names[0])
    return columns[first]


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
    """Rows that may be one person or two, or one hand or two."""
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
        if (first.side == "unknown") != (label.side == "unknown"):
            raise UnreadableError(f"only one of {where} gives a side for {label.identity!r}; fill in the other")
