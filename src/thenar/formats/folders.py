"""Finding the prints in a folder."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from thenar.base.errors import ThenarError, UnreadableError
from thenar.formats.signatures import kind_of
from thenar.formats.wrappers import from_base64

# What a folder of prints also tends to hold. Everything else in it is tried, whatever its extension.
NOT_PRINTS = {".md", ".html", ".npz", ".db", ".cache", ".lock", ".ini", ".log", ".zip", ".xlsx"}
MAYBE_PRINTS = {".txt", ".csv", ".tsv", ".json", ".xml", ".pdf"}
PEEK = 1 << 20  # bytes; a PDF that is longer than this is taken to hold a scan
XML_OF_PRINTS = re.compile(rb"NISTBiometricInformationExchangePackage|<(\w+:)?BIR[\s>]")  # ANSI/NIST-ITL, or CBEFF


def expand(inputs: Iterable[Path]) -> list[Path]:
    """The given files and the prints anywhere under the given folders, each once."""
    files: list[Path] = []
    for path in inputs:
        contents = sorted(_contents(path)) if path.is_dir() else None
        found = [path] if contents is None else list(filter(_may_be_print, contents))
        if not found:
            others = f", but only such files as {contents[0].relative_to(path)}" if contents else ""
            raise UnreadableError(f"{path}: the folder holds no images or templates{others}")
        files += found
    return list({file.absolute(): file for file in files}.values())


def passed_over(inputs: Iterable[Path], used: Iterable[Path]) -> list[str]:
    """What the given folders hold beside the files that were used. The likeliest to be prints come first."""
    contents = {file.resolve(): file for path in inputs if path.is_dir() for file in _contents(path)}
    if not contents:
        return []
    unused = [contents[file] for file in contents.keys() - {path.resolve() for path in used}]
    return [str(file) for file in sorted(unused, key=lambda file: (_is_never_print(file), file))]


def _contents(folder: Path) -> Iterator[Path]:
    """Its files at any depth. A folder that is hidden, a link or unreadable is not opened, and stands for itself."""
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        closed = {name for name in folders if _is_hidden(name) or Path(parent, name).is_symlink()}
        folders[:] = [name for name in folders if name not in closed]
        yield from (Path(parent, name) for name in (*files, *closed))
    yield from (Path(error.filename) for error in unreadable)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _is_never_print(file: Path) -> bool:
    return _is_hidden(file.name) or file.suffix.lower() in NOT_PRINTS


def _may_be_print(file: Path) -> bool:
    if _is_never_print(file) or file.is_dir():
        return False
    if file.suffix.lower() not in MAYBE_PRINTS:
        return True
    try:
        with file.open("rb") as opened:
            return _holds_prints(opened.read(PEEK))
    except OSError:
        return True  # so that it fails by name when its turn comes, and the rest go on


def _holds_prints(start: bytes) -> bool:
    match kind_of(start):
        case "xml":
            return bool(XML_OF_PRINTS.search(start.replace(b"\0", b"")))
        case "pdf":
            return len(start) == PEEK or bool(re.search(rb"/Subtype\s*/Image", start))
        case "base64":  # a list of checksums looks the same, so the content must be known
            try:
                return kind_of(from_base64(start)) is not None
            except ThenarError:
                return len(start) == PEEK  # then the cut may be what spoilt it
        case kind:
            return kind is not None
