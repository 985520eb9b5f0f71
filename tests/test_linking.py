"""The examples, built against the library in the package and, if THENAR_PREFIX names one, a CMake install."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from random_minutiae import pair

import thenar
from thenar import _core
from thenar.formats.exporting import encode
from thenar.formats.record import metric_ppi

EXAMPLES = Path(__file__).parents[1] / "examples"
pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and a compiler")


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def score(tmp_path, monkeypatch):
    """Leaves two mates and a stranger in the working folder, and gives the mates' score in Python."""
    monkeypatch.chdir(tmp_path)
    (a, b), (stranger, _) = pair(1, 300), pair(2, 300)
    for name, template in {"a": a, "b": b, "stranger": stranger}.items():
        template.save(name)
    return thenar.compare(a, b).score


@pytest.fixture
def prefix():
    if "THENAR_PREFIX" not in os.environ:
        pytest.skip("needs a CMake install, which .ci/core makes")
    return Path(os.environ["THENAR_PREFIX"])


def build_example(name):
    folder = thenar.get_library_dir()
    flags = f"-I{thenar.get_include()}", f"-L{folder}", "-lthenar", f"-Wl,-rpath,{folder}"
    output("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", EXAMPLES / f"{name}.c", *flags, "-o", name)


def test_c_links_the_packaged_library(score):
    build_example("compare")
    assert output("./compare", "a", "b") == f"{score:.9g}\n"

    records = {"iso": "iso.fmr", "ansi": "ansi.fmr"}
    for template, (format, name) in zip(pair(1, 60), records.items(), strict=True):
        Path(name).write_bytes(encode(template, format, None, False, None))
    from_python = thenar.compare(*map(thenar.extract, records.values())).score
    assert output("./compare", *records.values()) == f"{from_python:.9g}\n"


def test_c_searches_with_a_filter_and_says_where_the_probe_lies(score):
    build_example("search")
    a, b = map(thenar.Template.load, "ab")
    b.with_position(21).save("b")
    x, y = thenar.compare(a, b).placement.centre
    found = output("./search", "--position", "21", "a", "stranger", "b")
    assert found == f"match among 1\n{score:.9g} match b at {x:.0f}, {y:.0f}\n"
    assert output("./search", "--position", "0", "a", "stranger", "b").startswith("no match among 1\n")
    assert output("./search", "--position", "23", "a", "stranger", "b") == "inconclusive among 0\n"


def test_the_core_reads_a_records_resolution_as_the_other_formats_do():
    content = bytearray(encode(pair(1, 1)[0], "iso", None, False, None))
    for per_centimetre in range(4000):
        content[18:20] = per_centimetre.to_bytes(2, "big")
        [ppi] = [view.ppi for view in _core.record_views(bytes(content))]
        assert ppi == (metric_ppi(per_centimetre) or 0)


def test_each_folder_of_the_core_includes_only_from_those_below_it():
    layers = [
        "fitted",
        "include",
        "base",
        "kernels",
        "template",
        "descriptors",
        "match",
        "screen",
        "index",
        "search",
        "interface",
        "python",
    ]
    root = EXAMPLES.parent / "csrc"
    includes = {
        (file.relative_to(root).parts[0], folder)
        for file in root.rglob("*.*")
        if file.suffix != ".bin"
        for folder in re.findall(r'#include "(?:\.\./)?(\w+)/', file.read_text())
        if folder != "calibrations"
    }
    assert ("match", "template") in includes
    assert [(user, used) for user, used in includes if layers.index(used) > layers.index(user)] == []


def test_cython_links_the_packaged_library(score):
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    output(sys.executable, "build_scorer.py", "build_ext", "--inplace")
    code = "import scorer; print(scorer.score(open('a', 'rb').read(), open('b', 'rb').read()))"
    assert float(output(sys.executable, "-c", code)) == score


def test_the_library_exports_only_its_own_names_and_has_a_versioned_soname():
    library = Path(thenar.get_library_dir()) / "libthenar.so.0"
    symbols = [line.split()[-1] for line in output("nm", "-D", "--defined-only", library).splitlines()]
    declared = set(re.findall(r"\b(thenar_\w+)\(", (Path(thenar.get_include()) / "thenar.h").read_text()))
    assert {name for name in symbols if not name.startswith("thenar_private_")} == declared
    assert declared == set(
        re.findall(r"\b(thenar_\w+)\(", (Path(thenar.__file__).parent / "libthenar.pxd").read_text())
    )
    assert "soname: [libthenar.so.0]" in output("readelf", "-d", library)


def test_cmake_finds_the_shared_and_the_static_library(score, prefix):
    output("cmake", "-S", EXAMPLES, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", "build")
    assert output("build/compare", "a", "b") == f"{score:.9g}\n"
    ranked = output("build/search", "a", "stranger", "b").splitlines()
    assert ranked[0] == "match among 2"
    assert ranked[1].startswith(f"{score:.9g} match b at ")
    assert ranked[2].endswith("no match stranger")


@pytest.mark.parametrize("static", [[], ["--static"]], ids=["shared", "static"])
def test_pkg_config_gives_working_flags(score, prefix, static):
    folder = next(prefix.rglob("pkgconfig"))
    environment = os.environ | {"PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
    flags = output("pkg-config", *static, "--cflags", "--libs", "thenar", env=environment).split()
    output("cc", *static, EXAMPLES / "compare.c", *flags, "-o", "compare")
    assert output("./compare", "a", "b", env=environment) == f"{score:.9g}\n"
