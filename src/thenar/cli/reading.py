"""The flags that say how inputs are read, for every command that reads a print."""

import functools
import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from thenar.base.errors import ThenarError
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.options import Declared, declared
from thenar.extraction.regions import parse_polygon
from thenar.formats.reading import parse_size
from thenar.model.parameters import Parameters

Command = Callable[..., None]
Preset = Annotated[str, Option(help="default, or paper for the method as published.")]
Changes = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a parameter.")]

TEXTS, PATHS = ("region", "size", "orientation", "position"), ("reader", "registration")
TYPES = dict.fromkeys(TEXTS, str | None) | dict.fromkeys(PATHS, Path | None)  # as typed
HELP = {"reader": "A file from `thenar train reader`.", "registration": "A folder from `thenar train registration`."}
WITHOUT_FLAG = ("own_minutiae", "parameters")


def reads_prints(*, tunable: bool = True) -> Callable[[Command], Command]:
    """Gives a command a flag for each of the `ReadOptions`, in place of its argument `options`.

    One that is not `tunable` has no --preset and no --set.
    """
    flags = [_flag(option) for option in declared(ReadOptions) if option.name not in WITHOUT_FLAG]
    if tunable:
        flags += [_keyword("preset", Preset, "default"), _keyword("settings", Changes, None)]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> None:
            options = _parsed(**{flag.name: arguments.pop(flag.name, flag.default) for flag in flags})
            command(options=options, **arguments)

        own = [one for one in inspect.signature(command).parameters.values() if one.name != "options"]
        parameters = [*own, *flags]
        # Typer builds the options from these two.
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {one.name: one.annotation for one in parameters}
        return with_options

    return decorate


def _flag(option: Declared) -> inspect.Parameter:
    name = f"--{option.name}"
    if option.default is True or option.type == bool | None:
        name += f"/--no-{option.name}"
    described = Option(name, metavar=option.about.metavar, help=HELP.get(option.name, option.about.help))
    return _keyword(option.name, Annotated[TYPES.get(option.name, option.type), described], option.default)


def _keyword(name: str, annotation: object, default: object) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _parsed(
    region: str | None, size: str | None, preset: str = "default", settings: list[str] | None = None, **plain: Any
) -> ReadOptions:
    return ReadOptions(
        region=None if region is None else _parse_region(region),
        parameters=_parse_parameters(preset, settings or []),
        size=None if size is None else parse_size(size),
        **plain,
    )


def _parse_region(text: str) -> Path | list[tuple[float, float]]:
    if os.path.exists(text) or re.search(r"[^-+\d.,;()\s]", text):  # noqa: PTH110 - a polygon may be too long for Path
        return Path(text)
    return parse_polygon(text)


def _parse_parameters(preset: str, settings: list[str]) -> Parameters:
    changes = {}
    for setting in settings:
        name, _, value = setting.partition("=")
        try:
            changes[name.strip()] = float(value)
        except ValueError:
            raise ThenarError(f"--set {setting}: give a name and a number, such as n_r=100") from None
    return Parameters(preset, **changes)
