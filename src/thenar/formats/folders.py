"""Finding the prints in a folder."""

from collections.abc import Iterable
from pathlib import Path

from thenar.base.errors import UnreadableError
from thenar.formats.text import text_format

# What a folder of prints also tends to hold. Everything else in it is tried, whatever its extension.
NOT_PRINTS = {".md", ".pdf", ".html", ".npz", ".db", ".cache", ".lock", ".ini", ".log", ".zip", ".xlsx"}
MAYBE_PRINTS = {".txt", ".csv", ".tsv", ".json"}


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
            return bool(text_format(opened.read(4096)))
    except OSError:
        return True  # so that it fails by name when its turn comes, and the rest go on
