"""Excel workbooks, as the text that their cells show."""

import csv
import datetime
import io
import itertools
import re
import warnings
import zipfile
from dataclasses import dataclass
from typing import Any

from thenar.base.errors import LimitError, ThenarError, UnreadableError, require

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second is an .xls, or a workbook with a password
MAX_UNPACKED = 256 << 20  # bytes
MAX_ROWS = 1 << 20  # as in Excel
MAX_CELLS = 10_000_000
LEAST_ROUNDED = 1e15  # Excel keeps 15 digits of a number
LITERAL = r'"[^"]*"|\\.|[- ]'  # in a number's format


@dataclass(frozen=True)
class Sheet:
    title: str
    content: bytes  # CSV, with one line for each row
    dates: set[tuple[int, str]]  # the row and the text of each cell that holds a date or a time


def read_workbook(content: bytes) -> list[Sheet]:
    """The sheets that are not hidden. A formula gives the value that was saved with it."""
    openpyxl = require("openpyxl", "xlsx")  # which parses with defusedxml
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise LimitError(f"it unpacks to over the limit of {MAX_UNPACKED >> 20} MiB; save it as CSV")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it does not keep
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [_sheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except (ThenarError, MemoryError):
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise
        raise UnreadableError(
            "it is no .xlsx workbook, or is damaged, or has a password; save it again as .xlsx or as CSV"
        ) from None


def _sheet(sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # some writers state them wrongly, which would cut off rows
    rows: dict[int, list[str]] = {}  # by number, without those that are not stored
    dates = set()
    width = 0
    for number, cells in enumerate(itertools.islice(sheet.iter_rows(), MAX_ROWS), 1):
        if not cells:
            continue
        rows[number] = [_text(cell) for cell in cells]
        dates |= {(number, text) for cell, text in zip(cells, rows[number], strict=True) if text and cell.is_date}
        width = max(width, len(cells))
        if len(rows) * width > MAX_CELLS:
            raise LimitError(f"the sheet {sheet.title!r} is over the limit of {MAX_CELLS:,} cells; save it as CSV")
    for row in rows.values():
        row += [""] * (width - len(row))
    _fill_merged(sheet, rows)
    text = io.StringIO()
    csv.writer(text).writerows(rows.get(number, ()) for number in range(1, max(rows, default=0) + 1))
    return Sheet(sheet.title, text.getvalue().encode(), dates)


def _fill_merged(sheet: Any, rows: dict[int, list[str]]) -> None:
    """A cell that spans several rows is stored in the first alone."""
    from defusedxml.ElementTree import iterparse
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:  # a sheet that is streamed has no `merged_cells`
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                column, first, _, last = range_boundaries(element.get("ref"))
                for number in range(first + 1, last + 1):
                    if number in rows and column <= len(rows.get(first, ())):
                        rows[number][column - 1] = rows[first][column - 1]
            element.clear()


def _text(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).upper()
        case int(value) | float(value):
            return _number(value, cell.number_format)
        case datetime.datetime() as value:
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case value:
            return " ".join(str(value).splitlines())


def _number(value: float, number_format: str) -> str:
    """7 is "7", but is "007" in the format 000, and "A-07" in the format "A"-00."""
    if abs(value) >= LEAST_ROUNDED:
        return f"{value:.14E}"
    picture = number_format.partition(";")[0]
    if re.fullmatch(r"0\.0+", picture) and float(shown := f"{value:.{len(picture) - 2}f}") == value:
        return shown
    parts = re.findall(f"0|{LITERAL}", picture)
    if value < 0 or value % 1 or "0" not in parts or "".join(parts) != picture:
        return f"{value:.15g}"
    digits = f"{value:0{parts.count('0')}.0f}"
    surplus = len(digits) - parts.count("0")  # which the first place takes
    places = iter([digits[: surplus + 1], *digits[surplus + 1 :]])
    return "".join(next(places) if part == "0" else part.strip('"').removeprefix("\\") for part in parts)
