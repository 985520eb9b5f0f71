"""Commands on single prints."""

from typing import Annotated

from typer import Option

from thenar.base.printable import counted
from thenar.cli import options as o
from thenar.cli.listing import inspection_lines
from thenar.cli.output import finish
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import Reader
from thenar.extraction.prints import Print
from thenar.matching.comparison import THRESHOLD
from thenar.operations import comparison, information, inspection
from thenar.operations.inputs import Input


@reads_prints()
def compare(
    a: o.Input,
    b: o.Input,
    reader: Reader,
    print_a: Annotated[int | None, Option(help="Which print of A, from 1, if it holds several.")] = None,
    print_b: Annotated[int | None, Option(help="The same for B.")] = None,
    threshold: o.Threshold = THRESHOLD,
    plot: o.Plot = None,
    ppi_a: Annotated[float | None, Option(help="Resolution of A alone.")] = None,
    ppi_b: Annotated[float | None, Option(help="The same for B.")] = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Say whether two prints are of the same skin. Exits with 1 if not. --mark and --region describe A."""
    compared = comparison.compare(
        Input(a, number=print_a, ppi=ppi_a),
        Input(b, number=print_b, ppi=ppi_b),
        reader,
        threshold=threshold,
        calibration=o.load_calibration(calibration),
        plot=plot,
        workers=workers,
    )
    finish(compared, as_json, _comparison_lines(compared))


def _comparison_lines(compared: comparison.Compared) -> list[str]:
    result = compared.comparison
    kind = "score" if result.calibrated else "uncalibrated score"
    detail = f"{kind} {result.score:.1f}, threshold {result.threshold:g}, {counted(len(result.pairs), 'pair')}"
    if result.ridges_checked:
        detail += ", ridges checked"
    resolutions = f"A at {_resolution(compared.a)}, B at {_resolution(compared.b)}"
    if result.decision in ("match", "review"):
        fitted = "matched" if result.match else "fitted"
        if round(result.scale, 2) != 1:
            resolutions += f"; B {fitted} as {result.scale:.2f} times the size of A"
        if result.mirrored:
            resolutions += f"; the mark {fitted} mirrored"
    return [f"{result.verdict} ({detail})", resolutions]


def _resolution(print_: Print) -> str:
    return f"{print_.template.ppi:g} ppi ({print_.template.ppi_source})"


@reads_prints()
def inspect(
    source: o.Input,
    reader: Reader,
    number: o.Number = None,
    plot: o.Plot = None,
    list_only: Annotated[bool, Option("--list", help="Only list what the file holds.")] = False,
    as_json: o.Json = False,
) -> None:
    """Name a file's format, list what it holds, and describe one print."""
    inspected = inspection.inspect(Input(source, number=number), reader, plot=plot, list_only=list_only)
    finish(inspected, as_json, inspection_lines(inspected))


def info(
    parameters: Annotated[bool, Option("--parameters", help="List the tunables instead.")] = False,
    as_json: o.Json = False,
) -> None:
    """Show the version and the instruction set in use."""
    if not parameters:
        finish(information.describe_installation(), as_json)
    listed = information.list_tunables()
    heading = f"{'name':22}{'default':>9}{'paper':>9}  unit; meaning (origin)"
    lines = [f"{t.name:22}{t.default:>9.4g}{t.paper:>9.4g}  {t.meaning}" for t in listed.tunables]
    finish(listed, as_json, [heading, *lines])
