"""The `train` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from thenar.base.printable import counted
from thenar.cli import options as o
from thenar.cli.output import finish, progress
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import ReadOptions
from thenar.operations.executor import Executor

app = Typer(help="Refit the ridge reader, the learned codes, the registration or the calibration.")

Images = Annotated[list[Path], Argument(exists=True, help="Labelled images. Two folders share no identity.")]
Grounds = Annotated[Path | None, Option(exists=True, help="Images of real surfaces, to lay prints on.")]


@app.command()
def reader(
    folders: Images,
    output: Annotated[Path, Option("--output", "-o", help="The file to write.")] = Path("thenar-reader.onnx"),
    grounds: Grounds = None,
    start: Annotated[Path | None, Option(exists=True, dir_okay=False, help="A reader to teach further.")] = None,
    labels: o.Labels = "prefix",
    palms: Annotated[int, Option(min=1, help="How many synthetic palms.")] = 16,
    steps: Annotated[int, Option(min=3, help="How many batches of 24.")] = 37500,
    seed: o.Seed = 6000,
    ppi: o.Ppi = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Teach a ridge reader from clean prints. Run it again to carry on after an interruption."""
    from thenar.operations.training import fit_reader

    executor = Executor(workers, progress=progress)
    fitted = fit_reader(
        folders,
        output,
        palms=palms,
        steps=steps,
        seed=seed,
        grounds=grounds,
        start=start,
        labels=labels,
        ppi=ppi,
        executor=executor,
    )
    basis = f"{counted(fitted.real, 'image')} and {counted(palms, 'synthetic palm')}"
    finish(fitted, as_json, [f"Fitted on {basis}. Use it with --reader {output}"])


@app.command()
def codes(
    folders: Images,
    output: Annotated[Path, Option("--output", "-o", help="The file to write.")] = Path("codes.bin"),
    grounds: Grounds = None,
    labels: o.Labels = "prefix",
    palms: Annotated[int, Option(min=1, help="How many synthetic palms.")] = 32,
    marks: Annotated[int, Option(min=0, help="How many marks to make of the prints.")] = 2200,
    steps: Annotated[int, Option(min=1, help="How many batches of 1,024 pairs.")] = 5000,
    seed: o.Seed = 8000,
    ppi: o.Ppi = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Teach the network of the learned codes from clean prints. The core must then be built with it."""
    from thenar.operations.training import fit_codes

    executor = Executor(workers, progress=progress)
    fitted = fit_codes(
        folders,
        output,
        palms=palms,
        marks=marks,
        steps=steps,
        seed=seed,
        grounds=grounds,
        labels=labels,
        ppi=ppi,
        executor=executor,
    )
    basis = f"{counted(fitted.real, 'image')} and {counted(palms, 'synthetic palm')}"
    finish(fitted, as_json, [f"Fitted on {basis}. Copy {output} to csrc/fitted/codes.bin, and build Thenar again."])


@app.command()
def registration(
    folder: Annotated[Path | None, Argument(exists=True, help="Real palms to add to the synthetic ones.")] = None,
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")] = Path("thenar-registration"),
    palms: Annotated[int, Option(min=1, help="How many synthetic palms.")] = 1000,
    steps: Annotated[int, Option(min=20, help="How many batches of 32.")] = 6000,
    seed: o.Seed = 4000,
    ppi: o.Ppi = None,
    protocol: o.Protocol = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Rebuild the rotation network and the reference field."""
    from thenar.operations.training import fit_registration

    executor = Executor(workers, progress=progress)
    fitted = fit_registration(
        folder, output, ReadOptions(ppi), palms=palms, steps=steps, seed=seed, protocol=protocol, executor=executor
    )
    basis = f"{palms} synthetic and {counted(fitted.real, 'real palm')}"
    finish(fitted, as_json, [f"Fitted on {basis}. Use it with --registration {output}"])


@app.command()
@reads_prints()
def calibration(
    folders: Annotated[list[Path], Argument(exists=True, help="Labelled prints. Two folders share no identity.")],
    options: ReadOptions,
    output: Annotated[Path, Option("--output", "-o", help="The file to write.")] = Path("thenar.calibration"),
    labels: o.Labels = "prefix",
    palms: Annotated[int, Option(min=0, help="Synthetic palms to add, so that palms are covered.")] = 60,
    pairs: Annotated[int, Option(min=100, help="The most impostor pairs of each kind.")] = 50_000,
    seed: o.Seed = 5000,
    protocol: o.Protocol = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Fit the mapping to scores on the impostor pairs among your own prints."""
    from thenar.operations.training import fit_calibration

    fitted = fit_calibration(
        folders,
        output,
        options,
        palms=palms,
        pairs=pairs,
        seed=seed,
        labels=labels,
        protocol=protocol,
        executor=Executor(workers, progress=progress),
    )
    finish(fitted, as_json, [f"Fitted on {fitted.impostor:,} impostor pairs. Use it with --calibration {output}"])
