"""The `train` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from thenar.batch import expand
from thenar.cli import options as o
from thenar.cli.evaluation import Protocol
from thenar.cli.output import progress, report, tell
from thenar.inputs import Reader

app = Typer(help="Refit the registration or the calibration.")


@app.command()
def registration(
    folder: Annotated[
        Path | None, Argument(exists=True, help="Real palms to add to the synthetic ones.")
    ] = None,
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")] = Path(
        "thenar-registration"
    ),
    palms: Annotated[int, Option(min=1, help="How many synthetic palms.")] = 1000,
    steps: Annotated[int, Option(min=20, help="How many batches of 32.")] = 6000,
    seed: o.Seed = 4000,
    protocol: Protocol = None,
    ppi: o.Ppi = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Rebuild the rotation network and the reference field."""
    from thenar.evaluation import label_files, thupalmlab
    from thenar.training.registration import train_registration

    real = expand([folder]) if folder else []
    if folder and protocol:
        real = [
            sample.path for sample in thupalmlab.select(label_files([folder], "prefix"), thupalmlab.TRAINING)
        ]
    unused = train_registration(output, real, Reader(ppi), palms, steps, seed, workers, progress)
    for path in unused:
        tell(f"left out: {path} is not an image of a palm that can be registered beyond doubt")
    values = {"output": str(output), "synthetic": palms, "real": len(real) - len(unused)}
    report(
        as_json,
        values,
        [f"Fitted on {palms} synthetic and {values['real']} real palms. Use it with --registration {output}"],
    )
