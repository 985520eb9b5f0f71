"""CSV files with named columns, as people and spreadsheets save them."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence

from thenar.base.errors import UnreadableError

HEADER_SEARCH = 20  # lines; titles and notes often come first


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UnreadableError('the text is not UTF-8; save it again as "CSV UTF-8"') from None


def column_key(name: str) -> str:
    """Without case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"[(\[].*|[\W_]", "", name.lower())


class Table:
    """Each column is given as the names that it may have, in order of preference."""

    def __init__(
        self, content: bytes, required: Sequence[Sequence[str]], optional: Sequence[Sequence[str]] = ()
    ) -> None:
        self._text = decode(content)
        for delimiter in ",;\t|":
            self.delimiter = delimiter
            for line, row in itertools.islice(self._lines(), HEADER_SEARCH):
                self._start = line
                keys = list(map(column_key, row))
                found = [next((name for name in names if name in keys), None) for names in (*required, *optional)]
                if all(found[: len(required)]):
                    if repeated := [name for name in found if name and keys.count(name) > 1]:
                        raise UnreadableError(f"two columns are named {repeated[0]}; rename or remove one")
                    self._header, self._columns = row, [keys.index(name) if name else None for name in found]
                    self.names = ["" if column is None else row[column] for column in self._columns]
                    return
        raise UnreadableError(f"no header row was found; name the columns {', '.join(names[0] for names in required)}")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each line's number and its cells, in the order asked for. A missing cell is empty."""
        for line, row in self._lines():
            if line <= self._start or row == self._header or (row[0].startswith("#") and not any(row[1:])):
                continue
            if any(row[len(self._header) :]):
                raise UnreadableError(
                    f"line {line} has more cells than the header; quote any that hold {self.delimiter!r}"
                )
            yield (
                line,
                ["" if column is None or column >= len(row) else row[column] for column in self._columns],
            )

    def _lines(self) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(self._text, newline=""), delimiter=self.delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if any(cells := [cell.strip() for cell in row]):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise UnreadableError(f"line {reader.line_num} is not valid CSV ({error}); check its quotes") from None
