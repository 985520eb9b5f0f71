"""Results on standard output; messages and progress on standard error."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from typer import Exit

from thenar.base.errors import ThenarError
from thenar.base.messages import worded
from thenar.base.printable import counted, printable
from thenar.cli.wording import command_words
from thenar.operations.results import Result, worded_json

SUCCESS, NO_MATCH, ERROR = 0, 1, 2  # exit statuses
MOST_NAMED = 20  # files that were passed over


def finish(result: Result, as_json: bool, lines: Iterable[str] | None = None) -> NoReturn:
    """Print the result, as JSON or as the given lines or one value to a line, and exit with its status."""
    for note in result.notes:
        _tell(note)
    _tell_passed_over(result.passed_over)
    for failure in result.failures:
        _tell("error: " + failure.message)
    if as_json:
        _print_json(result.to_json())
    elif lines is None:
        _print_lines(f"{key:12}{plain(value)}" for key, value in result.to_json().items())
    else:
        _print_lines(lines)
    raise Exit(ERROR if result.failed else NO_MATCH if result.unmatched else SUCCESS)


def report_error(error: ThenarError, as_json: bool) -> None:
    _tell("error: " + error.message)
    if as_json:
        _print_json({"error": error.to_json()})


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def progress(items: Iterable[Any], description: str, total: int) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, description, total, console=console, transient=True, disable=not console.is_terminal)


def _tell(message: str) -> None:
    print(printable(worded(message, command_words)), file=sys.stderr)


def _tell_passed_over(files: list[str]) -> None:
    for file in files[:MOST_NAMED]:
        _tell(f"passed over: {file}")
    if len(files) > MOST_NAMED:
        _tell(f"{counted(len(files), 'file')} passed over; --json names them all")
    elif files:
        _tell(f"{counted(len(files), 'file')} passed over")


def _print_json(values: dict[str, Any]) -> None:
    print(json.dumps(worded_json(values, command_words)))


def _print_lines(lines: Iterable[str]) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    text = "".join(f"{printable(line)}\n" for line in lines)
    print(text.encode(encoding, "backslashreplace").decode(encoding), end="")


def plain(value: object) -> str:
    if isinstance(value, list):
        separator = "; " if value and isinstance(value[0], str) else ", "
        return separator.join(map(plain, value)) or "-"
    return f"{value:g}" if isinstance(value, float) else "-" if value is None else str(value)
