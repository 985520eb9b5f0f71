"""Programs and scripts written for 0.2.0 still find what they call."""

import dataclasses
import pkgutil

import pytest
from typer.main import get_command

from thenar.cli.app import app

NAMES = {
    "thenar": (
        "Calibration Candidate Comparison Gallery NoRidgesError Parameters Pose "
        "ResolutionError Template ThenarError __version__ compare export extract "
        "extract_all get_include get_library_dir register score_matrix"
    ),
    "thenar.Calibration": "load save",
    "thenar.Candidate": "identity match name print score",
    "thenar.Comparison": ("calibrated gate match pairs score similarity skipped sufficient threshold verdict"),
    "thenar.Gallery": ("check close compact enroll enroll_many prints remove search search_many template threshold"),
    "thenar.Parameters": "changes get items keys replace values",
    "thenar.Pose": "confidence hand rotation shift to_image to_palm trust",
    "thenar.Template": (
        "covers extracted from_bytes from_minutiae kinds load minutiae pose position ppi "
        "qualities quality save size source_minutiae to_bytes"
    ),
    "thenar.hand": "Candidate Model NoHandError Region find_region",
    "thenar.hand.Candidate": "identity match score",
    "thenar.hand.Model": "classify enroll identify identities load remove save threshold",
    "thenar.hand.Region": "corners pixels",
    "thenar.synthesis": "Impression Palm",
    "thenar.synthesis.Impression": "image mask minutiae pose",
    "thenar.synthesis.Palm": "impression",
}
COMMANDS = {
    "compare": (
        "--print-a --print-b --threshold --plot --ppi --preset --set --registration "
        "--convention --afresh --calibration --workers --json"
    ),
    "extract": ("--output -o --ppi --preset --set --registration --convention --afresh --workers --scheduler --json"),
    "convert": "--output -o --to --image --best --ppi --convention --afresh --workers --json",
    "inspect": "--print --plot --ppi --preset --set --registration --convention --afresh --json",
    "enroll": ("--identity --labels --ppi --registration --convention --afresh --workers --scheduler --json"),
    "search": (
        "--top --exhaustive --print --ppi --calibration --registration --convention "
        "--afresh --workers --scheduler --json"
    ),
    "evaluate": (
        "--labels --report --scores --protocol --cache --threshold --ppi "
        "--preset --set --calibration --registration --convention --afresh --workers "
        "--scheduler --json"
    ),
    "synth": ("--palms --impressions --seed --kind --max-rotation --first-subject --minutiae-only --workers --json"),
    "demo": "--output -o --seed --json",
    "info": "--parameters --json",
    "gallery list": "--json",
    "gallery check": "--workers --json",
    "gallery remove": "--scheduler --json",
    "gallery compact": "--workers --json",
    "hand roi": "--output -o --plot --json",
    "hand enroll": "--identity --labels --roi --workers --json",
    "hand remove": "--json",
    "hand identify": "--top --roi --json",
    "hand evaluate": "--roi --protocol --plot --workers --json",
    "train registration": "--output -o --palms --steps --seed --protocol --ppi --workers --json",
    "train calibration": (
        "--output -o --labels --palms --pairs --seed --protocol --ppi --preset --set --convention --workers --json"
    ),
}


@pytest.mark.parametrize("owner", NAMES)
def test_python_names(owner):
    found = pkgutil.resolve_name(owner)
    fields = [field.name for field in dataclasses.fields(found)] if dataclasses.is_dataclass(found) else []
    assert set(NAMES[owner].split()) <= {*dir(found), *fields}


@pytest.mark.parametrize("words", COMMANDS)
def test_commands_and_their_options(words):
    command = get_command(app)
    for word in words.split():
        command = command.commands[word]
    assert set(COMMANDS[words].split()) <= {flag for option in command.params for flag in option.opts}
