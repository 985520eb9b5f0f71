"""Commands on single prints."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import thenar
from thenar import _core
from thenar.base.files import refuse_overwrite
from thenar.cli import options as o
from thenar.cli.output import report, tell
from thenar.extraction.inputs import Reader, with_image
from thenar.extraction.prints import Print
from thenar.matching.comparison import THRESHOLD
from thenar.model.parameters import TUNABLES
from thenar.pictures import prints as plotting


def read_one(reader: Reader, path: Path, number: int | None) -> Print:
    print_ = reader.read(path, number)
    if print_.note:
        tell(print_.note)
    return print_


def compare(
    a: o.Input,
    b: o.Input,
    print_a: Annotated[int | None, Option(help="Which print of A, from 1, if it holds several.")] = None,
    print_b: Annotated[int | None, Option(help="The same for B.")] = None,
    threshold: o.Threshold = THRESHOLD,
    plot: o.Plot = None,
    ppi: o.Ppi = None,
    ppi_a: Annotated[float | None, Option(help="Resolution of A alone.")] = None,
    ppi_b: Annotated[float | None, Option(help="The same for B.")] = None,
    preset: o.Preset = "default",
    settings: o.Settings = None,
    registration: o.Registration = None,
    convention: o.XytConvention = None,
    afresh: o.Afresh = False,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Say whether two prints are of the same skin. Exits with 1 if not."""
    refuse_overwrite(plot, [a, b])
    reader = Reader(ppi, o.parse_parameters(preset, settings), registration, convention, afresh)
    first = read_one(reader if ppi_a is None else replace(reader, ppi=ppi_a), a, print_a)
    second = read_one(reader if ppi_b is None else replace(reader, ppi=ppi_b), b, print_b)
    result = thenar.compare(
        first.template,
        second.template,
        threshold=threshold,
        parameters=reader.parameters,
        calibration=o.load_calibration(calibration),
        workers=workers,
    )
    if plot:
        plotting.save(plotting.plot_comparison(with_image(first), with_image(second), result), plot)
    values = {
        "score": result.score,
        "threshold": threshold,
        "match": result.match,
        "similarity": result.similarity,
        "pairs": len(result.pairs),
        "gate": result.gate,
        "skipped": result.skipped,
        "sufficient": result.sufficient,
        "calibrated": result.calibrated,
        "scale": result.scale,
        "ppi_a": first.template.ppi,
        "ppi_source_a": first.template.ppi_source,
        "ppi_b": second.template.ppi,
        "ppi_source_b": second.template.ppi_source,
    }
    kind = "score" if result.calibrated else "uncalibrated score"
    detail = f"{kind} {result.score:.1f}, threshold {threshold:g}, {len(result.pairs)} pairs"
    resolutions = f"A at {_resolution(first)}, B at {_resolution(second)}"
    if result.match and result.scale != 1:
        resolutions += f"; B matched as {result.scale:.2f} times the size of A"
    report(as_json, values, [f"{result.verdict} ({detail})", resolutions])
    raise Exit(0 if result.match else 1)


def _resolution(print_: Print) -> str:
    return f"{print_.template.ppi:g} ppi ({print_.template.ppi_source})"


def inspect(
    source: o.Input,
    number: o.Number = None,
    plot: o.Plot = None,
    ppi: o.Ppi = None,
    preset: o.Preset = "default",
    settings: o.Settings = None,
    registration: o.Registration = None,
    convention: o.XytConvention = None,
    afresh: o.Afresh = False,
    as_json: o.Json = False,
) -> None:
    """Describe one print."""
    refuse_overwrite(plot, [source])
    print_ = read_one(
        Reader(ppi, o.parse_parameters(preset, settings), registration, convention, afresh), source, number
    )
    if plot:
        plotting.save(plotting.plot_print(with_image(print_)), plot)
    template, pose = print_.template, print_.template.pose
    values = {
        "minutiae": len(template),
        "ppi": template.ppi,
        "ppi_source": template.ppi_source,
        "quality": template.quality,
        "hand": pose.hand if pose else "unknown",
        "rotation": round(math.degrees(pose.rotation), 1) if pose else None,
        "shift": [round(value, 1) for value in pose.shift] if pose else None,
        "trust": pose.trust if pose else None,
        "size": list(template.size),
        "position": template.position,
        "extracted": template.extracted,
    }
    report(as_json, values)


def info(
    parameters: Annotated[bool, Option("--parameters", help="List the tunables instead.")] = False,
    as_json: o.Json = False,
) -> None:
    """Show the version and the instruction set in use."""
    if parameters:
        lines = [f"{t.name:22}{t.default:>9.4g}{t.paper:>9.4g}  {t.meaning}" for t in TUNABLES.values()]
        heading = f"{'name':22}{'default':>9}{'paper':>9}  unit; meaning (origin)"
        report(as_json, {name: tunable._asdict() for name, tunable in TUNABLES.items()}, [heading, *lines])
        return
    values = {
        "version": thenar.__version__,
        "kernel": _core.active_kernel(),
        "kernels": _core.available_kernels(),
        "threads": _core.available_threads(),
    }
    report(as_json, values)
