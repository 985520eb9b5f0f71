"""One bad input costs a batch nothing else."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, RuntimeException
from PIL import Image
from random_minutiae import pair

from thenar.base.errors import naming
from thenar.extraction import pipeline as extraction


def throw(error):
    raise error


EXHAUSTIONS = {
    "numpy": lambda: np.empty(2**60, np.uint8),
    "opencv": lambda: cv2.resize(np.zeros((2, 2), np.float64), (2**26, 2**26)),
    "onnx arena": lambda: throw(RuntimeException("Failed to allocate memory for requested buffer of size 1048576")),
    "onnx c++": lambda: throw(Fail("[ONNXRuntimeError] : 1 : FAIL : Load model failed:std::bad_alloc")),
}


@pytest.fixture
def prints(tmp_path):
    (tmp_path / "in").mkdir()
    for k in range(3):
        for number, template in enumerate(pair(k, 150)):
            template.save(tmp_path / "in" / f"p{k}_{number}.thenar")


def test_a_bad_probe_does_not_lose_the_search(run, prints, tmp_path):
    run("enroll", "g.db", "in/p0_0.thenar", "in/p1_0.thenar")
    (tmp_path / "empty.png").touch()
    (tmp_path / "bare").mkdir()
    probes = "in/p0_1.thenar", "empty.png", "bare", "absent.png", "in/p1_1.thenar"
    found = run("search", "g.db", *probes, "--json")
    assert found.status == 2
    assert [(s["probe"], s["candidates"][0]["identity"], s["match"]) for s in found.json["searches"]] == [
        ("in/p0_1.thenar", "p0_0", True),
        ("in/p1_1.thenar", "p1_0", True),
    ]
    assert sorted(failure.partition(":")[0] for failure in found.json["failures"]) == sorted(probes[1:4])
    assert found.err.count("error: ") == 3
    assert run("search", "g.db", *probes).out.count(": match: ") == 2
    assert run("search", "g.db", "empty.png", "absent.png").status == 2


@pytest.mark.parametrize("library", EXHAUSTIONS)
def test_an_image_that_exhausts_memory_fails_alone_and_by_name(run, prints, tmp_path, monkeypatch, library):
    Image.new("L", (99, 99)).save(tmp_path / "in" / "p1_huge.png")
    monkeypatch.setattr(extraction, "extract_record", lambda *_, **__: EXHAUSTIONS[library]())
    enrolled = run("enroll", "g.db", "in", "--json")
    searched = run("search", "g.db", "in", "--json")
    extracted = run("extract", "in", "-o", "out")
    evaluated = run("evaluate", "in", "--json")
    for done in (enrolled, searched, extracted, evaluated):
        assert "p1_huge.png: there is not enough memory" in done.err + done.out
    assert (enrolled.status, searched.status, extracted.status) == (2, 2, 2)
    assert enrolled.json["enrolled"] == len(searched.json["searches"]) == len(list((tmp_path / "out").iterdir())) == 6
    assert evaluated.json["rank1"] > 0


def test_other_errors_of_those_libraries_are_not_blamed_on_memory():
    with pytest.raises(cv2.error), naming("a.png"):
        cv2.resize(np.zeros((0, 0)), (5, 5))


@pytest.fixture
def clutter(run, prints):
    """What a folder of prints also holds, in the order in which it is named."""
    for name in ("in/packet.xml", "in/scans.zip", "in/.hidden/a.png", "elsewhere/a.png"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("<packet>unknown</packet>")
    Path("in/linked").symlink_to("../elsewhere")
    return ["in/linked", "in/packet.xml", "in/.hidden", "in/scans.zip"]


@pytest.mark.parametrize(
    "command",
    [
        "enroll in/g.db in",
        "search g.db in",
        "extract in -o out",
        "convert in -o out --to csv",
        "evaluate in",
        "evaluate in --gallery in",
        "hand enroll in/hands.npz in",
    ],
)
def test_what_a_folder_holds_beside_its_prints_is_named(run, clutter, command):
    run("enroll", "g.db", "in")
    told = run(*command.split()).err.splitlines()
    assert {"4 files passed over", *(f"passed over: {name}" for name in clutter)} <= set(told)
    assert run(*command.split(), "--json").json["passed_over"] == clutter


def test_a_print_that_has_no_row_is_counted(run, prints):
    Path("in/labels.csv").write_text("path,identity\np0_0.thenar,ann\n")
    for number in range(20):
        Path(f"in/{number}.md").touch()
    command = "enroll", "g.db", "in", "--labels", "in/labels.csv"
    done = run(*command)
    assert (done.status, done.out) == (0, "1 enrolled, 0 there already, 0 failed, 25 passed over\n")
    assert done.err.startswith("passed over: in/p0_1.thenar\n")
    assert done.err.endswith("25 files passed over; --json names them all\n")
    assert len(run(*command, "--json").json["passed_over"]) == 25


def test_a_cbeff_packet_in_a_folder_is_tried(run, prints):
    Path("in/packet.xml").write_text('<?xml version="1.0"?><b:BIR xmlns:b="urn:b"><b:BDB>AAAA</b:BDB></b:BIR>')
    (failure,) = run("enroll", "g.db", "in", "--json").json["failures"]
    assert failure.startswith("in/packet.xml")
