"""What is installed?"""

from dataclasses import dataclass
from typing import Any

from thenar import _core
from thenar.model.parameters import TUNABLES, Tunable
from thenar.operations.results import Result


@dataclass(frozen=True)
class Installation(Result):
    version: str
    kernel: str
    kernels: list[str]
    threads: int

    def to_json(self) -> dict[str, Any]:
        return {"version": self.version, "kernel": self.kernel, "kernels": self.kernels, "threads": self.threads}


@dataclass(frozen=True)
class Tunables(Result):
    tunables: list[Tunable]

    def to_json(self) -> dict[str, Any]:
        return {tunable.name: tunable._asdict() for tunable in self.tunables}


def describe_installation() -> Installation:
    return Installation(_core.VERSION, _core.active_kernel(), _core.available_kernels(), _core.available_threads())


def list_tunables() -> Tunables:
    return Tunables(list(TUNABLES.values()))
