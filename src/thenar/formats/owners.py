"""Who each file belongs to, and what else its label says of it."""

import functools
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from thenar.base.errors import ThenarError, UnreadableError, naming
from thenar.base.messages import setting
from thenar.formats.folder_names import SIDES, is_part, named_side, side_and_skin
from thenar.formats.folders import expand
from thenar.formats.label_table import Label, read_table
from thenar.model.identities import normalise

BY_NAME = ("prefix", "stem", "folder")  # any other value of `labels` is a file


@dataclass(frozen=True)
class Sample:
    path: Path
    identity: str
    side: str = "unknown"
    session: str = ""
    position: int | None = None  # in place of the file's
    ppi: float | None = None  # likewise
    facts: dict[str, str] = field(default_factory=dict)
    parts: tuple[str, ...] = ()  # the folders within the person's, such as ("left", "palms")
    line: int = 0  # of the labels file


def label_people(inputs: Sequence[Path], labels: str) -> list[Sample]:
    """`labels` is "prefix" (the name up to its last underscore), "stem", "folder", or a CSV or Excel file."""
    if labels not in BY_NAME:
        return _by_table(Path(labels), inputs)
    return _by_folder(inputs) if labels == "folder" else _by_file_name(inputs, labels)


def _by_file_name(inputs: Sequence[Path], labels: str) -> list[Sample]:
    samples = []
    for path in expand(inputs):
        identity = path.stem.rpartition("_")[0] if labels == "prefix" else path.stem
        if not identity:
            raise ThenarError(
                f"{path}: the name has no underscore after an identity; see " + setting("labels") + " for other ways"
            )
        samples.append(Sample(path, normalise(identity), implied_side(identity)))
    _refuse_namesakes(samples)
    return samples


def _by_folder(inputs: Sequence[Path]) -> list[Sample]:
    samples = []
    homes: dict[str, Path] = {}  # each person's folder
    home_of = functools.cache(_home_of)
    for root in inputs:
        top = _absolute(root)
        for path in expand([root]):
            folder = _absolute(path).parent
            home = home_of(folder, top)
            identity = normalise(home.relative_to(top).as_posix() if top in home.parents else home.name)
            _refuse_namesake_folders(homes.setdefault(identity, home), home)
            parts = folder.relative_to(home).parts
            side = side_and_skin(parts)[0]
            facts = {} if side == "unknown" else {"hand": side}
            samples.append(
                Sample(path, identity, facts.get("hand") or implied_side(identity), facts=facts, parts=parts)
            )
    _refuse_nested_folders(set(homes.values()))
    return samples


def _home_of(folder: Path, named: Path) -> Path:
    """The person's folder: the nearest that is not named for a part of somebody's prints."""
    while is_part(folder) and folder.parent.name:
        if named.is_relative_to(folder) and not named_side(folder.name):  # what lies beside it has not been seen
            for other in sorted(folder.parent.glob("[!._]*")):
                if other.is_dir() and not is_part(other):
                    raise ThenarError(
                        f"{folder} lies beside {other}, so its name cannot say whether it is a person or holds some of "
                        f"the prints of {folder.parent.name}; give a labels file with a row for each person's folder"
                    )
        folder = folder.parent
    return folder


def _by_table(file: Path, inputs: Sequence[Path]) -> list[Sample]:
    """The rows for the files in `inputs` and for those under its folders."""
    samples: dict[Path, Sample] = {}
    with naming(file, UnreadableError):
        named = _Named(inputs, file)
        for label in read_table(file.read_bytes()):
            for path, parts in named.files_of(label):
                sample = _sample(path, parts, label)
                earlier = samples.get(real := path.resolve())
                samples[real] = _joined(earlier, sample) if earlier else sample
        named.refuse_unlabelled([sample.path for sample in samples.values()])
    return list(samples.values())


def _sample(path: Path, parts: tuple[str, ...], label: Label) -> Sample:
    sides = label.side, side_and_skin(parts)[0], implied_side(label.identity)
    side = next((side for side in sides if side != "unknown"), "unknown")
    return Sample(path, label.identity, side, label.session, label.position, label.ppi, label.facts, parts, label.line)


def _joined(first: Sample, second: Sample) -> Sample:
    """Two rows for one file, such as its folder's and its own, may add to each other."""
    if first.identity != second.identity:
        raise ThenarError(f"line {second.line} gives {second.path} a second identity; keep one")
    stated: list[tuple[object, object]] = [(first.position, second.position), (first.ppi, second.ppi)]
    stated += [(value, second.facts.get(key)) for key, value in first.facts.items()]
    if any(None not in values and values[0] != values[1] for values in stated):
        raise ThenarError(f"lines {first.line} and {second.line} disagree about {second.path}; keep one")
    return replace(
        first,
        side=first.side if second.side == "unknown" else second.side,
        session=first.session or second.session,
        position=second.position if first.position is None else first.position,
        ppi=first.ppi or second.ppi,
        facts=first.facts | second.facts,
    )


class _Named:
    """The files and folders that the user named. Naming the labels file asks for all of its rows."""

    def __init__(self, inputs: Sequence[Path], labels: Path) -> None:
        self._home = labels.parent
        self._everything = any(path.resolve() == labels.resolve() for path in inputs)
        self._folders = [path for path in inputs if path.is_dir()]
        self._files = {path.resolve(): path for path in inputs if not path.is_dir()}
        self._files.pop(labels.resolve(), None)
        self._above = {folder for path in (*self._folders, *self._files.values()) for folder in path.resolve().parents}
        self._namesakes: dict[str, list[Path]] = defaultdict(list)
        for path in self._files.values():
            self._namesakes[path.name].append(path)

    def files_of(self, label: Label) -> list[tuple[Path, tuple[str, ...]]]:
        """Those that a row means and the user asked for, each with its folders within the one that the row names."""
        path = self._locate(label)
        if path is None:
            return []
        if not path.is_dir():
            return [(path, ())]
        with naming(f"line {label.line}"):
            return [(file, file.parent.relative_to(path).parts) for file in expand([path]) if self._wants(file)]

    def _locate(self, label: Label) -> Path | None:
        """The file or folder that a row means, if the user asked for it. A missing file fails when it is read."""
        name = label.path.replace("\\", "/")
        # macOS and Windows spell the same accented name differently.
        spellings = dict.fromkeys([name, *(unicodedata.normalize(form, name) for form in ("NFC", "NFD"))])
        places = [folder / spelling for folder in (*self._folders, self._home) for spelling in spellings]
        found = [place for place in places if place.exists()] or self._files_ending_in(Path(name))
        wanted = [path for path in found or places[:1] if self._wants(path) or path.resolve() in self._above]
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


def implied_side(identity: str) -> str:
    last_word = re.split("[_/ -]", identity)[-1]
    return SIDES.get(last_word.lower()) or named_side(identity.rpartition("/")[2]) or "unknown"


def _refuse_namesake_folders(first: Path, second: Path) -> None:
    """The folders ann/inked and bo/inked are two people, but monday/ann and friday/ann are one."""
    if first != second and first.resolve() != second.resolve():
        raise ThenarError(
            f"the folders {first} and {second} share a name, which cannot say whether they are one person or two; "
            "for two, name one folder that holds them both, and for one, take each in a run of its own; "
            "or give a labels file with a row for each folder"
        )


def _refuse_nested_folders(homes: set[Path]) -> None:
    """The folder ann/inked is Ann's, but north/ann is not North's."""
    for inner in sorted(homes):
        for outer in homes.intersection(inner.parents):
            raise ThenarError(
                f"{outer} holds prints, and so does {inner} within it, which cannot say whether they are one person or "
                "two; move them together or apart, or give a labels file with a row for each person's folder"
            )


def _refuse_namesakes(samples: list[Sample]) -> None:
    seen: dict[str, Path] = {}
    for sample in samples:
        other = seen.setdefault(sample.path.stem, sample.path)
        if other != sample.path:
            raise ThenarError(
                f"{other} and {sample.path} share a name, which cannot say whether they are one print or two "
                "people; rename one, or use " + setting("labels", "folder") + " or a labels file"
            )
