"""The `gallery` commands."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from thenar.base.messages import worded
from thenar.base.printable import counted
from thenar.cli import options as o
from thenar.cli.enrolment import hit_line
from thenar.cli.output import columns, finish, progress
from thenar.cli.wording import command_words
from thenar.cluster.connection import connect
from thenar.gallery.gallery import Gallery
from thenar.operations import upkeep

app = Typer(help="List, check, back up, prune and move a gallery.")
Prints = Annotated[
    list[int] | None,
    Option("--print", metavar="NUMBER", min=1, max=2**63 - 1, help="Only this print; may be repeated."),
]


@app.command("list")
def list_identities(
    path: o.GalleryFile,
    identity: Annotated[str | None, Argument(help="List this one's prints, with their numbers and facts.")] = None,
    unsolved: Annotated[bool, Option("--unsolved", help="List the unsolved marks, and not the people.")] = False,
    as_json: o.Json = False,
) -> None:
    """List the identities, with how many prints each has. Exits with 2 if an identity or a name is damaged."""
    listed = upkeep.list_identities(Gallery(path, progress=progress), identity, unsolved=unsolved)
    rows: list[tuple[str, ...]] = [(name, str(len(prints))) for name, prints in listed.prints.items()]
    if listed.details is not None:
        rows = [_print_row(one) for one in listed.details]
    finish(listed, as_json, columns(rows))


def _print_row(details: dict[str, Any]) -> tuple[str, ...]:
    facts = "; ".join(f"{key}={value}" for key, value in details["meta"].items())
    return str(details["print"]), details["name"], "image kept" if details["image"] else "", facts


@app.command()
def whose(
    path: o.GalleryFile,
    number: Annotated[int, Argument(min=1, max=2**63 - 1, help="A print's number, as an audit log has it.")],
    as_json: o.Json = False,
) -> None:
    """Say whose a print is, even if it has been renamed or extracted again. Exits with 2 if it has been erased."""
    found = upkeep.Owned(Gallery(path).whose(number))
    finish(found, as_json, [found.row.title])


@app.command()
def check(path: o.GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Test every stored print, and mend the cache. Exits with 2 if the store is damaged."""
    checked = upkeep.check(Gallery(path, progress=progress), workers=workers)
    problems = [worded(problem, command_words) for problem in checked.problems]
    finish(checked, as_json, problems or [f"{counted(checked.prints, 'print')}, all sound"])


@app.command()
def remove(
    path: o.GalleryFile,
    identity: Annotated[str | None, Argument(help="Whose prints to erase.")] = None,
    prints: Prints = None,
    look_alikes: Annotated[bool, Option("--look-alikes", help="Erase every identity that looks like it.")] = False,
    scheduler: o.Scheduler = None,
    unencrypted: o.Unencrypted = False,
    as_json: o.Json = False,
) -> None:
    """Erase an identity or an unsolved mark, with its prints, images and facts."""
    with connect(scheduler, unencrypted) as client:
        gallery = Gallery(path, client=client, unencrypted=unencrypted)
        removed = upkeep.remove(gallery, identity, prints=prints, look_alikes=look_alikes)
    whose = f" of {identity}" if identity else ""
    finish(removed, as_json, [f"Erased {counted(removed.counts['removed'], 'print')}{whose}"])


@app.command()
def rename(
    path: o.GalleryFile,
    identity: Annotated[str, Argument(help="Whose prints to move.")],
    new: Annotated[str, Argument(help="Their new identity.")],
    prints: Prints = None,
    join: Annotated[bool, Option("--join", help="NEW is enrolled already, and is the same person.")] = False,
    as_json: o.Json = False,
) -> None:
    """Move an identity's prints to another name."""
    renamed = upkeep.rename(Gallery(path), identity, new, prints=prints, join=join)
    finish(renamed, as_json, [f"Moved {counted(renamed.counts['renamed'], 'print')} to {new}"])


@app.command()
def duplicates(
    path: o.GalleryFile,
    threshold: Annotated[float | None, Option(help="List the pairs that reach this score.")] = None,
    calibration: o.CalibrationFile = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """List the pairs of identities that seem to be one person. Nothing is changed."""
    gallery = Gallery(path, calibration=o.load_calibration(calibration), progress=progress)
    swept = upkeep.duplicates(gallery, threshold=threshold, workers=workers)
    found = swept.duplicates
    rows = [
        (one.first.identity, one.second.identity, f"{one.score:7.1f}", one.decision, one.first.name, one.second.name)
        for one in found
    ]
    total = f"{counted(len(found), 'pair')} of identities among {counted(swept.prints, 'print')}"
    finish(swept, as_json, [*columns(rows), total])


@app.command()
def refresh(path: o.GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Extract kept images again with today's extractor. Run it again to resume. Exits with 2 if any failed."""
    done = upkeep.refresh(Gallery(path, progress=progress), workers=workers)
    line = "{refreshed} refreshed, {current} current, {without_image} with no kept image".format(**done.counts)
    finish(done, as_json, [f"{line}, {len(done.failures)} failed"])


@app.command()
def backup(path: o.GalleryFile, copy: Annotated[Path, Argument(help="A new file.")], as_json: o.Json = False) -> None:
    """Copy a gallery, even one that is in use, and check the copy. Exits with 2 if a print is damaged."""
    done = upkeep.backup(Gallery(path), copy)
    finish(done, as_json, [f"Copied {counted(done.counts['prints'], 'print')} to {copy}"])


@app.command()
def export(
    path: o.GalleryFile, folder: Annotated[Path, Argument(help="A new or empty folder.")], as_json: o.Json = False
) -> None:
    """Write every print, image and fact as plain files. Exits with 2 if a print is damaged."""
    done = upkeep.export(Gallery(path, progress=progress), folder)
    finish(done, as_json, [f"Wrote {counted(done.counts['exported'], 'print')} to {folder}"])


@app.command()
def merge(
    path: o.GalleryFile,
    source: Annotated[Path, Argument(help="Another gallery, or the folder of an export.")],
    prefix: Annotated[str, Option(help="Put this before each of its names.")] = "",
    join: Annotated[bool, Option("--join", help="A name that is in both is one person's.")] = False,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Add all that SOURCE holds to GALLERY, creating that if need be. A name that is in both is refused."""
    done = upkeep.merge(Gallery(path, progress=progress), source, prefix=prefix, join=join, workers=workers)
    finish(done, as_json, [*map(hit_line, done.hits), f"Added {counted(done.counts['merged'], 'print')}"])


@app.command()
def compact(path: o.GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Give back the disk space of removed prints."""
    finish(upkeep.compact(Gallery(path, progress=progress), workers=workers), as_json)
