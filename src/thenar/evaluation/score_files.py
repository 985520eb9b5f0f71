"""Scores in files: Thenar's own, and other matchers'."""

import io
import math
import re
from array import array
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from thenar.base.errors import ThenarError, UnreadableError, naming
from thenar.base.files import write_private
from thenar.evaluation.truth import TRUTH_COLUMNS, is_genuine, read_limited
from thenar.formats.tables import Table, column_key, decode

MAX_LIST_BYTES = 256_000_000
PAIR_FILES = ("genuine.txt", "impostor.txt")
SEARCH_FILES = ("mated.txt", "nonmated.txt")
DISTANCE_COLUMNS = ("distance", "dist", "dissimilarity")
SCORE_COLUMNS = ("score", "scores", "similarity", "matchscore", "similarityscore", *DISTANCE_COLUMNS)
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Run:
    files: tuple[Path, ...]
    genuine: np.ndarray
    impostor: np.ndarray
    searches: bool = False  # whether each score is a search's, not a pair's
    distances: bool = False  # whether lower means more alike


def write_scores(folder: Path, names: tuple[str, str], genuine: np.ndarray, impostor: np.ndarray) -> None:
    """One score to a line, as pyeer reads them."""
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for name, scores in zip(names, (genuine, impostor), strict=True):
        write_private(folder / name, "".join(f"{score:.9g}\n" for score in scores).encode())


def read_run(path: Path) -> Run:
    """A folder as `write_scores` leaves it, or a table with a score and a kind for each pair."""
    if not path.is_dir():
        return _read_table(path)
    held = [names for names in (PAIR_FILES, SEARCH_FILES) if all((path / name).exists() for name in names)]
    if len(held) != 1:
        raise UnreadableError(
            f"{path}: a folder of scores holds either {' and '.join(PAIR_FILES)}, or {' and '.join(SEARCH_FILES)}; "
            "keep each run in its own"
        )
    genuine, impostor = held[0]
    return read_lists(path / genuine, path / impostor, searches=held[0] == SEARCH_FILES)


def read_lists(genuine: Path, impostor: Path, searches: bool = False) -> Run:
    return Run((genuine, impostor), _read_list(genuine), _read_list(impostor), searches)


def _read_list(path: Path) -> np.ndarray:
    """A score to a line, alone or among names."""
    scores = array("d")
    with naming(path, UnreadableError):
        content = read_limited(path, MAX_LIST_BYTES)
        decode(content)  # for its refusal
        for line, text in enumerate(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig"), 1):
            text = text.strip(' \t\n",;')
            if NUMBER.fullmatch(text):
                scores.append(_score(line, text))
            elif text and not text.startswith("#") and (scores or column_key(text) not in SCORE_COLUMNS):
                scores.append(_only_number(line, text))
        if not scores:
            raise UnreadableError("it holds no scores")
    return np.array(scores)


def _only_number(line: int, text: str) -> float:
    numbers = [word for word in re.split(r"[\s,;]+", text) if NUMBER.fullmatch(word)]
    if len(numbers) != 1:
        raise UnreadableError(
            f"line {line} has {text[:40]!r}, where one score should be; "
            "keep one number to a line, with a point for decimals, or use a CSV file with a header"
        )
    return _score(line, numbers[0])


def _read_table(path: Path) -> Run:
    scores = {True: array("d"), False: array("d")}
    with naming(path, UnreadableError):
        table = Table(read_limited(path), [SCORE_COLUMNS, TRUTH_COLUMNS])
        for line, (score, truth) in table.rows():
            # Where commas part the cells, or tabs, one inside a number could as well mark its thousands.
            if table.delimiter != ";" and THOUSANDS.fullmatch(score):
                raise UnreadableError(f"line {line} has {score}, which is ambiguous; write decimals with a point")
            scores[is_genuine(line, truth)].append(_score(line, score))
        if not all(scores.values()):
            raise ThenarError("error rates need both genuine and impostor scores; add the missing kind")
    distances = column_key(table.names[0]) in DISTANCE_COLUMNS
    return Run((path,), np.array(scores[True]), np.array(scores[False]), distances=distances)


def _score(line: int, cell: str) -> float:
    text = cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    if not NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        raise UnreadableError(
            f"line {line} has {cell[:40]!r} for a score; write a plain number, and the worst there is for a failure"
        )
    return float(text)
