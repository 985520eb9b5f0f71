"""Commands that write a file for each print."""

from pathlib import Path
from typing import Annotated

from typer import Option

from thenar.cli import options as o
from thenar.cli.output import finish, progress
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import ReadOptions
from thenar.formats.exporting import Format
from thenar.formats.submission import Submission
from thenar.operations import writing
from thenar.operations.executor import Executor

Output = Annotated[Path, Option("--output", "-o", help="The folder to write into.")]


@reads_prints()
def extract(
    inputs: o.Inputs,
    output: Output,
    options: ReadOptions,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    unencrypted: o.Unencrypted = False,
    as_json: o.Json = False,
) -> None:
    """Save each print's template as OUTPUT/<stem>.thenar."""
    with o.executor(workers, scheduler, unencrypted) as executor:
        written = writing.extract(inputs, output, options, executor=executor)
    finish(written, as_json, map(str, written.files))


@reads_prints(tunable=False)
def convert(
    inputs: o.Inputs,
    output: Output,
    options: ReadOptions,
    to: Annotated[
        Format,
        Option(
            help="efs is ANSI/NIST Type-9, iso is 19794-2:2005, ansi is 378-2004, compact is a 19794-2 compact card "
            "and iso-image is 19794-4:2011."
        ),
    ],
    image: Annotated[bool, Option("--image", help="With efs, include the image.")] = False,
    best: Annotated[bool, Option("--best", help="Keep the best minutiae that fit, as efs does with a note.")] = False,
    latent: Annotated[bool, Option("--latent", help="With efs or iso-image, the prints are marks.")] = False,
    transaction_type: Annotated[str, Option(help="With efs, field 1.004.")] = Submission.transaction_type,
    destination_agency: Annotated[str, Option(help="With efs, field 1.007.")] = Submission.destination_agency,
    originating_agency: Annotated[str, Option(help="With efs, field 1.008.")] = Submission.originating_agency,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Save each print's minutiae, or its image, in a format that other software reads."""
    written = writing.convert(
        inputs,
        output,
        to,
        options,
        image=image,
        best=best,
        submission=Submission(transaction_type, destination_agency, originating_agency, options.position, latent),
        executor=Executor(workers, progress=progress),
    )
    finish(written, as_json, map(str, written.files))
