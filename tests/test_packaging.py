import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_a_release_builds_only_the_pythons_that_the_wheel_script_does():
    """Left to itself, cibuildwheel takes each new Python before the dependencies have wheels for it."""
    versions = (ROOT / "wheels" / "build").read_text().partition("set -- ")[2].splitlines()[0].split()
    assert PROJECT["tool"]["cibuildwheel"]["build"] == [f"cp{version.replace('.', '')}-*" for version in versions]


def test_no_opencv_built_for_numpy_1_is_allowed():
    requirements = map(Requirement, PROJECT["project"]["dependencies"])
    (opencv,) = (requirement for requirement in requirements if requirement.name.startswith("opencv"))
    assert list(opencv.specifier.filter(["4.10.0.82", "4.10.0.84"])) == ["4.10.0.84"]
