"""The `search` and `verify` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from thenar.cli import options as o
from thenar.cli.comparison import comparison_lines, differing_positions
from thenar.cli.output import columns, finish, progress
from thenar.cli.reading import reads_prints
from thenar.extraction.inputs import ReadOptions
from thenar.gallery.candidates import Candidate
from thenar.gallery.facts import parse_settings
from thenar.gallery.gallery import Gallery
from thenar.operations import search as searching
from thenar.operations import verification
from thenar.operations.inputs import Input

Threshold = Annotated[
    float | None, Option(help="The least score that matches; by default it follows the number of prints compared.")
]


@reads_prints(tunable=False)
def search(
    path: o.GalleryFile,
    probes: Annotated[list[Path], Argument(metavar="PROBE...", help="Images, templates or folders of them.")],
    options: ReadOptions,
    top: Annotated[int, Option(min=1, help="How many identities to list.")] = 10,
    threshold: Threshold = None,
    where: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Search only prints with this fact or position.")
    ] = None,
    one_person: Annotated[bool, Option("--one-person", help="The probes are one person's: give one list.")] = False,
    unsolved: Annotated[bool, Option("--unsolved", help="Search the unsolved marks, and not the people.")] = False,
    report: o.Report = None,
    exhaustive: Annotated[bool, Option("--exhaustive", help="Compare every print in full.")] = False,
    number: o.Number = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    unencrypted: o.Unencrypted = False,
    as_json: o.Json = False,
) -> None:
    """Say whose a print is. Exits with 1 if nobody matches, and with 2 if a probe or a stored print is unreadable."""
    fitted = o.load_calibration(calibration)
    inputs = [Input(probe, number=number) for probe in probes]
    terms = searching.Terms(top, threshold, parse_settings(where or []), unsolved, exhaustive, one_person)
    with (
        o.executor(workers, scheduler, unencrypted) as executor,
        Gallery(
            path, calibration=fitted, client=executor.client, unencrypted=unencrypted, progress=progress
        ) as gallery,
    ):
        searched = searching.search(gallery, inputs, options, terms, report=report, executor=executor)
    finish(searched, as_json, (line for answer in searched.answers for line in _answer_lines(answer)))


def _answer_lines(answer: searching.Answer) -> list[str]:
    rows = [(f"  {one.identity}", f"{one.score:7.1f}", _finding(one), one.name) for one in answer.found.candidates]
    return [f"{answer.name}: {answer.verdict} (threshold {answer.found.threshold:.0f})", *columns(rows)]


def _finding(candidate: Candidate) -> str:
    comparison = candidate.comparison
    if comparison is None:
        return ""
    words: list[str] = [candidate.decision]
    if comparison.mirrored:
        words.append("mirrored")
    if round(comparison.scale, 2) != 1:
        words.append(f"{comparison.scale:.2f} times the probe's size")
    regions = comparison.placement.regions if comparison.placement else ()
    if 0 < len(regions) < 3:
        words.append(f"on the {' and the '.join(regions)}")
    if not comparison.calibrated:
        words.append("uncalibrated")
    if comparison.positions_differ:
        words.append(differing_positions(comparison))
    return ", ".join(words)


@reads_prints(tunable=False)
def verify(
    path: o.GalleryFile,
    identity: Annotated[str, Argument(metavar="ID", help="Who the person claims to be.")],
    probe: o.Input,
    options: ReadOptions,
    threshold: Threshold = None,
    number: o.Number = None,
    calibration: o.CalibrationFile = None,
    as_json: o.Json = False,
) -> None:
    """Say whether a print is that of one enrolled person. Exits with 1 if not, and with 2 for an unknown identity."""
    gallery = Gallery(path, calibration=o.load_calibration(calibration))
    verified = verification.verify(gallery, identity, Input(probe, number=number), options, threshold)
    finish(verified, as_json, comparison_lines(verified))
