"""A protocol's list of pairs, as it is published or as a spreadsheet saves it."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from thenar.base.errors import LimitError, ThenarError, UnreadableError, naming
from thenar.evaluation.scoring import check_count
from thenar.evaluation.truth import TRUTH_COLUMNS, is_genuine, kind_of, read_limited
from thenar.formats.folders import expand
from thenar.formats.label_table import FILE_NAME
from thenar.formats.labels import label_files
from thenar.formats.tables import Table, column_key, decode

MAX_PAIRS = 1_000_000
SAMPLED_LINES = 100

NUMBERING_COLUMNS = ("", "id", "index", "fold", "split", "set", "session")
NOUNS = ("path", "file", "filename", "image", "img", "print", "sample", "template")
FIRST_COLUMNS = (
    *("a", "first", "probe", "query", "mark", "latent", "probepath", "probefile", "probeimage"),
    *(noun + end for noun in NOUNS for end in "a1"),
)
SECOND_COLUMNS = (
    *("b", "second", "reference", "ref", "gallery", "enrolled", "enrol", "enroll", "exemplar", "candidate"),
    *(role + noun for role in ("reference", "gallery") for noun in ("path", "file", "image")),
    *(noun + end for noun in NOUNS for end in "b2"),
)


@dataclass(frozen=True)
class PairList:
    pairs: dict[tuple[Path, Path], bool]  # whether each is genuine, in the file's order
    repeats: int  # rows that were left out


def read_pairs(file: Path, folder: Path, labels: str, ordered: bool = False) -> PairList:
    """A pair counts once, and unless it is `ordered`, in one order: the other would have the same score.

    Where the file does not say which pairs are genuine, the labels do.
    """
    files = _Files(folder, file)
    pairs: dict[tuple[Path, Path], bool] = {}
    lines: dict[tuple[Path, Path], int] = {}
    identities: dict[Path, str] = {}
    repeats = 0
    with naming(file, UnreadableError):
        for line, first, second, truth in _rows(read_limited(file)):
            a, b = files.find(line, first), files.find(line, second)
            if a == b:
                raise ThenarError(f"line {line} compares {first} with itself; remove it")
            if truth is None:
                identities = identities or {one.path.resolve(): one.identity for one in label_files([folder], labels)}
                if a not in identities or b not in identities:
                    raise ThenarError(f"line {line} has a file with no label; add a column named genuine")
            genuine = identities[a] == identities[b] if truth is None else is_genuine(line, truth)
            pair = (b, a) if (b, a) in pairs and not ordered else (a, b)
            if pairs.setdefault(pair, genuine) != genuine:
                raise ThenarError(f"lines {lines[pair]} and {line} disagree on whether a pair is genuine; keep one")
            repeats += lines.setdefault(pair, line) != line
            if len(pairs) > MAX_PAIRS:
                raise LimitError(f"it is over the limit of {MAX_PAIRS:,} pairs; evaluate a part")
        check_count(len({path for pair in pairs for path in pair}))
        for kind, name in ((True, "genuine"), (False, "impostor")):
            if kind not in pairs.values():
                raise ThenarError(f"it lists no {name} pair, and error rates need both kinds; add some")
    return PairList(pairs, repeats)


def _rows(content: bytes) -> Iterator[tuple[int, str, str, str | None]]:
    """Each line's number, its two files, and its kind if the list gives kinds."""
    header, text = _with_header(decode(content))
    table = Table((header + text).encode(), [FIRST_COLUMNS, SECOND_COLUMNS], [(*TRUTH_COLUMNS, "match", "ismatch")])
    if not table.names[2]:
        _refuse_unnamed_kinds(text, table.delimiter)
    for line, (first, second, truth) in table.rows():
        yield line - bool(header), first, second, truth if table.names[2] else None


def _refuse_unnamed_kinds(text: str, delimiter: str) -> None:
    """A column of kinds under a name that is not known must not give way to the labels unseen."""
    rows = [row for row in csv.reader(text.splitlines()[:SAMPLED_LINES], delimiter=delimiter) if any(row[2:])]
    for name, *cells in zip(*rows, strict=False):
        if cells and all(kind_of(cell) is not None for cell in cells) and column_key(name) not in NUMBERING_COLUMNS:
            raise UnreadableError(
                f"the column {name!r} may say which pairs are genuine; rename it genuine, or remove it"
            )


def _with_header(text: str) -> tuple[str, str]:
    """A header for a list that starts with a pair, as published lists tend to, and the list as CSV."""
    found = re.search(r"^[ \t]*[^#\s].*", text, re.MULTILINE)
    first = found[0].splitlines()[0] if found else ""
    for delimiter in ",;\t| ":
        cells = [cell.strip(' "') for cell in first.split(delimiter) if cell.strip(' "')]
        are_files = [bool(FILE_NAME.search(cell)) for cell in cells]
        if are_files in ([True, True], [True, True, False], [False, True, True]):
            names = iter("ab")
            columns = [next(names) if is_file else "genuine" for is_file in are_files]
            if delimiter == " ":
                lines = (line if line.startswith("#") else "\t".join(line.split()) for line in text.splitlines())
                return "\t".join(columns) + "\n", "\n".join(lines)
            return delimiter.join(columns) + "\n", text
    return "", text


class _Files:
    """Finds what a row names: a path from the folder or from the list's own, or else a name in any subfolder."""

    def __init__(self, folder: Path, listing: Path) -> None:
        self._folder, self._home = folder, listing.parent
        self._found: dict[str, Path] = {}
        self._names: dict[str, list[Path]] = defaultdict(list)
        for path in expand([folder]):
            relative = path.relative_to(folder)
            for name in {path.name, path.stem, relative.as_posix(), relative.with_suffix("").as_posix()}:
                self._names[unicodedata.normalize("NFC", name)].append(path)

    def find(self, line: int, cell: str) -> Path:
        if cell not in self._found:
            self._found[cell] = self._search(line, cell.replace("\\", "/"))
        return self._found[cell]

    def _search(self, line: int, name: str) -> Path:
        if not name:
            raise UnreadableError(f"line {line} lacks one of its two files; fill it in or remove it")
        if "\n" in name or "\r" in name:
            raise UnreadableError(f"the row that ends on line {line} has a line break in a name; check its quotes")
        places = [place for place in (self._folder / name, self._home / name) if place.is_file()]
        paths = sorted({path.resolve() for path in places or self._names[unicodedata.normalize("NFC", name)]})
        if not paths:
            raise UnreadableError(f"line {line} names {name}, which is not in {self._folder}; correct or remove it")
        if len(paths) > 1:
            raise UnreadableError(f"line {line} could mean {paths[0]} or {paths[1]}; give its full path")
        return paths[0]
