"""Extracting many files at once."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path

from thenar.errors import ThenarError, naming
from thenar.files import refuse_overwrite
from thenar.inputs import Reader
from thenar.parallel import Progress, attempt, in_parallel, silent

# What a folder of prints also tends to hold. Everything else in it is tried, whatever its extension.
NOT_PRINTS = {".md", ".txt", ".pdf", ".html", ".json", ".csv", ".npz", ".db", ".ini", ".log", ".zip", ".xlsx"}


def expand(inputs: Iterable[Path]) -> list[Path]:
    """The given files and the prints anywhere under the given folders, each once."""
    files: list[Path] = []
    for path in inputs:
        found = (
            [file for file in sorted(path.rglob("*")) if _may_be_print(file, path)]
            if path.is_dir()
            else [path]
        )
        if not found:
            raise ThenarError(f"{path}: the folder holds no images or templates")
        files += found
    return list({file.absolute(): file for file in files}.values())


def _may_be_print(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith(".") or part == "__MACOSX" for part in file.relative_to(folder).parts)
    return file.is_file() and not hidden and file.suffix.lower() not in NOT_PRINTS


def output_paths(inputs: Sequence[Path], folder: Path, suffix: str) -> list[Path]:
    """FOLDER/<stem><suffix> for each input, unless one would land on another or on an input."""
    owners: dict[str, Path] = {}
    for path in inputs:
        other = owners.setdefault(path.stem.casefold(), path)  # some file systems ignore case
        if other != path:
            raise ThenarError(f"{other} and {path} would both be saved as {path.stem}{suffix}; rename one")
    outputs = [folder / (path.stem + suffix) for path in inputs]
    refuse_overwrite(outputs, inputs)
    return outputs


def extract_to_folder(
    inputs: Sequence[Path], folder: Path, reader: Reader, workers: int, progress: Progress = silent
) -> tuple[list[Path], list[ThenarError]]:
    """The templates that were saved, and the failures that were passed over."""
    jobs = list(zip(inputs, output_paths(inputs, folder, ".thenar"), strict=True))
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)

    def save(job: tuple[Path, Path]) -> Path:
        reader.read(job[0]).template.save(job[1])
        return job[1]

    results = list(
        progress(in_parallel(functools.partial(attempt, save), jobs, workers), "Extracting", len(jobs))
    )
    return [r for r in results if isinstance(r, Path)], [r for r in results if isinstance(r, ThenarError)]
