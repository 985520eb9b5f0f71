"""The `thenar` command. Its modules parse, call one operation and print, and load the heavy code only when run."""

import itertools
import sys
from typing import Annotated, NoReturn

import typer

from thenar._core import VERSION
from thenar.base.errors import OutOfMemoryError, ThenarError, is_out_of_memory
from thenar.cli import evaluation, gallery, hand, prints, synthesis, training, writing
from thenar.cli.output import ERROR, report_error

# Typer's rich help would give every switch a type, as if it took a value.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    prints.compare,
    writing.extract,
    writing.convert,
    prints.inspect,
    gallery.enroll,
    gallery.search,
    evaluation.evaluate,
    evaluation.det,
    synthesis.synth,
    synthesis.demo,
    prints.info,
):
    app.command()(command)
app.add_typer(gallery.app, name="gallery")
app.add_typer(hand.app, name="hand")
app.add_typer(training.app, name="train")


class UsageError(ThenarError):
    kind = "usage"


class UnexpectedError(ThenarError):
    kind = "unexpected"


def _show_version(asked: bool) -> None:
    if asked:
        print(f"thenar {VERSION}")
        raise typer.Exit


@app.callback()
def thenar(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Palmprint matching."""


def main(arguments: list[str] | None = None) -> NoReturn:
    """Exit with 0, with 1 for "no match", or with 2 for any error."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        sys.exit(app(arguments or ["--help"], prog_name="thenar", standalone_mode=False) or 0)
    except Exception as error:  # left alone, Python would exit with 1, which means "no match"
        options = itertools.takewhile(lambda argument: argument != "--", arguments)  # parsing may be what failed
        report_error(_explained(error), as_json="--json" in options)
    sys.exit(ERROR)


def _explained(error: Exception) -> ThenarError:
    if isinstance(error, ThenarError):
        return error
    if isinstance(error, OSError):
        return ThenarError(str(error))
    if isinstance(error, typer.TyperException):
        return UsageError(f"{error.format_message()} See --help.")
    if is_out_of_memory(error):
        return OutOfMemoryError("there is not enough memory; use fewer `workers=`, or free some memory")
    return UnexpectedError(f"unexpected {type(error).__name__}: {error}")
