"""Making prints whose truth is known."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thenar.operations.executor import LOCAL, Executor
from thenar.operations.results import Result
from thenar.synthesis.folder import Plan, write_folder


@dataclass(frozen=True)
class Synthesised(Result):
    written: int
    folder: Path

    def to_json(self) -> dict[str, Any]:
        return {"written": self.written, "folder": str(self.folder)}


def synthesise(folder: Path, plan: Plan, *, executor: Executor = LOCAL) -> Synthesised:
    return Synthesised(write_folder(folder, plan, executor.workers, executor.progress), folder)
