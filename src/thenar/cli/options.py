"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from thenar.base.errors import ThenarError
from thenar.formats.text import Convention
from thenar.model.calibration import Calibration
from thenar.model.parameters import Parameters

Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
Ppi = Annotated[float | None, Option(help="Resolution of the inputs, where they do not state it reliably.")]
Workers = Annotated[int, Option(help="Threads to use; -1 is one a core.")]
Threshold = Annotated[float, Option(help="The least score that matches; 60 is one false match in a million.")]
Plot = Annotated[Path | None, Option(help="Save a picture here.")]
Preset = Annotated[str, Option(help="default, or paper for the method as published.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a parameter.")]
CalibrationFile = Annotated[Path | None, Option("--calibration", help="From `thenar train calibration`.")]
Registration = Annotated[Path | None, Option(help="A folder from `thenar train registration`.")]
Labels = Annotated[
    str, Option(help="Identities: prefix (the name up to its last underscore), stem, folder, or a CSV file.")
]
XytConvention = Annotated[Convention | None, Option(help="How .xyt files measure: as mindtct, or as mindtct -m1.")]
Afresh = Annotated[bool, Option("--afresh", help="Extract from the image even where minutiae come with it.")]
Number = Annotated[int | None, Option("--print", help="Which print, from 1, in a file that holds several.")]
Input = Annotated[Path, Argument(help="An image or a template.")]
Inputs = Annotated[list[Path], Argument(help="Images, templates or folders of them.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]


def parse_parameters(preset: str, settings: list[str] | None) -> Parameters:
    changes = {}
    for setting in settings or []:
        name, _, value = setting.partition("=")
        try:
            changes[name.strip()] = float(value)
        except ValueError:
            raise ThenarError(f"--set {setting}: give a name and a number, such as n_r=100") from None
    return Parameters(preset, **changes)


def load_calibration(path: Path | None) -> Calibration | None:
    return Calibration.load(path) if path else None
