"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from thenar.cli.output import progress
from thenar.model.calibration import Calibration

if TYPE_CHECKING:
    from thenar.operations.executor import Executor

Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Ppi = Annotated[float | None, Option(help="Resolution of the inputs, where they do not state it reliably.")]
Workers = Annotated[int, Option(help="Threads to use; -1 is one a core.")]
Threshold = Annotated[float, Option(help="The least score that matches; 60 is one false match in a million.")]
Plot = Annotated[Path | None, Option(help="Save a picture here.")]
Report = Annotated[Path | None, Option(metavar="F.html", help="Save a page for an examiner here.")]
GalleryFile = Annotated[Path, Argument(metavar="GALLERY", help="The gallery's file.")]
CalibrationFile = Annotated[Path | None, Option("--calibration", help="From `thenar train calibration`.")]
Labels = Annotated[
    str, Option(help="Identities: prefix (the name up to its last underscore), stem, folder, or a CSV or .xlsx file.")
]
Number = Annotated[int | None, Option("--print", help="Which print, from 1, in a file that holds several.")]
Input = Annotated[Path, Argument(help="An image or a template.")]
Inputs = Annotated[list[Path], Argument(help="Images, templates or folders of them.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")]
Unencrypted = Annotated[bool, Option("--unencrypted", help="Allow a cluster on other machines that has no TLS.")]
Protocol = Annotated[Literal["thupalmlab"] | None, Option(help="Follow the paper's protocol.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]


@contextmanager
def executor(workers: int, scheduler: str | None, unencrypted: bool) -> Iterator["Executor"]:
    from thenar.cluster.connection import connect
    from thenar.operations.executor import Executor

    with connect(scheduler, unencrypted) as client:
        yield Executor(workers, client, progress)


def load_calibration(path: Path | None) -> Calibration | None:
    return Calibration.load(path) if path else None
