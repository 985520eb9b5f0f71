"""Users' tables of pairs and of scores: what their readers share."""

import re
from pathlib import Path

from thenar.base.errors import LimitError, UnreadableError

MAX_TABLE_BYTES = 64_000_000

# Columns whose name asks whether the pair is genuine, so that 1 and "yes" say that it is.
# "match" is not one, since beside a score it may be the matcher's own decision.
TRUTH_COLUMNS = (
    *("genuine", "isgenuine", "same", "issame", "mated", "ismated", "mate", "ismate", "target", "istarget"),
    *("label", "truth", "groundtruth", "class", "type", "kind", "pairtype"),
)
GENUINE_WORDS = ("true", "yes", "y", "genuine", "gen", "g", "same", "mate", "mated", "match", "target")
IMPOSTOR_WORDS = (
    *("false", "no", "n", "impostor", "imposter", "imp", "i", "different", "diff"),
    *("nonmate", "nonmated", "nonmatch", "nomatch", "mismatch", "nontarget"),
)
WORDS = dict.fromkeys(GENUINE_WORDS, True) | dict.fromkeys(IMPOSTOR_WORDS, False)
NUMBERS = {1.0: True, 0.0: False, -1.0: False}


def read_limited(path: Path, limit: int = MAX_TABLE_BYTES) -> bytes:
    with path.open("rb") as file:
        content = b"" if path.stat().st_size > limit else file.read(limit + 1)
    if max(len(content), path.stat().st_size) > limit:
        raise LimitError(f"it is over the limit of {limit // 1_000_000} MB; evaluate a part")
    return content


def kind_of(cell: str) -> bool | None:
    """True for a genuine pair, false for an impostor pair, and None for a word that says neither."""
    try:
        return NUMBERS.get(float(cell))
    except ValueError:
        return WORDS.get(re.sub(r"[ _-]", "", cell.lower()))


def is_genuine(line: int, cell: str) -> bool:
    kind = kind_of(cell)
    if kind is None:
        raise UnreadableError(f"line {line} gives the kind of pair as {cell[:40]!r}; write genuine or impostor")
    return kind
