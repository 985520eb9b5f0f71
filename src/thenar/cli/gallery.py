"""The `enroll`, `search` and `gallery` commands."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from thenar.batch import expand
from thenar.cli import options as o
from thenar.cli.output import columns, progress, report, tell
from thenar.cli.prints import read_one
from thenar.cluster import connect
from thenar.cluster.tasks import on_cluster, slots
from thenar.gallery import Gallery
from thenar.gallery.enrolment import enroll_files
from thenar.inputs import Reader
from thenar.labels import Sample, label_files
from thenar.matching import INCONCLUSIVE, compare
from thenar.parallel import in_parallel

app = Typer(help="List, check and prune a gallery.")
GalleryFile = Annotated[Path, Argument(metavar="GALLERY", help="The gallery's file.")]


def enroll(
    path: GalleryFile,
    inputs: o.Inputs,
    identity: Annotated[str | None, Option(help="Enrol every input under this identity.")] = None,
    labels: o.Labels = "stem",
    ppi: o.Ppi = None,
    registration: o.Registration = None,
    convention: o.XytConvention = None,
    afresh: o.Afresh = False,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Add prints to a gallery, creating it if need be. Exits with 2 if any input failed."""
    samples = label_files(inputs, labels) if identity is None else [Sample(file, identity) for file in expand(inputs)]
    reader = Reader(ppi, registration=registration, convention=convention, afresh=afresh)
    with Gallery(path) as gallery, connect(scheduler) as client:
        samples = [sample for sample in samples if sample.path.resolve() != gallery.path]
        tally = enroll_files(gallery, samples, on_cluster(reader, client), slots(client, workers), progress)
    for message in (*tally.notes, *(f"error: {failure}" for failure in tally.failures)):
        tell(message)
    values = {"enrolled": tally.enrolled, "present": tally.present, "failed": len(tally.failures)}
    report(
        as_json,
        values | {"failures": list(map(str, tally.failures))},
        ["{enrolled} enrolled, {present} there already, {failed} failed".format(**values)],
    )
    raise Exit(2 if tally.failures else 0)


def search(
    path: GalleryFile,
    probes: Annotated[list[Path], Argument(metavar="PROBE...", help="Images, templates or folders of them.")],
    top: Annotated[int, Option(min=1, help="How many identities to list.")] = 10,
    exhaustive: Annotated[bool, Option("--exhaustive", help="Compare every print in full.")] = False,
    number: o.Number = None,
    ppi: o.Ppi = None,
    calibration: o.CalibrationFile = None,
    registration: o.Registration = None,
    convention: o.XytConvention = None,
    afresh: o.Afresh = False,
    workers: o.Workers = -1,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Say whose a print is. Exits with 1 if nobody matches."""
    reader = Reader(ppi, registration=registration, convention=convention, afresh=afresh)
    files, fitted = expand(probes), o.load_calibration(calibration)
    with (
        connect(scheduler) as client,
        Gallery(path, calibration=fitted, client=client, progress=progress) as gallery,
    ):
        gallery.search_many([])  # a missing gallery is reported before any extraction
        remote = on_cluster(reader, client)
        read = in_parallel(lambda file: read_one(remote, file, number).template, files, slots(client, workers))
        templates = list(progress(read, "Reading", len(files)))
        found, threshold = (
            gallery.search_many(templates, top, exhaustive=exhaustive, workers=workers),
            gallery.threshold,
        )
    searches, lines = [], []
    for file, probe, candidates in zip(files, templates, found, strict=True):
        matched = any(candidate.match for candidate in candidates)
        sufficient = matched or compare(probe, probe, threshold=threshold, calibration=fitted).sufficient
        searches.append(
            {
                "probe": str(file),
                "match": matched,
                "sufficient": sufficient,
                "candidates": list(map(asdict, candidates)),
            }
        )
        verdict = f"match: {candidates[0].identity}" if matched else "no match" if sufficient else INCONCLUSIVE
        rows = [(f"  {c.identity}", f"{c.score:7.1f}", "match" * c.match, c.name) for c in candidates]
        lines += [f"{file}: {verdict} (threshold {threshold:.0f})", *columns(rows)]
    one = len(probes) == 1 and not probes[0].is_dir()
    report(as_json, {"threshold": threshold} | (searches[0] if one else {"searches": searches}), lines)
    raise Exit(0 if any(result["match"] for result in searches) else 1)


@app.command("list")
def list_identities(path: GalleryFile, as_json: o.Json = False) -> None:
    """List the identities, with how many prints each has."""
    counts = sorted(Counter(row.identity for row in Gallery(path).prints()).items())
    values = {"identities": [{"identity": identity, "prints": count} for identity, count in counts]}
    report(as_json, values, columns([(identity, str(count)) for identity, count in counts]))


@app.command()
def check(path: GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Test every stored template, and mend the cache. Exits with 2 if the store is damaged."""
    gallery = Gallery(path, progress=progress)
    problems = gallery.check(workers=workers)
    report(
        as_json,
        {"prints": len(gallery), "problems": problems},
        problems or [f"{len(gallery)} prints, all sound"],
    )
    raise Exit(2 if problems else 0)


@app.command()
def remove(path: GalleryFile, identity: str, scheduler: o.Scheduler = None, as_json: o.Json = False) -> None:
    """Erase an identity and all its prints."""
    with connect(scheduler) as client:
        count = Gallery(path, client=client).remove(identity)
    report(as_json, {"removed": count}, [f"Erased {count} prints of {identity}"])


@app.command()
def compact(path: GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Give back the disk space of removed prints."""
    gallery = Gallery(path, progress=progress)
    gallery.compact(workers=workers)
    report(as_json, {"prints": len(gallery), "bytes": path.stat().st_size})
