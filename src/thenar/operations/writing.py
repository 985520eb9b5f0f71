"""Saving a file for each print: its template, or its minutiae in another format."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from thenar.base.errors import ThenarError, naming
from thenar.base.files import Protected, write_private
from thenar.base.messages import setting
from thenar.base.parallel import in_parallel
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.prints import Print
from thenar.formats.exporting import SUFFIXES, Format, encode, losses
from thenar.formats.folders import expand, passed_over
from thenar.formats.submission import Submission
from thenar.operations.executor import LOCAL, Executor
from thenar.operations.results import Result


@dataclass(frozen=True)
class Written(Result):
    files: list[Path]

    def to_json(self) -> dict[str, Any]:
        return {"written": list(map(str, self.files)), "failed": len(self.failures), "passed_over": self.passed_over}


def extract(paths: Sequence[Path], folder: Path, options: ReadOptions, *, executor: Executor = LOCAL) -> Written:
    return _write_each(paths, folder, ".thenar", lambda print_: print_.template.to_bytes(), options, executor)


def convert(
    paths: Sequence[Path],
    folder: Path,
    to: Format,
    options: ReadOptions,
    *,
    image: bool = False,
    best: bool = False,
    submission: Submission | None = None,
    executor: Executor = LOCAL,
) -> Written:
    lost: list[str] = []

    def content_of(print_: Print) -> bytes:
        content = converted(print_, to, options, image, best, submission)
        lost.extend([f"{print_.name}: " + note for note in losses(print_.template, to, image, best)])
        return content

    written = _write_each(paths, folder, SUFFIXES[to], content_of, options, executor)
    return replace(written, notes=written.notes + sorted(lost))


def converted(
    print_: Print, to: Format, options: ReadOptions, image: bool, best: bool, submission: Submission | None = None
) -> bytes:
    if image and not print_.source:
        raise ThenarError("it has no image to include; leave out " + setting("image", True))
    pixels = print_.source() if (image or to == "iso-image") and print_.source else None
    return encode(print_.template, to, pixels, best, options.convention, submission, print_.markup)


def _write_each(
    paths: Sequence[Path],
    folder: Path,
    suffix: str,
    content_of: Callable[[Print], bytes],
    options: ReadOptions,
    executor: Executor,
) -> Written:
    """Save each print as FOLDER/<stem><suffix>, or <stem>-<number><suffix> where a file holds several.

    No output lands on an input or on another output. Failures are returned, and stop nothing.
    """
    inputs = expand(paths)
    unused = passed_over(paths, inputs)  # listed first, since outputs may be written to the same folder
    options = executor.assign(options)
    protected = Protected(inputs)
    lock = threading.Lock()
    owners: dict[str, Path] = {}

    def claim(stem: str, path: Path) -> Path:
        with lock:
            other = owners.setdefault(stem.casefold(), path)  # some file systems ignore case
        if other != path:
            raise ThenarError(f"{other} and {path} would both be saved as {stem}{suffix}; rename one")
        return protected.check(folder / (stem + suffix))

    def save(path: Path) -> list[Path | ThenarError | str]:
        events: list[Path | ThenarError | str] = []
        for number, print_ in options.read_all(path):
            try:
                if isinstance(print_, ThenarError):
                    raise print_
                with naming(print_.name):
                    content = content_of(print_)
                write_private(output := claim(f"{path.stem}-{number}" if number else path.stem, path), content)
                events += [output, print_.note]
            except ThenarError as error:
                events.append(error.detached())
        return events

    for path in inputs:
        claim(path.stem, path)
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    batch = executor.progress(in_parallel(save, inputs, executor.slots), "Reading", len(inputs))
    events = [event for some in batch for event in some]
    return Written(
        [event for event in events if isinstance(event, Path)],
        failures=[event for event in events if isinstance(event, ThenarError)],
        notes=[event for event in events if event and isinstance(event, str)],
        passed_over=unused,
    )
