import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from random_minutiae import mate, scatter

from thenar import Template

NAMES = {os.fsdecode(b"caf\xe9"): r"caf\xe9", "red\x1b[31m": r"red\x1b[31m", "turn\u202e\uffff": r"turn\u202e\uffff"}
NAME, SHOWN = "".join(NAMES), "".join(NAMES.values())


def save(path, seed, impression=0):
    Template.from_minutiae(mate(scatter(seed, 60), 100 + 10 * seed + 2 * impression)).save(path)


def test_any_file_name_can_title_a_picture(run):
    save(f"{NAME}.thenar", 1)
    assert run("compare", f"{NAME}.thenar", f"{NAME}.thenar", "--plot", "pair.png").status == 0
    assert Image.open("pair.png").width > 1000
    assert run("inspect", f"{NAME}.thenar", "--plot", "one.svg").status == 0
    assert ElementTree.parse("one.svg").getroot().tag.endswith("svg")
    assert SHOWN in Path("one.svg").read_text()


@pytest.mark.filterwarnings("error:Glyph")
def test_any_name_can_stand_in_a_report(run):
    Path(NAME).mkdir()
    save(f"{NAME}/{NAME}_1.thenar", 1)
    save(f"{NAME}/{NAME}_2.thenar", 1, 1)
    save(f"{NAME}/b_1.thenar", 2)
    Path(f"{NAME}/{NAME}_3.thenar").write_bytes(b"rubbish")
    outcome = run("evaluate", NAME, "--report", "report.html")
    assert (outcome.status, f"{SHOWN}_3" in outcome.err) == (0, True)
    page = Path("report.html").read_text()
    assert all(text in page for text in (f"{SHOWN}, with Thenar", f"{SHOWN}_1.thenar", f"{SHOWN}_3.thenar"))
    assert page.replace("\n", "").isprintable()
