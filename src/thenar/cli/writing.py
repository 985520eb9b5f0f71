"""Commands that write a file for each print."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from thenar.base.errors import ThenarError
from thenar.cli import options as o
from thenar.cli.output import progress, report, tell
from thenar.cluster.connection import connect
from thenar.cluster.tasks import on_cluster, slots
from thenar.extraction.inputs import Reader
from thenar.extraction.prints import Print
from thenar.formats.exporting import SUFFIXES, Format, encode
from thenar.formats.folders import expand
from thenar.formats.submission import Submission
from thenar.operations.writing import Outcome, write_each

Output = Annotated[Path, Option("--output", "-o", help="The folder to write into.")]


def extract(
    inputs: o.Inputs,
    output: Output,
    ppi: o.Ppi = None,
    preset: o.Preset = "default",
    settings: o.Settings = None,
    registration: o.Registration = None,
    convention: o.XytConvention = None,
    afresh: o.Afresh = False,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Save each print's template as OUTPUT/<stem>.thenar."""
    reader = Reader(ppi, o.parse_parameters(preset, settings), registration, convention, afresh)
    with connect(scheduler) as client:
        reader, workers = on_cluster(reader, client), slots(client, workers)
        outcome = write_each(
            expand(inputs),
            output,
            ".thenar",
            lambda print_: print_.template.to_bytes(),
            reader,
            workers,
            progress,
        )
    _finish(outcome, as_json)


def convert(
    inputs: o.Inputs,
    output: Output,
    to: Annotated[Format, Option(help="efs is ANSI/NIST Type-9, iso is 19794-2:2005 and ansi is 378-2004.")],
    image: Annotated[bool, Option("--image", help="With efs, include the image.")] = False,
    best: Annotated[bool, Option("--best", help="With iso or ansi, keep the best 255 minutiae.")] = False,
    position: Annotated[int | None, Option(help="With efs, the ANSI/NIST position code.")] = None,
    latent: Annotated[bool, Option("--latent", help="With efs, the prints are marks.")] = False,
    transaction_type: Annotated[str, Option(help="With efs, field 1.004.")] = Submission.transaction_type,
    destination_agency: Annotated[str, Option(help="With efs, field 1.007.")] = Submission.destination_agency,
    originating_agency: Annotated[str, Option(help="With efs, field 1.008.")] = Submission.originating_agency,
    ppi: o.Ppi = None,
    convention: o.XytConvention = None,
    afresh: o.Afresh = False,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Save each print's minutiae in a format that other software reads."""
    submission = Submission(transaction_type, destination_agency, originating_agency, position, latent)

    def converted(print_: Print) -> bytes:
        if image and not print_.source:
            raise ThenarError("it has no image to include; leave out --image")
        pixels = print_.source() if image and print_.source else None
        return encode(print_.template, to, pixels, best, convention, submission, print_.markup)

    reader = Reader(ppi, convention=convention, afresh=afresh)
    _finish(write_each(expand(inputs), output, SUFFIXES[to], converted, reader, workers, progress), as_json)


def _finish(outcome: Outcome, as_json: bool) -> None:
    for message in (*outcome.notes, *(f"error: {failure}" for failure in outcome.failures)):
        tell(message)
    written = list(map(str, outcome.written))
    report(as_json, {"written": written, "failed": len(outcome.failures)}, written)
    raise Exit(2 if outcome.failures else 0)
