"""The `hand` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from thenar.base.printable import counted
from thenar.cli import options as o
from thenar.cli.output import columns, finish, progress
from thenar.operations.executor import Executor

app = Typer(help="Recognise photos of hands and scans of palms.")
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="The file of enrolled hands.")]
Photo = Annotated[Path, Argument(help="A photo of a hand, or a scan of a palm.")]
Roi = Annotated[bool, Option("--roi", help="The images are regions that are already cut.")]


@app.command()
def roi(
    photo: Photo,
    output: Annotated[Path | None, Option("--output", "-o", help="Save the region here.")] = None,
    plot: o.Plot = None,
    as_json: o.Json = False,
) -> None:
    """Cut the region of interest from a photo."""
    from thenar.operations import hands

    cut = hands.cut_region(photo, output=output, plot=plot)
    finish(cut, as_json, ["Corners: " + ", ".join(f"({x:.0f}, {y:.0f})" for x, y in cut.region.corners)])


@app.command()
def enroll(
    path: ModelFile,
    photos: Annotated[list[Path], Argument(help="Photos, or folders of them.")],
    identity: Annotated[str | None, Option(help="Enrol every photo under this identity.")] = None,
    labels: o.Labels = "stem",
    already_cut: Roi = False,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Add hands to a model, creating it if need be. Exits with 2 if any photo failed."""
    from thenar.operations import hands

    executor = Executor(workers, progress=progress)
    done = hands.enroll(path, photos, identity=identity, labels=labels, roi=already_cut, executor=executor)
    replaced = f"{done.replaced} replaced, " if done.replaced else ""
    present = f"{done.present} there already, " if done.present else ""
    counts = f"{done.enrolled} enrolled, {replaced}{present}{len(done.failures)} failed"
    finish(done, as_json, [f"{counts}; the model has {counted(done.identities, 'hand')}"])


@app.command()
def remove(
    path: ModelFile,
    identity: str,
    choice: Annotated[int | None, Option(min=1, help="Which of several identities that look alike.")] = None,
    look_alikes: Annotated[bool, Option("--look-alikes", help="Erase every identity that looks like it.")] = False,
    as_json: o.Json = False,
) -> None:
    """Take a hand out of a model."""
    from thenar.operations import hands

    removed = hands.remove(path, identity, choice=choice, look_alikes=look_alikes)
    finish(removed, as_json, [f"Erased {counted(removed.counts['removed'], 'photo')} of {identity}"])


@app.command()
def identify(
    path: ModelFile,
    photo: Photo,
    top: Annotated[int, Option(min=1, help="How many hands to list, at most.")] = 5,
    already_cut: Roi = False,
    as_json: o.Json = False,
) -> None:
    """Say whose hand a photo shows. Exits with 1 if nobody matches."""
    from thenar.operations import hands

    found = hands.identify(path, photo, top=top, roi=already_cut)
    verdict = "no match" if found.unmatched else f"match: {found.identity}"
    rows = [(f"  {candidate.identity}", f"{candidate.score:.2f}") for candidate in found.candidates]
    finish(found, as_json, [f"{verdict} (threshold {found.threshold:.2f})", *columns(rows)])


@app.command()
def evaluate(
    labels: Annotated[
        Path,
        Argument(exists=True, help="A CSV or .xlsx of path, hand_id and session; or a folder labelled by prefix."),
    ],
    already_cut: Roi = False,
    protocol: o.Protocol = None,
    plot: o.Plot = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Enrol each hand's first capture, probe with the rest, and report error rates."""
    from thenar.evaluation.summary import percent
    from thenar.operations import hands

    executor = Executor(workers, progress=progress)
    evaluated = hands.evaluate(labels, roi=already_cut, protocol=protocol, plot=plot, executor=executor)
    s = evaluated.summary
    heading = (
        f"{counted(s['hands'], 'hand')}: {counted(s['enrolled'], 'photo')} enrolled, "
        f"{counted(s['probes'], 'probe')}, {s['failed']} with no region"
    )
    rows = [
        ("", "Default", "Plain GIST and ELM"),
        ("Rank-1", *(percent(rates["rank1"], rates["rank1_interval"]) for rates in (s, s["plain"]))),
        ("EER", percent(s["eer"]), percent(s["plain"]["eer"])),
        ("Strangers accepted", percent(s["strangers_accepted"]), "all"),
        ("Mates refused", percent(s["mates_refused"]), ""),
        *evaluated.published,
    ]
    finish(evaluated, as_json, [heading, *columns(rows)])
