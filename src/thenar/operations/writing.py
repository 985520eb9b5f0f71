"""Working through many files at once."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from thenar.base.errors import ThenarError, naming
from thenar.base.files import Protected, write_private
from thenar.base.parallel import Progress, in_parallel, silent
from thenar.extraction.inputs import Reader
from thenar.extraction.prints import Print


@dataclass(frozen=True)
class Outcome:
    written: list[Path]
    failures: list[ThenarError]
    notes: list[str]


def write_each(
    inputs: Sequence[Path],
    folder: Path,
    suffix: str,
    encode: Callable[[Print], bytes],
    reader: Reader,
    workers: int,
    progress: Progress = silent,
) -> Outcome:
    """Save each print as FOLDER/<stem><suffix>, or <stem>-<number><suffix> where a file holds several.

    No output lands on an input or on another output. Failures are passed over and returned.
    """
    protected, lock = Protected(inputs), threading.Lock()
    owners: dict[str, Path] = {}

    def claim(stem: str, path: Path) -> Path:
        with lock:
            other = owners.setdefault(stem.casefold(), path)  # some file systems ignore case
        if other != path:
            raise ThenarError(f"{other} and {path} would both be saved as {stem}{suffix}; rename one")
        return protected.check(folder / (stem + suffix))

    def save(path: Path) -> list[Path | ThenarError | str]:
        events: list[Path | ThenarError | str] = []
        for number, print_ in reader.read_all(path):
            try:
                if isinstance(print_, ThenarError):
                    raise print_
                with naming(print_.name):
                    content = encode(print_)
                write_private(output := claim(f"{path.stem}-{number}" if number else path.stem, path), content)
                events += [output, print_.note]
            except ThenarError as error:
                events.append(error.detached())
        return events

    for path in inputs:
        claim(path.stem, path)
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    events = [event for some in progress(in_parallel(save, inputs, workers), "Reading", len(inputs)) for event in some]
    return Outcome(
        [event for event in events if isinstance(event, Path)],
        [event for event in events if isinstance(event, ThenarError)],
        [event for event in events if event and isinstance(event, str)],
    )
