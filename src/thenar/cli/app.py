"""The `thenar` command. Its modules parse, call one operation and print."""

import atexit
import gc
import itertools
import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

import thenar as package
from thenar.base.errors import OutOfMemoryError, ThenarError, UnexpectedError, is_out_of_memory
from thenar.base.messages import setting
from thenar.cli.commands import Commands
from thenar.cli.output import ERROR, report_error

OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's default, collecting takes a tenth of a short command's time

app = typer.Typer(cls=Commands, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


class UsageError(ThenarError):
    kind = "usage"


def _show_version(asked: bool) -> None:
    if asked:
        print(f"thenar {package.__version__}")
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
    if arguments is None:  # run as the command, so the process's settings are ours to change
        arguments = sys.argv[1:]
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # or the exit would go through every module's objects again
    try:
        _compare_plainly(arguments)
        sys.exit(app(arguments or ["--help"], prog_name="thenar", standalone_mode=False) or 0)
    except typer.Exit as finished:
        sys.exit(finished.exit_code)
    except Exception as error:  # left alone, Python would exit with 1, which means "no match"
        options = itertools.takewhile(lambda argument: argument != "--", arguments)  # parsing may be what failed
        report_error(_explained(error), as_json="--json" in options)
    sys.exit(ERROR)


def _compare_plainly(arguments: list[str]) -> None:
    """Scripts run `compare A B` in a loop. Typer imports Pydantic to parse any argument, which is slow."""
    match [word for word in arguments if word != "--json"]:
        case ["compare", a, b] if arguments[0] == "compare" and not a.startswith("-") and not b.startswith("-"):
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a pool that nothing here uses
            from thenar.cli.comparison import compare

            compare(a=Path(a), b=Path(b), as_json="--json" in arguments)


def _explained(error: Exception) -> ThenarError:
    if isinstance(error, ThenarError):
        return error
    if isinstance(error, OSError):
        return ThenarError(str(error))
    if isinstance(error, typer.TyperException):
        return UsageError(f"{error.format_message()} See --help.")
    if is_out_of_memory(error):
        return OutOfMemoryError("there is not enough memory; use fewer " + setting("workers") + ", or free some memory")
    return UnexpectedError(f"unexpected {type(error).__name__}: {error}")
