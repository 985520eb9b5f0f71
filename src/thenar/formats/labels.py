"""Which of a person's prints are mates. Error rates and training take each hand, or each finger, as an identity."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from thenar.base.errors import ThenarError
from thenar.formats.folder_names import side_and_skin
from thenar.formats.label_table import side_of_position
from thenar.formats.owners import Sample, implied_side, label_people
from thenar.model.positions import PALM_CODES, UNKNOWN_FINGER, UNKNOWN_SKIN, single_finger


def label_hands(inputs: Sequence[Path], labels: str) -> list[Sample]:
    """As `label_people`, but a person's two hands are two identities."""
    samples = label_people(inputs, labels)
    seen: dict[str, Sample] = {}
    for sample in samples:
        if sample.side not in ("left", "right", "unknown"):
            raise ThenarError(f"{labels}: line {sample.line} gives the side as {sample.side!r}; write left or right")
        first = seen.setdefault(sample.identity, sample)
        if (first.side == "unknown") != (sample.side == "unknown"):
            raise _half_told(labels, first, sample, "a side")
    return [replace(sample, identity=hand_name(sample)) for sample in samples]


def label_files(inputs: Sequence[Path], labels: str) -> list[Sample]:
    """As `label_hands`, but where the labels name a palm and fingers, each is an identity too."""
    samples = label_hands(inputs, labels)
    skins: dict[str, dict[str, Sample]] = defaultdict(dict)  # a sample of each that an identity has
    for sample in samples:
        skins[sample.identity].setdefault(_skin(sample), sample)
    parted = {identity for identity, some in skins.items() if len(some.keys() - {""}) > 1}
    for identity in sorted(parted):
        if unnamed := skins[identity].pop("", None):
            raise _half_told(labels, next(iter(skins[identity].values())), unnamed, "a position")
    return [replace(one, identity=f"{one.identity}/{_skin(one)}") if one.identity in parted else one for one in samples]


def read_labels(file: Path) -> list[Sample]:
    """Every row of a labels file, by hand."""
    return label_hands([file], str(file.absolute()))


def hand_name(sample: Sample) -> str:
    """Such as ann_l from a labels file, and ann/left from folders."""
    if sample.side not in ("left", "right") or sample.side == implied_side(sample.identity):
        return sample.identity
    if sample.line:
        return f"{sample.identity}_{sample.side[0]}"
    return f"{sample.identity}/{next(name for name in sample.parts if side_and_skin([name])[0] == sample.side)}"


def _skin(sample: Sample) -> str:
    """Empty where it is not known. The parts of one palm may overlap, so they are one skin."""
    if sample.position is None or sample.position in (UNKNOWN_FINGER, UNKNOWN_SKIN):
        return side_and_skin(sample.parts)[1]
    if sample.position in PALM_CODES:
        side = side_of_position(sample.position) if sample.side == "unknown" else sample.side
        return "" if side == "unknown" else f"{side} palm"
    return str(single_finger(sample.position) or sample.position)


def _half_told(labels: str, first: Sample, second: Sample, what: str) -> ThenarError:
    if first.line != second.line:
        return ThenarError(
            f"{labels}: only one of lines {first.line} and {second.line} gives {what} for {first.identity!r}; "
            "fill in the other"
        )
    return ThenarError(f"only one of {first.path} and {second.path} is in a folder that names {what}; move the other")
