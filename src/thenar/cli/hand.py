"""The `hand` commands."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from thenar.base.errors import ThenarError, naming
from thenar.base.files import exclusive, refuse_overwrite, write_private
from thenar.cli import options as o
from thenar.cli.evaluation import Protocol
from thenar.cli.output import columns, progress, report, tell
from thenar.formats.folders import expand
from thenar.formats.images import encode_image
from thenar.formats.labels import Sample, label_files, read_labels
from thenar.formats.reading import read_records
from thenar.pictures import prints as plotting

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
    from thenar.hand import find_region

    for path in (output, plot):
        refuse_overwrite(path, [photo])
    region = find_region(photo)
    if output:
        write_private(output, encode_image(region.finest, output.suffix))
    if plot and (pixels := read_records(photo)[0].pixels):
        from thenar.hand.plotting import plot_region

        plotting.save(plot_region(pixels(), region, photo.name), plot)
    corners = region.corners.round(2).tolist()
    report(as_json, {"corners": corners}, ["Corners: " + ", ".join(f"({x:.0f}, {y:.0f})" for x, y in corners)])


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
    from thenar.hand import Model
    from thenar.hand.evaluation import describe_files

    samples = label_files(photos, labels) if identity is None else [Sample(file, identity) for file in expand(photos)]
    results = describe_files(samples, already_cut, workers, progress)
    failures = [result for result in results if isinstance(result, ThenarError)]
    outcomes: Counter[str] = Counter()
    with exclusive(path):
        model = Model.load(path) if path.exists() else Model()
        for sample, result in zip(samples, results, strict=True):
            if isinstance(result, ThenarError):
                continue
            try:
                with naming(sample.path):
                    outcomes[model.add(sample.identity, result)] += 1
            except ThenarError as error:
                failures.append(error)
        if outcomes["enrolled"] or outcomes["replaced"]:
            model.save(path)
    for failure in failures:
        tell(f"error: {failure}")
    named = {model.spelling(sample.identity) for sample in samples}
    for holders in model.sharing():
        if named.intersection(holders):
            names = " and as ".join(map(repr, holders))
            tell(f"one photo is enrolled as {names}; the last is named first, and `thenar hand remove` erases either")
    values = {
        "enrolled": outcomes["enrolled"],
        "replaced": outcomes["replaced"],
        "present": outcomes["present"],
        "failed": len(failures),
        "identities": len(model.identities),
    }
    notes = {"replaced": "replaced", "present": "there already"}
    counts = [
        f"{values['enrolled']} enrolled",
        *(f"{values[key]} {note}" for key, note in notes.items() if values[key]),
    ]
    line = f"{', '.join(counts)}, {len(failures)} failed; the model has {_counted(values['identities'], 'hand')}"
    report(as_json, values, [line])
    raise Exit(2 if failures else 0)


@app.command()
def remove(
    path: ModelFile,
    identity: str,
    choice: Annotated[int | None, Option(min=1, help="Which of several identities that look alike.")] = None,
    look_alikes: Annotated[bool, Option("--look-alikes", help="Erase every identity that looks like it.")] = False,
    as_json: o.Json = False,
) -> None:
    """Take a hand out of a model."""
    from thenar.hand import Model

    with exclusive(path):
        model = Model.load(path)
        count = model.remove(identity, choice=choice, look_alikes=look_alikes)
        model.save(path)
    report(as_json, {"removed": count}, [f"Erased {_counted(count, 'photo')} of {identity}"])


@app.command()
def identify(
    path: ModelFile,
    photo: Photo,
    top: Annotated[int, Option(min=1, help="How many hands to list, at most.")] = 5,
    already_cut: Roi = False,
    as_json: o.Json = False,
) -> None:
    """Say whose hand a photo shows. Exits with 1 if nobody matches."""
    from thenar.hand import Model, find_region

    model = Model.load(path)
    candidates = model.identify(find_region(photo, roi=already_cut), top)
    identity = candidates[0].identity if candidates[0].match else None
    values = {
        "match": bool(identity),
        "identity": identity,
        "threshold": model.threshold,
        "candidates": list(map(asdict, candidates)),
    }
    verdict = f"{f'match: {identity}' if identity else 'no match'} (threshold {model.threshold:.2f})"
    report(as_json, values, [verdict, *columns([(f"  {c.identity}", f"{c.score:.2f}") for c in candidates])])
    raise Exit(0 if identity else 1)


@app.command()
def evaluate(
    labels: Annotated[
        Path,
        Argument(exists=True, help="A CSV of path, hand_id and session; or a folder labelled by prefix."),
    ],
    already_cut: Roi = False,
    protocol: Protocol = None,
    plot: o.Plot = None,
    workers: o.Workers = -1,
    as_json: o.Json = False,
) -> None:
    """Enrol each hand's first capture, probe with the rest, and report error rates."""
    from thenar.evaluation import thupalmlab
    from thenar.evaluation.summary import percent
    from thenar.hand import evaluation

    samples = label_files([labels], "prefix") if labels.is_dir() else read_labels(labels)
    refuse_overwrite(plot, [labels, *(sample.path for sample in samples)])
    if protocol:
        samples = thupalmlab.select(samples, thupalmlab.TEST)
    s, trial = evaluation.evaluate(samples, already_cut, workers, progress)
    for failure in s["failures"]:
        tell(f"failed: {failure}")
    rows = [
        ("", "Default", "Plain GIST and ELM"),
        ("Rank-1", *(percent(rates["rank1"], rates["rank1_interval"]) for rates in (s, s["plain"]))),
        ("EER", percent(s["eer"]), percent(s["plain"]["eer"])),
        ("Strangers accepted", percent(s["strangers_accepted"]), "all"),
        ("Mates refused", percent(s["mates_refused"]), ""),
        *([("Rank-1 as published", "", "98.8%")] if protocol else []),
    ]
    report(
        as_json,
        s,
        [
            f"{s['hands']} hands: {_counted(s['enrolled'], 'photo')} enrolled, {_counted(s['probes'], 'probe')}, "
            f"{s['failed']} with no region",
            *columns(rows),
        ],
    )
    if plot:
        from thenar.hand.plotting import plot_trial

        plotting.save(plot_trial(trial, s["threshold"]), plot)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
