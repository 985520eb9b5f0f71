"""What every operation gives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from thenar.base.errors import ThenarError


@dataclass(frozen=True, kw_only=True)
class Result(ABC):
    notes: list[str] = field(default_factory=list)  # what the user should be told beside the answer
    failures: list[ThenarError] = field(default_factory=list)  # which the operation carried on past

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
