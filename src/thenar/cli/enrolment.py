"""The `enroll` command."""

from typing import Annotated

from typer import Option

from thenar.base.printable import counted
from thenar.cli import options as o
from thenar.cli.output import finish, progress
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import ReadOptions
from thenar.gallery.conflicts import Conflict
from thenar.gallery.facts import parse_meta
from thenar.gallery.gallery import Gallery
from thenar.gallery.hits import Hit
from thenar.operations import enrolment


@reads_prints(tunable=False)
def enroll(
    path: o.GalleryFile,
    inputs: o.Inputs,
    options: ReadOptions,
    identity: Annotated[str | None, Option(help="Enrol every input under this identity.")] = None,
    labels: o.Labels = "stem",
    meta: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Store this fact; may be repeated.")] = None,
    keep_images: Annotated[bool, Option("--keep-images", help="Store each print's image too.")] = False,
    unsolved: Annotated[bool, Option("--unsolved", help="File the inputs as marks of unknown origin.")] = False,
    check: Annotated[
        bool, Option("--check", help="Hold back a print that is another's, or does not match its person's own.")
    ] = False,
    number: o.Number = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    unencrypted: o.Unencrypted = False,
    as_json: o.Json = False,
) -> None:
    """Add prints to a gallery, creating it if need be, and name the unsolved marks that they hit.

    Exits with 2 if any input failed, or was held back.
    """
    filing = enrolment.Filing(parse_meta(meta or []), keep_images, unsolved, check)
    with (
        Gallery(path, calibration=o.load_calibration(calibration), progress=progress) as gallery,
        o.executor(workers, scheduler, unencrypted) as executor,
    ):
        done = enrolment.enroll_files(
            gallery, inputs, options, identity=identity, labels=labels, number=number, filing=filing, executor=executor
        )
    replaced = f"{done.replaced} replaced, " if done.replaced else ""
    line = f"{done.enrolled} enrolled, {replaced}{done.present} there already, {len(done.failures)} failed"
    if done.left_out:
        line += f", {len(done.left_out)} left out"
    if done.passed_over:
        line += f", {len(done.passed_over)} passed over"
    if done.conflicts:
        line += f"; {counted(len(done.conflicts), 'conflict')}. If a file is right, enrol it without --check"
    findings = [*map(_recapture_line, done.recapture), *map(hit_line, done.hits), *map(_conflict_line, done.conflicts)]
    finish(done, as_json, [*findings, line])


def _conflict_line(one: Conflict) -> str:
    how = "matches" if one.reason == "another identity" else "does not match"
    held = f"print {one.print} of {one.identity} (score {one.score:.1f})"
    return f"conflict: {one.probe}, for {one.enrolled_as}, {how} {held}"


def _recapture_line(poor: enrolment.Recapture) -> str:
    reasons = "; ".join(poor.reasons) or f"its quality is {poor.quality}"
    return f"recapture {poor.name}, enrolled as {poor.identity}: {reasons}"


def hit_line(hit: Hit) -> str:
    mark = f"the unsolved mark {hit.identity} ({hit.decision}, score {hit.score:.1f})"
    return f"hit: {hit.probe}, enrolled as {hit.enrolled_as}, fits {mark}"
