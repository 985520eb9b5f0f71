"""The `enroll`, `search` and `gallery` commands."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from thenar.base.errors import ThenarError
from thenar.base.parallel import attempt, in_parallel
from thenar.cli import options as o
from thenar.cli.output import columns, progress, report, tell
from thenar.cli.prints import read_one
from thenar.cluster.connection import connect
from thenar.cluster.tasks import on_cluster, slots
from thenar.extraction.inputs import Reader
from thenar.formats.folders import expand
from thenar.formats.labels import Sample, label_files
from thenar.gallery.enrolment import enroll_files
from thenar.gallery.gallery import Gallery, Search
from thenar.matching.comparison import INCONCLUSIVE, compare
from thenar.model.calibration import Calibration
from thenar.model.template import Template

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
    values = {
        "enrolled": tally.enrolled,
        "replaced": tally.replaced,
        "present": tally.present,
        "failed": len(tally.failures),
    }
    replaced = f"{tally.replaced} replaced, " if tally.replaced else ""
    report(
        as_json,
        values | {"failures": list(map(str, tally.failures))},
        [f"{tally.enrolled} enrolled, {replaced}{tally.present} there already, {len(tally.failures)} failed"],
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
    """Say whose a print is. Exits with 1 if nobody matches, and with 2 if a probe or a stored print is unreadable."""
    reader = Reader(ppi, registration=registration, convention=convention, afresh=afresh)
    fitted = o.load_calibration(calibration)
    one = len(probes) == 1 and not probes[0].is_dir()
    files, failures = _expand_probes(probes)
    with (
        connect(scheduler) as client,
        Gallery(path, calibration=fitted, client=client, progress=progress) as gallery,
    ):
        gallery.searches([])  # a missing gallery is reported before any extraction
        remote = on_cluster(reader, client)

        def read(file: Path) -> Template | ThenarError:
            return attempt(lambda file: read_one(remote, file, number).template, file)

        results = list(progress(in_parallel(read, files, slots(client, workers)), "Reading", len(files)))
        templates = {file: read for file, read in zip(files, results, strict=True) if isinstance(read, Template)}
        failures += [result for result in results if isinstance(result, ThenarError)]
        if one and failures:
            raise failures[0]
        found = gallery.searches(list(templates.values()), top, exhaustive=exhaustive, workers=workers)
        threshold = gallery.threshold

    searches, lines = [], []
    for (file, probe), result in zip(templates.items(), found, strict=True):
        values, text = _describe(file, probe, result, threshold, fitted)
        searches.append(values)
        lines += text
    damage = list(dict.fromkeys(line for result in found for line in result.damage))
    for message in (*failures, *(f"{path}: {line}" for line in damage)):
        tell(f"error: {message}")
    body = searches[0] if one else {"searches": searches, "failures": list(map(str, failures))}
    report(as_json, {"threshold": threshold} | body | {"damage": damage}, lines)
    raise Exit(2 if failures or damage else 0 if any(values["match"] for values in searches) else 1)


def _expand_probes(probes: list[Path]) -> tuple[list[Path], list[ThenarError]]:
    """An empty folder fails alone, as an unreadable file does."""
    found = [attempt(expand, [probe]) for probe in probes]
    files = expand(file for some in found if isinstance(some, list) for file in some)
    return files, [failure for failure in found if isinstance(failure, ThenarError)]


def _describe(
    file: Path, probe: Template, result: Search, threshold: float, calibration: Calibration | None
) -> tuple[dict[str, Any], list[str]]:
    """One probe's result, as values and as lines."""
    candidates = result.candidates
    matched = any(candidate.match for candidate in candidates)
    sufficient = matched or compare(probe, probe, threshold=threshold, calibration=calibration).sufficient
    values = {
        "probe": str(file),
        "match": matched,
        "sufficient": sufficient,
        "candidates": list(map(asdict, candidates)),
    }
    if matched:
        verdict = f"match: {candidates[0].identity}"
    elif not sufficient:
        verdict = INCONCLUSIVE
    else:
        verdict = "no match among the sound prints" if result.damage else "no match"
    rows = [(f"  {c.identity}", f"{c.score:7.1f}", "match" * c.match, c.name) for c in candidates]
    return values, [f"{file}: {verdict} (threshold {threshold:.0f})", *columns(rows)]


@app.command("list")
def list_identities(path: GalleryFile, as_json: o.Json = False) -> None:
    """List the identities, with how many prints each has. Exits with 2 if an identity or a name is damaged."""
    rows, damage = Gallery(path).listing()
    counts = sorted(Counter(row.identity for row in rows).items())
    for line in damage:
        tell(f"error: {path}: {line}")
    values = {"identities": [{"identity": identity, "prints": count} for identity, count in counts]}
    report(as_json, values, columns([(identity, str(count)) for identity, count in counts]))
    raise Exit(2 if damage else 0)


@app.command()
def check(path: GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Test every stored print, and mend the cache. Exits with 2 if the store is damaged."""
    gallery = Gallery(path, progress=progress)
    problems = gallery.check(workers=workers)
    report(
        as_json,
        {"prints": len(gallery), "problems": problems},
        problems or [f"{len(gallery)} prints, all sound"],
    )
    raise Exit(2 if problems else 0)


@app.command()
def remove(
    path: GalleryFile,
    identity: Annotated[str | None, Argument(help="Whose prints to erase.")] = None,
    prints: Annotated[
        list[int] | None, Option("--print", min=1, max=2**63 - 1, help="Erase only this print; may be repeated.")
    ] = None,
    look_alikes: Annotated[bool, Option("--look-alikes", help="Erase every identity that looks like it.")] = False,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Erase an identity and all its prints."""
    with connect(scheduler) as client:
        count = Gallery(path, client=client).remove(identity, prints=prints or (), look_alikes=look_alikes)
    report(as_json, {"removed": count}, [f"Erased {count} prints" + (f" of {identity}" if identity else "")])


@app.command()
def compact(path: GalleryFile, workers: o.Workers = -1, as_json: o.Json = False) -> None:
    """Give back the disk space of removed prints."""
    gallery = Gallery(path, progress=progress)
    gallery.compact(workers=workers)
    report(as_json, {"prints": len(gallery), "bytes": path.stat().st_size})
