"""The `evaluate` and `det` commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from thenar.cli import options as o
from thenar.cli.output import columns, finish
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import ReadOptions

Folder = Annotated[Path, Argument(exists=True, file_okay=False, help="Images or templates, in any subfolders.")]
Page = Annotated[Path | None, Option("--report", help="Write an HTML report here.")]


@reads_prints()
def evaluate(
    folder: Folder,
    options: ReadOptions,
    gallery: Annotated[
        Path | None,
        Option(exists=True, file_okay=False, help="Measure identification: search this folder with each print."),
    ] = None,
    pairs: Annotated[Path | None, Option(help="Score only the pairs in this CSV file.")] = None,
    labels: o.Labels = "prefix",
    page: Page = None,
    export: Annotated[Path | None, Option("--scores", help="Write the scores to this folder.")] = None,
    protocol: o.Protocol = None,
    cache: Annotated[
        Path | None, Option(help="Keep templates here, so that another run need not extract them.")
    ] = None,
    threshold: Annotated[
        float | None, Option(help="Count errors at this score: by default 60, or with --gallery what a search uses.")
    ] = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    unencrypted: o.Unencrypted = False,
    as_json: o.Json = False,
) -> None:
    """Report error rates on a folder: of every pair, of listed pairs, or of searches."""
    from thenar.evaluation.wording import identification_rows, verification_rows
    from thenar.operations.evaluation import Evaluation

    if sum(map(bool, (gallery, pairs, protocol))) > 1:
        raise BadParameter("--gallery, --pairs and --protocol each choose what is compared; give one.")
    fitted = o.load_calibration(calibration)
    with o.executor(workers, scheduler, unencrypted) as executor:
        evaluation = Evaluation(options, labels, threshold, fitted, cache, page, export, executor)
        if gallery:
            evaluated = evaluation.searches(folder, gallery)
        elif pairs:
            evaluated = evaluation.listed_pairs(folder, pairs)
        else:
            evaluated = evaluation.every_pair(folder, protocol)
    rows = (identification_rows if gallery else verification_rows)(evaluated.summary)
    finish(evaluated, as_json, _lines([rows, evaluated.published]))


def det(
    runs: Annotated[
        list[Path] | None, Argument(help="Folders from `evaluate --scores`, or CSV files of scores.")
    ] = None,
    genuine: Annotated[list[Path] | None, Option(help="Another run's genuine scores, one to a line.")] = None,
    impostor: Annotated[list[Path] | None, Option(help="Its impostor scores.")] = None,
    names: Annotated[list[str] | None, Option("--name", help="For the legend: one for each run, in order.")] = None,
    distances: Annotated[
        list[Path] | None, Option(help="A run, or a --genuine file, in which lower means more alike.")
    ] = None,
    plot: o.Plot = None,
    page: Page = None,
    as_json: o.Json = False,
) -> None:
    """Compare the error rates of several runs or matchers, on one DET plot."""
    from thenar.operations import det as operation

    genuine, impostor = genuine or [], impostor or []
    if len(genuine) != len(impostor):
        raise BadParameter("give one --impostor for each --genuine.")
    sources: list[Path | tuple[Path, Path]] = [*(runs or []), *zip(genuine, impostor, strict=True)]
    plotted = operation.det(sources, names=names or [], distances=distances or [], plot=plot, page=page)
    finish(plotted, as_json, _lines(plotted.tables))


def _lines(tables: Sequence[Sequence[Sequence[str]]]) -> list[str]:
    return [line for table in tables if table for line in ("", *columns(table))][1:]
