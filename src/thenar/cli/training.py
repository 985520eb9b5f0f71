"""The `train` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from thenar.base.files import refuse_overwrite
from thenar.cli import options as o
from thenar.cli.evaluation import Protocol
from thenar.cli.output import progress, report, tell
from thenar.extraction.inputs import Reader
from thenar.formats.folders import expand
from thenar.formats.labels import label_files

app = Typer(help="Refit the registration or the calibration.")


@app.command()
def registration(
    folder: Annotated[Path | None, Argument(exists=True, help="Real palms to add to the synthetic ones.")] = None,
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")] = Path("thenar-registration"),
    palms: Annotated[int, Option(min=1, help="How many synthetic palms.")] = 1000,
    steps: Annotated[int, Option(min=20, help="How many batches of 32.")] = 6000,
    seed: o.Seed = 4000,
    protocol: Protocol = None,
    ppi: o.Ppi = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Rebuild the rotation network and the reference field."""
    from thenar.evaluation import thupalmlab
    from thenar.training.registration import train_registration

    real = expand([folder]) if folder else []
    if folder and protocol:
        real = [sample.path for sample in thupalmlab.select(label_files([folder], "prefix"), thupalmlab.TRAINING)]
    unused = train_registration(output, real, Reader(ppi), palms, steps, seed, workers, progress)
    for path in unused:
        tell(f"left out: {path} is not an image of a palm that can be registered beyond doubt")
    values = {"output": str(output), "synthetic": palms, "real": len(real) - len(unused)}
    report(
        as_json,
        values,
        [f"Fitted on {palms} synthetic and {values['real']} real palms. Use it with --registration {output}"],
    )


@app.command()
def calibration(
    folders: Annotated[list[Path], Argument(exists=True, help="Labelled prints. Two folders share no identity.")],
    output: Annotated[Path, Option("--output", "-o", help="The file to write.")] = Path("thenar.calibration"),
    labels: o.Labels = "prefix",
    palms: Annotated[int, Option(min=0, help="Synthetic palms to add, so that palms are covered.")] = 60,
    pairs: Annotated[int, Option(min=100, help="The most impostor pairs of each kind.")] = 50_000,
    seed: o.Seed = 5000,
    protocol: Protocol = None,
    ppi: o.Ppi = None,
    preset: o.Preset = "default",
    settings: o.Settings = None,
    convention: o.XytConvention = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Fit the mapping to scores on the impostor pairs among your own prints."""
    from thenar.evaluation import thupalmlab
    from thenar.training.calibration import train_calibration

    groups = [label_files([folder], labels) for folder in folders]
    if protocol:
        groups = [thupalmlab.select(group, thupalmlab.TRAINING) for group in groups]
    refuse_overwrite(output, [Path(labels), *(sample.path for group in groups for sample in group)])
    reader = Reader(ppi, o.parse_parameters(preset, settings), convention=convention)
    fitted, count, failures = train_calibration(groups, reader, palms, pairs, seed, workers, progress)
    for failure in failures:
        tell(f"left out: {failure}")
    fitted.save(output)
    values = {"output": str(output), "impostor": count, "failed": len(failures)}
    report(as_json, values, [f"Fitted on {count:,} impostor pairs. Use it with --calibration {output}"])
