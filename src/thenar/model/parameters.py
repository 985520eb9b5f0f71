"""The tunables, in one immutable object."""

import difflib
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import NamedTuple, Self

from thenar import _core
from thenar.base.errors import ThenarError
from thenar.base.messages import api


class Tunable(NamedTuple):
    name: str
    default: float
    paper: float
    least: float
    greatest: float
    meaning: str  # the unit, what it does, and where the value comes from


MATCHING = tuple(Tunable(**row) for row in _core.parameter_table())
EXTRACTION = (
    Tunable("gabor_along", 3.5, 3.5, 2, 12, "px; spread of the Gabor filter along the ridges (Thenar)"),
    Tunable("gabor_across", 2.1, 2.1, 2, 12, "px; spread of the Gabor filter across them (Thenar)"),
    Tunable("min_ridge_quality", 0.3, 0.3, 0, 1, "confidence of the reader below which a block is background (Thenar)"),
    Tunable("min_minutia_quality", 25, 25, 0, 100, "percent; minutiae below it are dropped (Thenar)"),
)
TUNABLES = {tunable.name: tunable for tunable in MATCHING + EXTRACTION}
PRESETS = ("default", "paper")


class Parameters(Mapping[str, float]):
    """A preset, with any changes by name. `list(Parameters())` lists the names.

    Examples
    --------
    >>> Parameters("paper", n_r=100).n_r
    100.0
    """

    __slots__ = ("_hash", "_values")
    _hash: int
    _values: dict[str, float]

    def __init__(self, preset: str = "default", **changes: float) -> None:
        if preset not in PRESETS:
            raise ThenarError(f"there is no preset named {preset!r}; choose from {', '.join(PRESETS)}")
        values = {name: float(getattr(tunable, preset)) for name, tunable in TUNABLES.items()}
        values |= {name: _checked(name, value) for name, value in changes.items()}
        object.__setattr__(self, "_values", values)
        object.__setattr__(self, "_hash", hash(tuple(values.values())))

    def replace(self, **changes: float) -> Self:
        """A copy with some values changed."""
        return type(self)("default", **(self._values | changes))

    def select(self, tunables: tuple[Tunable, ...]) -> dict[str, float]:
        return {tunable.name: self[tunable.name] for tunable in tunables}

    def changes(self, preset: str = "default") -> dict[str, float]:
        """The values that differ from a preset's."""
        return {name: value for name, value in self.items() if value != getattr(TUNABLES[name], preset)}

    def extraction_changes(self) -> str:
        """The changes that bear on extraction, in the form that templates and calibrations record."""
        changed = self.changes().keys() & self.select(EXTRACTION)
        return ",".join(f"{name}={self[name]:.12g}" for name in sorted(changed))

    def __getattr__(self, name: str) -> float:
        if name not in TUNABLES:
            raise AttributeError(name)
        return self._values[name]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("Parameters are immutable; use replace()")

    def __getitem__(self, name: str) -> float:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parameters) and self._values == other._values

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (self._values,)

    def __repr__(self) -> str:
        preset = min(PRESETS, key=lambda name: len(self.changes(name)))
        changes = "".join(f", {name}={value:g}" for name, value in self.changes(preset).items())
        return f"Parameters({preset!r}{changes})"


def _restore(values: dict[str, float]) -> Parameters:
    return Parameters("default", **values)


def _checked(name: str, value: float) -> float:
    if name not in TUNABLES:
        near = difflib.get_close_matches(name.lower(), TUNABLES, 1)
        advice = f"did you mean {near[0]}?" if near else api("list(Parameters())") + " lists them"
        raise ThenarError(f"there is no parameter named {name!r}; " + advice)
    tunable = TUNABLES[name]
    if not isinstance(value, Real) or not tunable.least <= value <= tunable.greatest:
        raise ThenarError(f"{name} is {value!r}; give a number from {tunable.least:g} to {tunable.greatest:g}")
    if tunable.meaning.startswith(("count", "switch")) and value != int(value):
        raise ThenarError(f"{name} is {value!r}; give a whole number")
    return float(value)


DEFAULTS = Parameters()
