"""What `thenar inspect` prints."""

from thenar.cli.output import columns, plain
from thenar.extraction.entries import Listed
from thenar.operations.inspection import Inspected


def inspection_lines(inspected: Inspected) -> list[str]:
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
