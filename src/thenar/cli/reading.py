"""The options that say how inputs are read. Each is declared here once, for every command that reads a print."""

import functools
import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from thenar.base.errors import ThenarError
from thenar.cli.options import Ppi
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.regions import parse_polygon
from thenar.formats.cards import Card
from thenar.formats.reading import parse_size
from thenar.formats.text import Convention
from thenar.model.parameters import Parameters

Command = Callable[..., None]


def reader_options(
    ppi: Ppi = None,
    mark: Annotated[
        bool | None,
        Option("--mark/--no-mark", help="It is a crime-scene mark; by default, only a latent record is one."),
    ] = None,
    region: Annotated[
        str | None,
        Option(metavar="POLYGON|MASK", help='Read only inside "X,Y X,Y X,Y ...", or where this image is white.'),
    ] = None,
    lean: Annotated[bool, Option("--lean", help="Leave the ridges out, and match by minutiae alone.")] = False,
    reader_file: Annotated[Path | None, Option("--reader", help="A file from `thenar train reader`.")] = None,
    registration: Annotated[Path | None, Option(help="A folder from `thenar train registration`.")] = None,
    convention: Annotated[
        Convention | None, Option(help="How .xyt files measure: as mindtct, or as mindtct -m1.")
    ] = None,
    size: Annotated[str | None, Option(metavar="WxH", help="The width and height of raw grey pixels.")] = None,
    card: Annotated[Card | None, Option(help="The inputs are ISO 19794-2 cards of this format.")] = None,
    split: Annotated[
        bool, Option("--split/--no-split", help="Take the fingers of a slap or a card as prints too.")
    ] = True,
    afresh: Annotated[
        bool, Option("--afresh", help="Extract from the image even where minutiae come with it.")
    ] = False,
    preset: Annotated[str, Option(help="default, or paper for the method as published.")] = "default",
    settings: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a parameter.")] = None,
) -> ReadOptions:
    return ReadOptions.of(
        ppi=ppi,
        mark=mark,
        region=None if region is None else _parse_region(region),
        lean=lean,
        reader=reader_file,
        parameters=_parse_parameters(preset, settings or []),
        registration=registration,
        convention=convention,
        size=None if size is None else parse_size(size),
        card=card,
        split=split,
        afresh=afresh,
    )


def reads_prints(*, tunable: bool = True) -> Callable[[Command], Command]:
    """Gives a command the options above in place of its `options` argument, and calls it with the reader they make.

    One that is not `tunable` has no --preset and no --set.
    """
    options = {
        name: option.replace(kind=option.KEYWORD_ONLY)
        for name, option in inspect.signature(reader_options).parameters.items()
        if tunable or name not in ("preset", "settings")
    }

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_options(**arguments: Any) -> None:
            reader = reader_options(**{name: arguments.pop(name) for name in options if name in arguments})
            command(options=reader, **arguments)

        own = [one for one in inspect.signature(command).parameters.values() if one.name != "options"]
        parameters = [*own, *options.values()]
        # Typer builds the options from these two.
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {one.name: one.annotation for one in parameters}
        return with_options

    return decorate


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
