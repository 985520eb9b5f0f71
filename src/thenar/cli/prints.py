"""Commands on single prints."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import thenar
from thenar import _core, plotting
from thenar.batch import expand, extract_to_folder
from thenar.cli import options as o
from thenar.cli.output import progress, report, tell
from thenar.files import refuse_overwrite
from thenar.inputs import Reader
from thenar.matching import THRESHOLD
from thenar.parameters import TUNABLES

Input = Annotated[Path, Argument(help="An image or a template.")]
Inputs = Annotated[list[Path], Argument(help="Images, templates or folders of them.")]


def compare(
    a: Input,
    b: Input,
    threshold: o.Threshold = THRESHOLD,
    plot: o.Plot = None,
    ppi: o.Ppi = None,
    preset: o.Preset = "default",
    settings: o.Settings = None,
    registration: o.Registration = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Say whether two prints are of the same skin. Exits with 1 if not."""
    refuse_overwrite([plot], [a, b])
    reader = Reader(ppi, o.parse_parameters(preset, settings), registration)
    first, second = reader.read(a), reader.read(b)
    result = thenar.compare(
        first.template,
        second.template,
        threshold=threshold,
        parameters=reader.parameters,
        calibration=o.load_calibration(calibration),
        workers=workers,
    )
    if plot:
        plotting.save(plotting.plot_comparison(first, second, result), plot)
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
    }
    kind = "score" if result.calibrated else "uncalibrated score"
    detail = f"{kind} {result.score:.1f}, threshold {threshold:g}, {len(result.pairs)} pairs"
    report(as_json, values, [f"{result.verdict} ({detail})"])
    raise Exit(0 if result.match else 1)


def extract(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the templates.")],
    ppi: o.Ppi = None,
    preset: o.Preset = "default",
    settings: o.Settings = None,
    registration: o.Registration = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Save each input's template as OUTPUT/<stem>.thenar."""
    reader = Reader(ppi, o.parse_parameters(preset, settings), registration)
    written, failures = extract_to_folder(expand(inputs), output, reader, workers, progress)
    for failure in failures:
        tell(f"error: {failure}")
    report(as_json, {"written": list(map(str, written)), "failed": len(failures)}, map(str, written))
    raise Exit(2 if failures else 0)


def inspect(
    source: Input,
    plot: o.Plot = None,
    ppi: o.Ppi = None,
    preset: o.Preset = "default",
    settings: o.Settings = None,
    registration: o.Registration = None,
    as_json: o.Json = False,
) -> None:
    """Describe one print."""
    refuse_overwrite([plot], [source])
    print_ = Reader(ppi, o.parse_parameters(preset, settings), registration).read(source)
    if plot:
        plotting.save(plotting.plot_print(print_), plot)
    template, pose = print_.template, print_.template.pose
    values = {
        "minutiae": len(template),
        "ppi": template.ppi,
        "quality": template.quality,
        "hand": pose.hand if pose else "unknown",
        "rotation": round(math.degrees(pose.rotation), 1) if pose else None,
        "shift": [round(value, 1) for value in pose.shift] if pose else None,
        "trust": pose.trust if pose else None,
        "size": list(template.size),
        "position": template.position,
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
