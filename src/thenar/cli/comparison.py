"""The `compare` command."""

from typing import Annotated

from typer import Option

from thenar.base.printable import counted
from thenar.cli import options as o
from thenar.cli.output import finish
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import ReadOptions
from thenar.extraction.prints import Print
from thenar.matching.comparison import THRESHOLD, Comparison
from thenar.matching.decisions import LEADS
from thenar.model.positions import position_name
from thenar.operations import comparison
from thenar.operations.inputs import Input


@reads_prints()
def compare(
    a: o.Input,
    b: o.Input,
    options: ReadOptions,
    print_a: Annotated[int | None, Option(help="Which print of A, from 1, if it holds several.")] = None,
    print_b: Annotated[int | None, Option(help="The same for B.")] = None,
    threshold: o.Threshold = THRESHOLD,
    plot: o.Plot = None,
    report: o.Report = None,
    ppi_a: Annotated[float | None, Option(help="Resolution of A alone.")] = None,
    ppi_b: Annotated[float | None, Option(help="The same for B.")] = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Say whether two prints are of the same skin. Exits with 1 if not. --mark, --region and hints are A's."""
    compared = comparison.compare(
        Input(a, number=print_a, ppi=ppi_a),
        Input(b, number=print_b, ppi=ppi_b),
        options,
        threshold=threshold,
        calibration=o.load_calibration(calibration),
        plot=plot,
        report=report,
        workers=workers,
    )
    finish(compared, as_json, comparison_lines(compared))


def comparison_lines(compared: comparison.Compared) -> list[str]:
    result = compared.comparison
    kind = "score" if result.calibrated else "uncalibrated score"
    detail = f"{kind} {result.score:.1f}, threshold {result.threshold:g}, {counted(len(result.pairs), 'pair')}"
    if result.ridges_checked:
        detail += ", ridges checked"
    resolutions = f"A at {_resolution(compared.a)}, B at {_resolution(compared.b)}"
    if result.decision in LEADS:
        fitted = "matched" if result.match else "fitted"
        if round(result.scale, 2) != 1:
            resolutions += f"; B {fitted} as {result.scale:.2f} times the size of A"
        if result.mirrored:
            resolutions += f"; the mark {fitted} mirrored"
        if result.positions_differ:
            resolutions += f"; {differing_positions(result)}"
    return [f"{result.verdict} ({detail})", resolutions]


def differing_positions(result: Comparison) -> str:
    return f"the positions differ ({' against '.join(map(position_name, result.positions))})"


def _resolution(print_: Print) -> str:
    return f"{print_.template.ppi:g} ppi ({print_.template.ppi_source})"
