"""The `case` commands."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from thenar.base.printable import counted
from thenar.cli import options as o
from thenar.cli.output import columns, finish
from thenar.gallery.gallery import Gallery
from thenar.model.cases import Conclusion, Finding
from thenar.operations import cases

app = Typer(help="List the unsolved marks' cases, conclude on them, and report them.")
LARGEST = 2**63 - 1
Name = Annotated[str, Argument(metavar="CASE", help="The name that its marks were filed under.")]
Blind = Annotated[bool, Option("--blind", help="Leave out the scores, the conclusions and the candidates' names.")]
MARK = Option("--mark", metavar="N", min=1, max=LARGEST, help="The mark's number, as `case show` gives it.")
PRINT = Option("--print", metavar="N", min=1, max=LARGEST, help="The print's number, as a hit or a search gives it.")


@app.command("list")
def list_cases(path: o.GalleryFile, blind: Blind = False, as_json: o.Json = False) -> None:
    """List the cases, with what waits in each."""
    listed = cases.list_cases(Gallery(path), blind=blind)
    rows = [
        (
            case.name,
            counted(len(case.marks), "mark"),
            f"{counted(len(case.hits), 'hit')} waiting",
            counted(len(case.conclusions()), "conclusion"),
            f"{len(case.to_verify)} to verify",
        )
        for case in (one.case for one in listed.cases)
    ]
    finish(listed, as_json, columns(rows))


@app.command()
def show(path: o.GalleryFile, name: Name, blind: Blind = False, as_json: o.Json = False) -> None:
    """Show a case's marks, the hits that wait, and its conclusions."""
    shown = cases.show(Gallery(path), name, blind=blind)
    values = shown.to_json()
    marks = [f"mark {one['mark']}: {one['name']}" for one in values["marks"]]
    finish(shown, as_json, [*marks, *map(_hit_line, values["hits"]), *map(_conclusion_line, values["conclusions"])])


def _pair(entry: dict[str, Any]) -> str:
    whose = f" of {entry['identity']}" if entry.get("identity") else ""
    print_ = "an erased print" if entry["print"] is None else f"print {entry['print']}"
    return f"mark {entry['mark']} and {print_}{whose}"


def _hit_line(hit: dict[str, Any]) -> str:
    return f"hit: {_pair(hit)}" + (f" ({hit['decision']}, score {hit['score']:.1f})" if "score" in hit else "")


def _conclusion_line(one: dict[str, Any]) -> str:
    how = ", blind," if one["blind"] else ""
    note = f": {one['note']}" if one.get("note") else ""
    return f"{one.get('conclusion', 'concluded')}: {_pair(one)}{how} by {one['by']} on {one['time'][:10]}{note}"


@app.command()
def conclude(
    path: o.GalleryFile,
    name: Name,
    conclusion: Annotated[Finding, Argument(metavar="CONCLUSION", help="identification, exclusion or inconclusive.")],
    mark: Annotated[int, MARK],
    print_: Annotated[int, PRINT],
    by: Annotated[str, Option(metavar="NAME", help="The examiner.")],
    note: Annotated[str, Option(metavar="TEXT")] = "",
    blind: Annotated[bool, Option("--blind", help="It verifies another's, which was not seen.")] = False,
    calibration: o.CalibrationFile = None,
    as_json: o.Json = False,
) -> None:
    """Add a conclusion on one mark and one print. No earlier one is changed."""
    entry = Conclusion(mark=mark, print=print_, conclusion=conclusion, by=by, note=note, blind=blind)
    done = cases.conclude(Gallery(path, calibration=o.load_calibration(calibration)), name, entry)
    values = done.to_json()
    differing = [f"it differs from the {_conclusion_line(one)}" for one in values["differing"]]
    finish(done, as_json, [_conclusion_line(values), *differing])


@app.command()
def report(
    path: o.GalleryFile,
    name: Name,
    output: Annotated[Path, Option("--output", "-o", metavar="F.html", help="Save the page here.")],
    mark: Annotated[int | None, MARK] = None,
    print_: Annotated[int | None, PRINT] = None,
    blind: Blind = False,
    calibration: o.CalibrationFile = None,
    as_json: o.Json = False,
) -> None:
    """Report one mark and one print: by default the pair that was last concluded on, or else the best hit."""
    gallery = Gallery(path, calibration=o.load_calibration(calibration))
    done = cases.report(gallery, name, mark=mark, print_=print_, blind=blind, output=output)
    finish(done, as_json, [f"Saved the report of {_pair(done.to_json())} as {output}"])
