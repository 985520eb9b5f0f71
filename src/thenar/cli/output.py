"""Results on standard output; messages and progress on standard error."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from thenar.base.printable import printable


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def report(as_json: bool, values: dict[str, Any], lines: Iterable[str] | None = None) -> None:
    """Print the values, as JSON or as the given lines or one to a line."""
    if as_json:
        print(json.dumps(values))
        return
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines if lines is not None else (f"{key:12}{_plain(value)}" for key, value in values.items()):
        print(printable(line).encode(encoding, "backslashreplace").decode(encoding))


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def progress(items: Iterable[Any], description: str, total: int) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, description, total, console=console, transient=True, disable=not console.is_terminal)


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    return f"{value:g}" if isinstance(value, float) else "-" if value is None else str(value)
