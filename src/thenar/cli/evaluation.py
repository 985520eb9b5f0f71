"""The `evaluate` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from thenar.cli import options as o
from thenar.cli.output import columns, finish
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import Reader
from thenar.matching.comparison import THRESHOLD

Folder = Annotated[Path, Argument(exists=True, file_okay=False, help="Images or templates, in any subfolders.")]


@reads_prints()
def evaluate(
    folder: Folder,
    reader: Reader,
    labels: o.Labels = "prefix",
    page: Annotated[Path | None, Option("--report", help="Write an HTML report here.")] = None,
    export: Annotated[Path | None, Option("--scores", help="Write genuine.txt and impostor.txt here.")] = None,
    protocol: o.Protocol = None,
    cache: Annotated[
        Path | None, Option(help="Keep templates here, so that another run need not extract them.")
    ] = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Keep no templates, even with --cache.")] = False,
    threshold: o.Threshold = THRESHOLD,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Score every pair in a folder and report error rates."""
    from thenar.evaluation.summary import table
    from thenar.operations import evaluation

    fitted = o.load_calibration(calibration)
    with o.workforce(workers, scheduler) as workforce:
        evaluated = evaluation.evaluate(
            folder,
            reader,
            labels=labels,
            protocol=protocol,
            threshold=threshold,
            calibration=fitted,
            cache=None if no_cache else cache,
            page=page,
            score_folder=export,
            workforce=workforce,
        )
    published = ["", *columns(evaluated.published)] if evaluated.published else []
    finish(evaluated, as_json, [*columns(table(evaluated.summary)), *published])
