"""The `enroll`, `search` and `gallery` commands."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from thenar.base.printable import counted
from thenar.cli import options as o
from thenar.cli.output import columns, finish, progress
from thenar.cli.reading import reads_prints
from thenar.cli.wording import reworded
from thenar.cluster.connection import connect
from thenar.extraction.inputs import Reader
from thenar.gallery.gallery import Candidate, Gallery
from thenar.operations import enrolment, upkeep
from thenar.operations import search as searching
from thenar.operations.inputs import Input

app = Typer(help="List, check and prune a gallery.")
GalleryFile = Annotated[Path, Argument(metavar="GALLERY", help="The gallery's file.")]


@reads_prints(tunable=False)
def enroll(
    path: GalleryFile,
    inputs: o.Inputs,
    reader: Reader,
    identity: Annotated[str | None, Option(help="Enrol every input under this identity.")] = None,
    labels: o.Labels = "stem",
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Add prints to a gallery, creating it if need be. Exits with 2 if any input failed."""
    with Gallery(path) as gallery, o.workforce(workers, scheduler) as workforce:
        done = enrolment.enroll_files(gallery, inputs, reader, identity=identity, labels=labels, workforce=workforce)
    replaced = f"{done.replaced} replaced, " if done.replaced else ""
    line = f"{done.enrolled} enrolled, {replaced}{done.present} there already, {len(done.failures)} failed"
    finish(done, as_json, [*map(_recapture_line, done.recapture), line])


def _recapture_line(poor: enrolment.Recapture) -> str:
    reasons = "; ".join(poor.reasons) or f"its quality is {poor.quality}"
    return f"recapture {poor.name}, enrolled as {poor.identity}: {reasons}"


@reads_prints(tunable=False)
def search(
    path: GalleryFile,
    probes: Annotated[list[Path], Argument(metavar="PROBE...", help="Images, templates or folders of them.")],
    reader: Reader,
    top: Annotated[int, Option(min=1, help="How many identities to list.")] = 10,
    exhaustive: Annotated[bool, Option("--exhaustive", help="Compare every print in full.")] = False,
    number: o.Number = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Say whose a print is. Exits with 1 if nobody matches, and with 2 if a probe or a stored print is unreadable."""
    fitted = o.load_calibration(calibration)
    inputs = [Input(probe, number=number) for probe in probes]
    with (
        o.workforce(workers, scheduler) as workforce,
        Gallery(path, calibration=fitted, client=workforce.client, progress=progress) as gallery,
    ):
        searched = searching.search(gallery, inputs, reader, top=top, exhaustive=exhaustive, workforce=workforce)
    finish(searched, as_json, _search_lines(searched))


def _search_lines(searched: searching.Searched) -> list[str]:
    lines = []
    for answer in searched.answers:
        rows = [
            (f"  {candidate.identity}", f"{candidate.score:7.1f}", _finding(candidate, fit), candidate.name)
            for candidate, fit in zip(answer.candidates, answer.fits, strict=True)
        ]
        lines += [f"{answer.probe}: {answer.verdict} (threshold {searched.threshold:.0f})", *columns(rows)]
    return lines


def _finding(candidate: Candidate, fit: dict[str, Any]) -> str:
    if candidate.decision not in ("match", "review"):
        return ""
    size = f", {fit['scale']:.2f} times the probe's size" if round(fit["scale"] or 1, 2) != 1 else ""
    return candidate.decision + (", mirrored" if fit["mirrored"] else "") + size


@app.command("list")
def list_identities(path: GalleryFile, as_json: o.Json = False) -> None:
    """List the identities, with how many prints each has. Exits with 2 if an identity or a name is damaged."""
    listed = upkeep.list_identities(Gallery(path))
    finish(listed, as_json, columns([(identity, str(count)) for identity, count in listed.prints.items()]))


@app.command()
def check(path: GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Test every stored print, and mend the cache. Exits with 2 if the store is damaged."""
    checked = upkeep.check(Gallery(path, progress=progress), workers=workers)
    problems = list(map(reworded, checked.problems))
    finish(checked, as_json, problems or [f"{counted(checked.prints, 'print')}, all sound"])


@app.command()
def remove(
    path: GalleryFile,
    identity: Annotated[str | None, Argument(help="Whose prints to erase.")] = None,
    prints: Annotated[
        list[int] | None,
        Option("--print", metavar="NUMBER", min=1, max=2**63 - 1, help="Erase only this print; may be repeated."),
    ] = None,
    look_alikes: Annotated[bool, Option("--look-alikes", help="Erase every identity that looks like it.")] = False,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Erase an identity and all its prints."""
    with connect(scheduler) as client:
        removed = upkeep.remove(Gallery(path, client=client), identity, prints=prints or (), look_alikes=look_alikes)
    whose = f" of {identity}" if identity else ""
    finish(removed, as_json, [f"Erased {counted(removed.count, 'print')}{whose}"])


@app.command()
def compact(path: GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Give back the disk space of removed prints."""
    finish(upkeep.compact(Gallery(path, progress=progress), workers=workers), as_json)
