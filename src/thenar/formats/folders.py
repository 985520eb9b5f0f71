"""Finding the prints in a folder."""

import re
from collections.abc import Iterable
from pathlib import Path

from thenar.base.errors import ThenarError, UnreadableError
from thenar.formats.signatures import kind_of
from thenar.formats.wrappers import from_base64

# What a folder of prints also tends to hold. Everything else in it is tried, whatever its extension.
NOT_PRINTS = {".md", ".html", ".npz", ".db", ".cache", ".lock", ".ini", ".log", ".zip", ".xlsx"}
MAYBE_PRINTS = {".txt", ".csv", ".tsv", ".json", ".xml", ".pdf"}
PEEK = 1 << 20  # bytes; a PDF that is longer than this is taken to hold a scan


def expand(inputs: Iterable[Path]) -> list[Path]:
    """The given files and the prints anywhere under the given folders, each once."""
    files: list[Path] = []
    for path in inputs:
        found = [file for file in sorted(path.rglob("*")) if _may_be_print(file, path)] if path.is_dir() else [path]
        if not found:
            raise UnreadableError(f"{path}: the folder holds no images or templates")
        files += found
    return list({file.absolute(): file for file in files}.values())


def _may_be_print(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") or part == "__MACOSX" for part in file.relative_to(folder).parts)
    if hidden or file.is_dir() or file.suffix.lower() in NOT_PRINTS:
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
            return b"NISTBiometricInformationExchangePackage" in start.replace(b"\0", b"")
        case "pdf":
            return len(start) == PEEK or bool(re.search(rb"/Subtype\s*/Image", start))
        case "base64":  # a list of checksums looks the same, so the content must be known
            try:
                return kind_of(from_base64(start)) is not None
            except ThenarError:
                return len(start) == PEEK  # then the cut may be what spoilt it
        case kind:
            return kind is not None
