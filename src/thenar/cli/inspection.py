"""The `inspect` and `info` commands."""

from typing import Annotated

from typer import Option

from thenar.cli import options as o
from thenar.cli.output import columns, finish, plain
from thenar.cli.reading import reads_prints
from thenar.extraction.entries import Listed
from thenar.extraction.inputs import ReadOptions
from thenar.operations import information, inspection
from thenar.operations.inputs import Input


@reads_prints()
def inspect(
    source: o.Input,
    options: ReadOptions,
    number: o.Number = None,
    plot: o.Plot = None,
    list_only: Annotated[bool, Option("--list", help="Only list what the file holds.")] = False,
    as_json: o.Json = False,
) -> None:
    """Name a file's format, list what it holds, and describe one print."""
    inspected = inspection.inspect(Input(source, number=number), options, plot=plot, list_only=list_only)
    finish(inspected, as_json, _inspection_lines(inspected))


def info(
    parameters: Annotated[bool, Option("--parameters", help="List the parameters instead.")] = False,
    as_json: o.Json = False,
) -> None:
    """Show the version and the instruction set in use."""
    if not parameters:
        finish(information.describe_installation(), as_json)
    listed = information.list_tunables()
    heading = f"{'name':22}{'default':>9}{'paper':>9}  unit; meaning (origin)"
    lines = [f"{t.name:22}{t.default:>9.4g}{t.paper:>9.4g}  {t.meaning}" for t in listed.tunables]
    finish(listed, as_json, [heading, *lines])


def _inspection_lines(inspected: inspection.Inspected) -> list[str]:
    values = {"format": inspected.prints[0].format} | inspected.details()
    lines = [f"{key:12}{plain(value)}" for key, value in values.items()]
    if inspected.print and len(inspected.prints) == 1:
        return lines
    return [*lines, "", *columns([("print", "position", "size", "ppi", "holds"), *map(_row, inspected.prints)])]


def _row(one: Listed) -> tuple[str, ...]:
    size = "{} x {}".format(*one.size) if one.size else "-"
    held = {"image": one.size, "minutiae": one.minutiae, "mark": one.mark}
    holds = ", ".join(name for name, there in held.items() if there) or "nothing"
    if one.box:
        holds = f"part of print {one.within}, from {one.box.left},{one.box.top}"
    return str(one.number), one.label, size, plain(one.ppi), holds
