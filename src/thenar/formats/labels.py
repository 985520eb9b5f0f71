"""Who each file belongs to."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from thenar.base.errors import ThenarError, UnreadableError, naming
from thenar.formats.folders import expand
from thenar.formats.label_table import SIDES, Label, named_side, read_table
from thenar.model.identities import normalise


@dataclass(frozen=True)
class Sample:
    path: Path
    identity: str
    side: str = "unknown"
    session: str = ""


def label_files(inputs: Sequence[Path], labels: str) -> list[Sample]:
    """`labels` is "prefix" (the name up to its last underscore), "stem", "folder", or a CSV file."""
    if labels not in ("prefix", "stem", "folder"):
        return read_labels(Path(labels), inputs)
    samples = []
    named_folders: dict[str, Path] = {}
    for root in inputs:
        for path in expand([root]):
            identity = _folder_identity(path, root) if labels == "folder" else path.stem
            if labels == "prefix":
                identity = identity.rpartition("_")[0]
            if not identity:
                raise ThenarError(f"{path}: the name has no underscore after an identity; see `labels=` for other ways")
            if labels == "folder" and root in (path, path.parent):
                _refuse_namesake_folders(named_folders.setdefault(normalise(identity), path.parent), path.parent)
            samples.append(Sample(path, normalise(identity), _side(identity)))
    if labels != "folder":
        _refuse_namesakes(samples)
    return samples


def read_labels(file: Path, inputs: Sequence[Path] = ()) -> list[Sample]:
    """The rows for the files in `inputs` and for those under its folders. With no inputs, every row."""
    samples: dict[Path, Sample] = {}
    with naming(file, UnreadableError):
        named = _Named(inputs or [file], file)
        for label in read_table(file.read_bytes()):
            path = named.locate(label)
            if path is None:
                continue
            sample = _sample(path, label)
            if samples.setdefault(path.resolve(), sample).identity != sample.identity:
                raise ThenarError(f"line {label.line} gives {label.path} a second identity; keep one")
        named.refuse_unlabelled([sample.path for sample in samples.values()])
    return list(samples.values())


class _Named:
    """The files and folders that the user named. Naming the labels file asks for all of its rows."""

    def __init__(self, inputs: Sequence[Path], labels: Path) -> None:
        self._home = labels.parent
        self._everything = any(path.resolve() == labels.resolve() for path in inputs)
        self._folders = [path for path in inputs if path.is_dir()]
        self._files = {path.resolve(): path for path in inputs if not path.is_dir()}
        self._files.pop(labels.resolve(), None)
        self._namesakes: dict[str, list[Path]] = defaultdict(list)
        for path in self._files.values():
            self._namesakes[path.name].append(path)

    def locate(self, label: Label) -> Path | None:
        """The file that a row means, if the user asked for it. A missing one is left to fail when it is read."""
        name = label.path.replace("\\", "/")
        # macOS and Windows spell the same accented name differently.
        spellings = dict.fromkeys([name, *(unicodedata.normalize(form, name) for form in ("NFC", "NFD"))])
        places = [folder / spelling for folder in (*self._folders, self._home) for spelling in spellings]
        found = [place for place in places if place.exists()] or self._files_ending_in(Path(name))
        wanted = [path for path in found or places[:1] if self._wants(path)]
        if not wanted:
            return None
        for other in found:
            if other.exists() and not other.samefile(wanted[0]):
                raise ThenarError(f"line {label.line} could mean {wanted[0]} or {other}; give its full path")
        return wanted[0]

    def refuse_unlabelled(self, labelled: list[Path]) -> None:
        resolved = {path.resolve() for path in labelled}
        empty = [folder for folder in self._folders if not any(_is_under(path, folder) for path in labelled)]
        for path in (*(path for real, path in self._files.items() if real not in resolved), *empty):
            raise ThenarError(f"no row is for {path}; add one, or check the paths, which start from this file's folder")

    def _files_ending_in(self, tail: Path) -> list[Path]:
        namesakes = self._namesakes.get(tail.name, [])
        return [path for path in namesakes if path.exists() and _absolute(path).parts[-len(tail.parts) :] == tail.parts]

    def _wants(self, path: Path) -> bool:
        if self._everything or path.resolve() in self._files:
            return True
        return any(_is_under(path, folder) for folder in self._folders)


def _absolute(path: Path) -> Path:
    """Without "..", but with its links, whose names are the user's own."""
    return Path(os.path.normpath(path.absolute()))


def _is_under(path: Path, folder: Path) -> bool:
    return _absolute(path).is_relative_to(_absolute(folder)) or path.resolve().is_relative_to(folder.resolve())


def _sample(path: Path, label: Label) -> Sample:
    """A person's two hands are two identities."""
    implied = _side(label.identity)
    if label.side in ("unknown", implied):
        return Sample(path, label.identity, implied, label.session)
    return Sample(path, f"{label.identity}_{label.side[0]}", label.side, label.session)


def _folder_identity(path: Path, root: Path) -> str:
    folder = _absolute(path).parent
    identity = path.parent.relative_to(root).as_posix() if root.is_dir() and path.parent != root else folder.name
    if named_side(identity):  # or else everybody's left hand would be one identity
        return f"{folder.parent.name}/{identity}"
    return identity


def _side(identity: str) -> str:
    last_word = re.split("[_/ -]", identity)[-1]
    return SIDES.get(last_word.lower()) or named_side(identity.rpartition("/")[2]) or "unknown"


def _refuse_namesake_folders(first: Path, second: Path) -> None:
    """The folders ann/scans and bo/scans are two people, but monday/ann and friday/ann are one."""
    if first.resolve() != second.resolve():
        raise ThenarError(
            f"the folders {first} and {second} share a name, which cannot say whether they are one person or two; "
            "for two, name one folder that holds them both, and for one, name the folder above each"
        )


def _refuse_namesakes(samples: list[Sample]) -> None:
    seen: dict[str, Path] = {}
    for sample in samples:
        other = seen.setdefault(sample.path.stem, sample.path)
        if other != sample.path:
            raise ThenarError(
                f"{other} and {sample.path} share a name, which cannot say whether they are one print or two "
                "people; rename one, or use `labels='folder'` or a CSV"
            )
