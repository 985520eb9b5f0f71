"""What every operation gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from thenar.base.errors import DamagedStoreError, ThenarError
from thenar.base.messages import Words, worded

MESSAGE_LISTS = ("failures", "damage", "problems", "left_out", "still_shown")  # the JSON keys of our messages


@dataclass(frozen=True, kw_only=True)
class Result(ABC):
    notes: list[str] = field(default_factory=list)  # what the user should be told beside the answer
    failures: list[ThenarError] = field(default_factory=list)  # which the operation carried on past
    passed_over: list[str] = field(default_factory=list)  # what the given folders hold that was not read

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The one form in which every front gives this result."""

    @property
    def failed(self) -> bool:
        """Whether the answer is incomplete."""
        return bool(self.failures)

    @property
    def unmatched(self) -> bool:
        """Whether a match was looked for and none was found."""
        return False


class Page(NamedTuple):
    """Of a list that is in the order of its names."""

    after: str
    limit: int


def next_json(name: str | None) -> dict[str, Any]:
    return {} if name is None else {"next": name}


def damage_failures(gallery: Path, damage: Iterable[str]) -> list[ThenarError]:
    return [DamagedStoreError(f"{gallery}: " + line) for line in damage]


def worded_json(values: dict[str, Any], words: Words, shown: Callable[[str], str] = str) -> dict[str, Any]:
    """A result's JSON, with its messages in a front's own words. Each then passes through `shown`."""
    messages: dict[str, Any] = {
        key: [shown(worded(message, words)) for message in values[key]] for key in MESSAGE_LISTS if key in values
    }
    if error := values.get("error"):
        messages["error"] = error | {"message": shown(worded(error["message"], words))}
    return values | messages
