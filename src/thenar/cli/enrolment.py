"""The `enroll` command."""

from typing import Annotated

from typer import Option

from thenar.cli import options as o
from thenar.cli.output import finish
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import ReadOptions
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
    number: o.Number = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    unencrypted: o.Unencrypted = False,
    as_json: o.Json = False,
) -> None:
    """Add prints to a gallery, creating it if need be, and name the unsolved marks that they hit.

    Exits with 2 if any input failed.
    """
    filing = enrolment.Filing(parse_meta(meta or []), keep_images, unsolved)
    with (
        Gallery(path, calibration=o.load_calibration(calibration)) as gallery,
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
    finish(done, as_json, [*map(_recapture_line, done.recapture), *map(hit_line, done.hits), line])


def _recapture_line(poor: enrolment.Recapture) -> str:
    reasons = "; ".join(poor.reasons) or f"its quality is {poor.quality}"
    return f"recapture {poor.name}, enrolled as {poor.identity}: {reasons}"


def hit_line(hit: Hit) -> str:
    mark = f"the unsolved mark {hit.identity} ({hit.decision}, score {hit.score:.1f})"
    return f"hit: {hit.probe}, enrolled as {hit.enrolled_as}, fits {mark}"
