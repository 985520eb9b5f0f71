"""The `evaluate` command."""

import functools
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from thenar.base.errors import ThenarError, require
from thenar.base.files import refuse_overwrite
from thenar.cli import options as o
from thenar.cli.output import columns, progress, report, tell
from thenar.cluster.connection import connect
from thenar.cluster.tasks import on_cluster, slots
from thenar.extraction.inputs import Reader
from thenar.matching.comparison import THRESHOLD
from thenar.model.parameters import Parameters

Folder = Annotated[Path, Argument(exists=True, file_okay=False, help="Images or templates, in any subfolders.")]
Protocol = Annotated[Literal["thupalmlab"] | None, Option(help="Follow the paper's protocol.")]


def evaluate(
    folder: Folder,
    labels: o.Labels = "prefix",
    page: Annotated[Path | None, Option("--report", help="Write an HTML report here.")] = None,
    export: Annotated[Path | None, Option("--scores", help="Write genuine.txt and impostor.txt here.")] = None,
    protocol: Protocol = None,
    cache: Annotated[
        Path | None, Option(help="Keep templates here, so that another run need not extract them.")
    ] = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Keep no templates, even with --cache.")] = False,
    threshold: o.Threshold = THRESHOLD,
    ppi: o.Ppi = None,
    preset: o.Preset = "default",
    settings: o.Settings = None,
    calibration: o.CalibrationFile = None,
    registration: o.Registration = None,
    convention: o.XytConvention = None,
    afresh: o.Afresh = False,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Score every pair in a folder and report error rates."""
    from thenar.evaluation import samples as evaluation
    from thenar.evaluation import summary, thupalmlab
    from thenar.evaluation.report import write_report

    samples = evaluation.label_files([folder], labels)
    refuse_overwrite(page, [Path(labels), *(sample.path for sample in samples)])
    if page:  # better to learn this before the run than after
        require("matplotlib", "plot")
        if not page.parent.is_dir():
            raise ThenarError(f"{page}: its folder does not exist; create it first")
    if protocol:
        samples = thupalmlab.select(samples, thupalmlab.TEST)
    reader = Reader(ppi, o.parse_parameters(preset, settings), registration, convention, afresh)
    fitted = o.load_calibration(calibration)
    published = []
    with connect(scheduler) as client:
        kept = None if no_cache else cache
        extracted = evaluation.extract_samples(
            samples, on_cluster(reader, client), kept, slots(client, workers), progress
        )
        score = functools.partial(
            evaluation.score_pairs, samples, extracted, workers=workers, progress=progress, client=client
        )
        scores = score(reader.parameters, fitted)
        values = evaluation.summarise(scores, threshold)
        if protocol:
            other = "default" if preset == "paper" else "paper"
            values["presets"] = {
                preset: dict(values),
                other: evaluation.summarise(score(Parameters(other)), threshold),
            }
            published = thupalmlab.beside_the_paper(values["presets"])
    for failure in values["failures"]:
        tell(f"failed: {failure}")
    report(as_json, values, [*columns(summary.table(values)), *([""] if published else []), *columns(published)])
    if export:
        summary.export_scores(scores, export)
    if page:
        write_report(page, folder.resolve().name, scores, values, reader, published)
