"""Who each file belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from thenar.batch import expand
from thenar.errors import ThenarError, naming
from thenar.formats.tables import Table

SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
PATH_COLUMNS = ("path", "file", "filename", "image")
IDENTITY_COLUMNS = ("identity", "id", "label", "subject", "handid", "subjectid")


@dataclass(frozen=True)
class Sample:
    path: Path
    identity: str
    side: str = "unknown"
    session: str = ""


def label_files(inputs: Sequence[Path], labels: str) -> list[Sample]:
    """`labels` is "prefix" (the name up to its last underscore), "stem", "folder", or a CSV file."""
    if labels not in ("prefix", "stem", "folder"):
        return read_labels(Path(labels), [path for path in inputs if path.is_dir()])
    samples = []
    for root in inputs:
        for path in expand([root]):
            folder = path.parent.relative_to(root).as_posix() if root.is_dir() else "."
            by_folder = path.absolute().parent.name if folder == "." else folder
            identity = {"prefix": path.stem.rpartition("_")[0], "stem": path.stem, "folder": by_folder}[labels]
            if not identity:
                raise ThenarError(f"{path}: the name has no underscore after an identity; see --labels for other ways")
            samples.append(Sample(path, identity, _side(identity)))
    if labels != "folder":
        _refuse_namesakes(samples)
    return samples


def read_labels(file: Path, folders: Sequence[Path] = ()) -> list[Sample]:
    """Paths are relative to the first of the folders that holds them, or else to the file."""
    samples: dict[Path, Sample] = {}
    with naming(file):
        table = Table(file.read_bytes(), [PATH_COLUMNS, IDENTITY_COLUMNS], [("side", "hand"), ("session", "capture")])
        for line, (name, identity, side, session) in table.rows():
            if not name or not identity:
                raise ThenarError(f"line {line} lacks a path or an identity; fill it in or remove it")
            places = [folder / name.replace("\\", "/") for folder in (*folders, file.parent)]
            path = next(filter(Path.exists, places), places[0])
            side = SIDES.get(side.lower(), "")
            # A person's two hands are two identities.
            sample = Sample(
                path,
                f"{identity}_{side[0]}" if side and _side(identity) != side else identity,
                side or _side(identity),
                session,
            )
            if samples.setdefault(path.resolve(), sample).identity != sample.identity:
                raise ThenarError(f"line {line} gives {name} a second identity; keep one")
        if not samples:
            raise ThenarError("it lists no files")
    return list(samples.values())


def _side(identity: str) -> str:
    return SIDES.get(re.split("[_/ -]", identity)[-1].lower(), "unknown")


def _refuse_namesakes(samples: list[Sample]) -> None:
    seen: dict[str, Path] = {}
    for sample in samples:
        other = seen.setdefault(sample.path.stem, sample.path)
        if other != sample.path:
            raise ThenarError(
                f"{other} and {sample.path} share a name, which cannot say whether they are one print or two "
                "people; rename one, or use --labels folder or a CSV"
            )
